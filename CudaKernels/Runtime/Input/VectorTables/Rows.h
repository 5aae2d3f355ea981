#pragma once

#include "Runtime/Input/VectorTables/Header.h"

namespace gyre::tables {

/// The numbers of a table.
struct Rows {
  /// Text in a column that is not needed is NaN.
  std::vector<std::vector<double>> columns;
  /// The line of each row in its file.
  std::vector<std::uint32_t> lines;

  std::size_t Count() const { return lines.size(); }
};

/// On all threads. Throws Error for the first line that is no row.
Rows ReadRows(const Header& header);

} // namespace gyre::tables
