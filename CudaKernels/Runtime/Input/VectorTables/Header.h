#pragma once

#include "Runtime/Input/VectorTables/Columns.h"

namespace gyre::tables {

/// What the lines before a table's first row tell.
struct Header {
  /// They hold no vectors where the file names none.
  Columns columns;
  /// The line that has their names, or else the first row.
  std::size_t line = 0;
  Separator separator;
  /// The text from the first row on, and the number of that line.
  std::string_view rows;
  std::size_t firstRow = 0;
  /// DaVis has no flags, and writes zeros for no data.
  bool areZerosMissing = false;
};

/// `givenNames`, unless empty, take the place of the file's. Throws Error where there is no table.
Header ReadHeader(std::string_view text, const std::string& givenNames);

} // namespace gyre::tables
