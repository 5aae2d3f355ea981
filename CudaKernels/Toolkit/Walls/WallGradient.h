#pragma once

#include "Mesh/Fields/DeviceField.h"
#include "Toolkit/Derivatives/GreenGauss.h"
#include "Toolkit/Walls/WallScheme.h"

/// Gradients on the wall itself, where a cell's gradient holds half a cell away from it.
namespace gyre::GYRE_BACKEND {

/// The gradient on a wall, from the difference between the wall's value and its cell's. `alongWall` gives the
/// derivatives in the wall's plane. Unless it `correctsSkew`, the cell's centre is taken to lie on the face's
/// normal, as OpenFOAM takes it.
template <int N>
GYRE_FN Mat<N> GradientOnWall(const Mat<N>& alongWall, const Sample<N>& cell, const Sample<N>& wall,
                              const Vec3& normal, bool correctsSkew) {
  const Vec3 offset = wall.position - cell.position;
  const double height = Dot(normal, offset);
  if (std::fabs(height) <= 1e-9 * Norm(offset)) {
    return alongWall;
  }
  const Vec<N> explained = alongWall * (correctsSkew ? offset : normal * height);
  return alongWall + Outer(wall.value - cell.value - explained, normal / height);
}

/// The Green-Gauss gradient in a polygon or along a segment, whose k-th corner has sampleAt(k).
template <int N, class SampleAt>
GYRE_FN Mat<N> GradientInFace(int size, const SampleAt& sampleAt) {
  const Sample<N> first = sampleAt(0);
  Sample<N> last = sampleAt(1);
  if (size == 2) {
    const Vec3 edge = last.position - first.position;
    return SquaredNorm(edge) > 0 ? Outer(last.value - first.value, edge / SquaredNorm(edge)) : Mat<N>{};
  }
  Vec3 area{};
  Mat<N> alongEdges = Outer(last.value - first.value, last.position - first.position);
  for (int k = 2; k <= size; ++k) {
    const Sample<N> next = sampleAt(k % size);
    area += Cross(last.position - first.position, next.position - first.position);
    alongEdges += Outer(last.value - first.value + (next.value - first.value), next.position - last.position);
    last = next;
  }
  return SquaredNorm(area) > 0 ? alongEdges * CrossMatrix(area / SquaredNorm(area)) : Mat<N>{};
}

/// The velocity at a quadrature point of an outer face.
struct WallFlow {
  Mat3 gradient;
  Vec3 velocity;
  /// From the wall to the nearest values.
  double distance;
};

/// One for each quadrature point of the outer faces. Where cell data has no value on a face, the face is at
/// rest in its cell's frame. Collective.
Buffer<WallFlow> FindWallFlow(DeviceMesh& mesh, const DeviceField& velocity, const WallScheme& scheme);

/// Bits for what a cell field has on a patch.
constexpr Index kHasValues = 1;
constexpr Index kHasNonzeroValues = 2;

/// Those bits for each patch, over all ranks. Collective.
std::vector<Index> SurveyPatches(const DeviceMesh& mesh, const DeviceField& field);

} // namespace gyre::GYRE_BACKEND
