#include "Runtime/Data/WideIntegers.h"

namespace gyre {

void ReadHalves(const Array& array, std::size_t firstRow, std::size_t rows, double* halves) {
  array.WithRows(firstRow, rows, [&](const auto* values) {
    for (std::size_t i = 0; i < rows * array.components; ++i) {
      const auto bits = static_cast<std::uint64_t>(static_cast<std::int64_t>(values[i]));
      *halves++ = static_cast<std::uint32_t>(bits);
      *halves++ = static_cast<std::uint32_t>(bits >> 32);
    }
  });
}

void WriteHalves(const double* halves, std::size_t firstRow, std::size_t rows, const Array& array) {
  auto* const words = array.Writable<std::uint64_t>() + firstRow * array.components;
  for (std::size_t i = 0; i < rows * array.components; ++i, halves += 2) {
    words[i] = static_cast<std::uint64_t>(halves[0]) | static_cast<std::uint64_t>(halves[1]) << 32;
  }
}

void AppendHalves(HostColumn<double>& column, const Array& array, std::size_t rows) {
  column.Append(rows, [&array](std::size_t first, std::size_t count, double* halves) {
    ReadHalves(array, first, count, halves);
  });
}

} // namespace gyre
