#pragma once

#include "Core/Exec/Types.h"
#include "Runtime/Input/VectorTables/Fields.h"

#include <array>

namespace gyre::tables {

constexpr std::size_t kMaxColumns = 256;

struct Column {
  /// As the file has it.
  std::string name;
  /// The name in lower case, without its unit and its punctuation.
  std::string key;
  std::string unit;
};

/// What a table's columns hold.
struct Columns {
  std::vector<Column> all;
  /// The column for each axis, or kNone.
  std::array<int, 3> position{kNone, kNone, kNone};
  std::array<int, 3> velocity{kNone, kNone, kNone};

  bool HoldVectors() const { return velocity != std::array{kNone, kNone, kNone}; }
  bool IsPosition(int column) const;
  /// Whether it is a part of the position or the velocity.
  bool IsNeeded(int column) const;
};

/// Finds the position and the velocity among the names. Of two columns with one key, that with the more
/// physical unit counts. Throws Error if neither is.
Columns RecogniseColumns(const std::vector<std::string>& names);

/// The same for a line of names, whatever parts them.
Columns RecogniseColumns(std::string_view line);

} // namespace gyre::tables
