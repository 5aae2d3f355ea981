#pragma once

#include "Runtime/Input/VectorTables/Rows.h"
#include "Runtime/Input/VectorTables/Units.h"

#include <filesystem>

namespace gyre::tables {

constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{2} << 30;

/// What the user says in place of the file. Each may be empty.
struct Overrides {
  std::string columns;
  std::string lengthUnit;
  std::string velocityUnit;
};

/// A file of vectors. Metric positions and velocities are in SI units.
struct VectorTable {
  Columns columns;
  Rows rows;
  std::vector<std::uint8_t> isValid;
  Unit lengthUnit;
  Unit velocityUnit;

  /// 0 for a column that is kNone.
  double At(int column, std::size_t row) const { return column == kNone ? 0 : rows.columns[column][row]; }
};

/// Throws Error with the line and the cause, but without the file's name.
VectorTable ReadVectorTable(const std::filesystem::path& path, const Overrides& overrides);

} // namespace gyre::tables
