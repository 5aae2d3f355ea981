#include "Runtime/Output/Columns.h"

#include "Core/Exec/Run.h"

namespace gyre {

void AddColumn(const std::vector<double>& values, const std::string& name, Dataset& table, int components) {
  table.Put(Array::Of(Ranks().Rank() == 0 ? values : std::vector<double>(), name, GYRE_ROW_DATA, components));
}

void AddColumn(const Names& texts, const std::string& name, Dataset& table) {
  table.Put(Array::Of(Ranks().Rank() == 0 ? texts : Names(), name, GYRE_ROW_DATA));
}

} // namespace gyre
