#pragma once

#include "Core/Exec/Memory/HostColumn.h"

#include <array>

class vtkDataArray;

/// VTK arrays of any type and layout, as pieces of a column. The arrays must outlive the column.
namespace gyre {

/// Null unless the array's values lie in one block, tuple after tuple.
const void* ContiguousValues(vtkDataArray* array);

/// Appends the first `rows` tuples, with zeros for any components that the array lacks.
void AppendReals(HostColumn<double>& column, vtkDataArray* array, std::size_t rows);

/// Appends base + id for each of the first `rows` ids, and kNone for an id outside [0, bound).
void AppendIds(HostColumn<Index>& column, vtkDataArray* array, std::size_t rows, std::size_t bound,
               Index base);

/// Appends table[value] for each of the first `rows` values, which are bytes.
void AppendLookedUp(HostColumn<std::uint8_t>& column, vtkDataArray* array, std::size_t rows,
                    const std::array<std::uint8_t, 256>& table);

} // namespace gyre
