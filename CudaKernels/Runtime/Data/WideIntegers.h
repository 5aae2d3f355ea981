#pragma once

#include "Core/Exec/Memory/HostColumn.h"
#include "Runtime/Data/Array.h"

/// Kernels carry values as doubles, which hold 53 bits. So a 64-bit integer travels as two: its low and its
/// high 32 bits. Labels are only ever copied, which keeps the pairs whole.
namespace gyre {

/// Reads an integer array of any type and layout, as two halves for each value.
void ReadHalves(const Array& array, std::size_t firstRow, std::size_t rows, double* halves);

/// Into an array of 64-bit integers that Array::Allocate() made.
void WriteHalves(const double* halves, std::size_t firstRow, std::size_t rows, const Array& array);

/// The array must outlive the column.
void AppendHalves(HostColumn<double>& column, const Array& array, std::size_t rows);

} // namespace gyre
