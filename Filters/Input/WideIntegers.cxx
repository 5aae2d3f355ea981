#include "Input/WideIntegers.h"

#include "Input/ArrayColumns.h"

#include <vtkDataArray.h>
#include <vtkVariant.h>

#include <cstring>

namespace gyre {

void ReadHalves(vtkDataArray* array, std::size_t firstRow, std::size_t rows, double* halves) {
  const std::size_t width = array->GetNumberOfComponents();
  const bool isWide = array->GetDataTypeSize() == sizeof(std::uint64_t) && array->GetDataType() != VTK_DOUBLE;
  const auto* words = static_cast<const char*>(isWide ? ContiguousValues(array) : nullptr);
  for (std::size_t i = firstRow * width; i < (firstRow + rows) * width; ++i) {
    std::uint64_t bits = 0;
    if (words != nullptr) {
      std::memcpy(&bits, words + i * sizeof(bits), sizeof(bits));
    } else {
      bits = array->GetVariantValue(static_cast<vtkIdType>(i)).ToTypeInt64();
    }
    *halves++ = static_cast<std::uint32_t>(bits);
    *halves++ = static_cast<std::uint32_t>(bits >> 32);
  }
}

void WriteHalves(const double* halves, std::size_t firstRow, std::size_t rows, vtkDataArray* array) {
  const std::size_t width = array->GetNumberOfComponents();
  auto* words = static_cast<char*>(array->GetVoidPointer(0));
  for (std::size_t i = firstRow * width; i < (firstRow + rows) * width; ++i, halves += 2) {
    const auto bits = static_cast<std::uint64_t>(halves[0]) | static_cast<std::uint64_t>(halves[1]) << 32;
    std::memcpy(words + i * sizeof(bits), &bits, sizeof(bits));
  }
}

void AppendHalves(HostColumn<double>& column, vtkDataArray* array, std::size_t rows) {
  column.Append(rows, [array](std::size_t first, std::size_t count, double* halves) {
    ReadHalves(array, first, count, halves);
  });
}

} // namespace gyre
