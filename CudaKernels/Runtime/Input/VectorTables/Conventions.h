#pragma once

#include "Runtime/Input/VectorTables/Rows.h"

/// What PIV programs mean by their columns and flags. docs/measured-data.md lists it.
namespace gyre::tables {

/// For a table without names. Throws Error where the numbers leave a doubt.
Columns GuessColumns(const Rows& rows);

/// 1 for each row that has a vector, and that no flag rejects. Throws Error for a flag that could mean
/// either.
std::vector<std::uint8_t> FindValidRows(const Header& header, const Rows& rows);

} // namespace gyre::tables
