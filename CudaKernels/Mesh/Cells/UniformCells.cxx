#include "Mesh/Cells/UniformCells.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

#include <array>
#include <atomic>

namespace gyre {
namespace {

constexpr std::size_t kCellsInCache = 2048;
constexpr std::size_t kCellsInChunk = 16 * kCellsInCache;

bool AreAlike(const MeshInput& input, std::size_t first, std::size_t count, std::uint8_t code, Index size) {
  std::array<std::uint8_t, kCellsInCache> codes;
  std::array<Index, kCellsInCache> offsets;
  input.shapes.Read(first, count, codes.data());
  input.offsets.Read(first, count, offsets.data());
  int differences = 0;
  auto expected = static_cast<Index>(first * size);
  for (std::size_t i = 0; i < count; ++i, expected += size) {
    differences |= (codes[i] ^ code) | (offsets[i] ^ expected);
  }
  return differences == 0;
}

} // namespace

Shape UniformShapeOf(const MeshInput& input) {
  const std::size_t count = input.shapes.Rows();
  std::uint8_t code = 0;
  input.shapes.Read(0, std::min<std::size_t>(count, 1), &code);
  const auto shape = static_cast<Shape>(code);
  const Index size = FixedCornerCount(shape);
  if (size == 0 || shape == Shape::Pixel || shape == Shape::Voxel ||
      count * size != input.connectivity.Rows()) {
    return Shape::Empty;
  }
  const ProfiledStep step("compare cells");
  std::atomic<bool> areAlike{true};
  RunChunks(count, kCellsInChunk, [&](std::size_t first, std::size_t last) {
    for (; first < last && areAlike; first += kCellsInCache) {
      if (!AreAlike(input, first, std::min(kCellsInCache, last - first), code, size)) {
        areAlike = false;
      }
    }
  });
  return areAlike ? shape : Shape::Empty;
}

} // namespace gyre
