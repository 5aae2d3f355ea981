#include "Runtime/Filters/Loads/ShearHistory.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Core/Math/Mat.h"

#include <utility>

namespace gyre {
namespace {

using on_cpu::Mat3;
using on_cpu::Vec3;

constexpr std::size_t kFacesPerChunk = 4096;

/// Orthonormal rows, of which the first lies along the face's first edge. A segment's last is the z axis, or
/// the x axis where it runs along z.
Mat3 FrameOfFace(const WallLoads& loads, std::size_t face) {
  const Index* first = loads.connectivity.Values<Index>() + loads.offsets.Values<Index>()[face];
  const Index size = loads.offsets.Values<Index>()[face + 1] - loads.offsets.Values<Index>()[face];
  const auto corner = [&](Index k) {
    return loads.positions.Values<Vec3>()[first[k]] - loads.positions.Values<Vec3>()[first[0]];
  };
  Vec3 along = corner(1);
  Vec3 normal{};
  for (Index k = 2; k < size; ++k) {
    along = SquaredNorm(along) > 0 ? along : corner(k);
    normal += Cross(corner(k - 1), corner(k));
  }
  along = Normalized(along);
  if (size == 2) {
    normal = std::fabs(along[2]) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0};
  }
  const Vec3 across = Normalized(Cross(normal, along));
  return {{along, across, Cross(along, across)}};
}

} // namespace

bool ShearHistory::Fits(const WallLoads& step) const {
  return !Ranks().Any(isBroken_ || step.shear.rows != faces_.size());
}

void ShearHistory::Add(const WallLoads& step, double weight) {
  if (!std::exchange(isStarted_, true)) {
    faces_.resize(step.shear.rows);
  }
  if (isBroken_ = !Fits(step); isBroken_) {
    return;
  }
  const Array shears = Array::Of(step.shear, {}, GYRE_CELL_DATA);
  RunChunks(faces_.size(), kFacesPerChunk, [&](std::size_t first, std::size_t last) {
    for (std::size_t face = first; face < last; ++face) {
      Vec3 shear{};
      shears.ReadReals(face, 1, 3, shear.items);
      faces_[face].shear += FrameOfFace(step, face) * shear * weight;
      faces_[face].magnitude += Norm(shear) * weight;
    }
  });
}

bool ShearHistory::Fill(const WallLoads& shown, Dataset& walls) const {
  if (!Fits(shown)) {
    return false;
  }
  std::vector<double> means(3 * faces_.size());
  std::vector<double> magnitudes(faces_.size());
  std::vector<double> indices(faces_.size());
  RunChunks(faces_.size(), kFacesPerChunk, [&](std::size_t first, std::size_t last) {
    for (std::size_t face = first; face < last; ++face) {
      const auto& [shear, magnitude] = faces_[face];
      std::copy_n((Transposed(FrameOfFace(shown, face)) * shear).items, 3, &means[3 * face]);
      magnitudes[face] = magnitude;
      indices[face] = magnitude == 0 ? 0 : std::max(0.5 * (1 - Norm(shear) / magnitude), 0.0);
    }
  });
  walls.Put(Array::Of(means, "MeanWallShearStress", GYRE_CELL_DATA, 3));
  walls.Put(Array::Of(magnitudes, "TAWSS", GYRE_CELL_DATA));
  walls.Put(Array::Of(indices, "OSI", GYRE_CELL_DATA));
  return true;
}

} // namespace gyre
