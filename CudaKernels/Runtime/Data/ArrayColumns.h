#pragma once

#include "Core/Exec/Memory/HostColumn.h"
#include "Runtime/Data/Array.h"

#include <array>

/// Arrays of any type and layout, as pieces of a column. The arrays must outlive the column.
namespace gyre {

/// Appends the first `rows` tuples, with zeros for any components that the array lacks.
void AppendReals(HostColumn<double>& column, const Array& array, std::size_t rows);

/// Appends base + id for each of the first `rows` ids, and kNone for an id outside [0, bound).
void AppendIds(HostColumn<Index>& column, const Array& array, std::size_t rows, std::size_t bound,
               Index base);

/// Appends table[value] for each of the first `rows` values, which are bytes.
void AppendLookedUp(HostColumn<std::uint8_t>& column, const Array& array, std::size_t rows,
                    const std::array<std::uint8_t, 256>& table);

} // namespace gyre
