#pragma once

#include "Mesh/Geometry.h"

/// The Green-Gauss integral over one cell, from values at its corners (Zhang, Heck and Barthelemy, "GPGPU
/// acceleration on field and feature extraction from unstructured simulation data", Figure 1). Their face
/// values come from two cells, which is not exact for a linear field; here they come from the face's corners.
namespace gyre::GYRE_BACKEND {

/// A value, and the place where it holds.
template <int N>
struct Sample {
  Vec3 position;
  Vec<N> value;
};

namespace detail {

template <int A, int B, int C, int D>
GYRE_FN void ShareOutQuad(const Vec3 (&x)[8], Vec3 (&shares)[8]) {
  const Vec3 centre = (x[A] + x[B] + x[C] + x[D]) * 0.25;
  const Vec3 ac = (x[C] - x[A]) * (1.0 / 6);
  const Vec3 bd = (x[D] - x[B]) * (1.0 / 6);
  const Vec3 ofCentre = Cross(ac, bd) * 1.5;
  shares[A] += ofCentre - Cross(x[A] - centre, bd);
  shares[B] += ofCentre + Cross(x[B] - centre, ac);
  shares[C] += ofCentre + Cross(x[C] - centre, bd);
  shares[D] += ofCentre - Cross(x[D] - centre, ac);
}

template <class Visit>
GYRE_FN void ShareOutHexahedron(const MeshView& mesh, const Cell& cell, const Vec3& origin,
                                const Visit& visit) {
  Vec3 x[8];
  Vec3 shares[8] = {};
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    x[k] = mesh.Position(cell[k]) - origin;
  }
  ShareOutQuad<0, 4, 7, 3>(x, shares);
  ShareOutQuad<1, 2, 6, 5>(x, shares);
  ShareOutQuad<0, 1, 5, 4>(x, shares);
  ShareOutQuad<3, 7, 6, 2>(x, shares);
  ShareOutQuad<0, 3, 2, 1>(x, shares);
  ShareOutQuad<4, 5, 6, 7>(x, shares);
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    visit(cell[k], x[k], shares[k]);
  }
}

} // namespace detail

/// ForEachAreaShare() for one face. `axis` is the CellAxis() of a cell of one or two dimensions.
template <class Visit>
GYRE_FN void ShareOutFace(const MeshView& mesh, int f, const Face& face, const Vec3& origin, const Vec3& axis,
                          const Visit& visit) {
  // One pass finds the face's centre and area; the next gives each corner its part of the triangles beside
  // it.
  Vec3 centre{};
  Vec3 area{};
  Vec3 previous = mesh.Position(face[face.size - 1]) - origin;
  for (int i = 0; i < face.size; ++i) {
    const Vec3 x = mesh.Position(face[i]) - origin;
    centre += x;
    area += Cross(previous, x);
    previous = x;
  }
  centre = centre / face.size;
  Vec3 x = mesh.Position(face[0]) - origin;
  Vec3 common = area / (6 * face.size);
  if (face.size < 3) {
    common = face.size == 2 ? Cross(previous - x, axis) * 0.5 : axis * (f == 0 ? -1.0 : 1.0);
  }
  for (int i = 0; i < face.size; ++i) {
    const Vec3 next = mesh.Position(face.Next(i)) - origin;
    visit(face[i], x, common + Cross(x - centre, next - previous) * (1.0 / 6));
    previous = x;
    x = next;
  }
}

/// Calls visit(point, offset from origin, share) so that the surface integral of a field that is linear on
/// each fan triangle is the sum of value times share. A point may be visited more than once.
template <class Visit>
GYRE_FN void ForEachAreaShare(const MeshView& mesh, const Cell& cell, const Vec3& origin,
                              const Visit& visit) {
  if (cell.shape == Shape::Tetrahedron) {
    const Index* id = cell.ids;
    const Mat3 edges{{mesh.points[id[1]] - origin, mesh.points[id[2]] - origin, mesh.points[id[3]] - origin}};
    const Mat3 shares = Cofactors(edges) * (1.0 / 6);
    // The first corner is the origin, and adds nothing to sums taken relative to it.
    GYRE_UNROLL
    for (int k = 0; k < 3; ++k) {
      visit(id[k + 1], edges[k], shares[k]);
    }
  } else if (cell.shape == Shape::Hexahedron) {
    detail::ShareOutHexahedron(mesh, cell, origin, visit);
  } else {
    const Vec3 axis = cell.Dimension() < 3 ? CellAxis(mesh, cell) : Vec3{};
    ForEachFace(cell, [&](int f, const Face& face) { ShareOutFace(mesh, f, face, origin, axis, visit); });
  }
}

/// Green-Gauss gradients of the samples' values, and of their positions. For a linear field with gradient G,
/// ofValues = G ofPositions wherever the samples lie; for samples at the corners, ofPositions is the
/// identity.
template <int N>
struct GreenGauss {
  Mat<N> ofValues;
  Mat3 ofPositions;
  /// 0 for a flat cell, which has no gradient of its own.
  double size;
};

/// sampleAt(point) gives each corner's sample.
template <int N, class SampleAt>
GYRE_FN GreenGauss<N> IntegrateOverCell(const MeshView& mesh, const Cell& cell, const SampleAt& sampleAt) {
  const Vec3 origin = mesh.Position(cell[0]);
  const Sample<N> first = sampleAt(cell[0]);
  GreenGauss<N> sums{};
  Vec3 areas{};
  double extent = 0;
  ForEachAreaShare(mesh, cell, origin, [&](Index p, const Vec3& offset, const Vec3& share) {
    const Sample<N> sample = sampleAt(p);
    sums.ofValues += Outer(sample.value - first.value, share);
    sums.ofPositions += Outer(sample.position - first.position, share);
    sums.size += Dot(offset, share);
    areas += Abs(share);
    extent = Max(extent, MaxAbs(offset));
  });
  const int dimension = cell.Dimension();
  const double size = dimension == 3 ? sums.size * (1.0 / 3) : sums.size / dimension;
  if (IsFlat(mesh, size, areas, origin, extent)) {
    return {};
  }
  const double inverse = 1 / size;
  sums.ofPositions *= inverse;
  if (dimension < 3) {
    sums.ofPositions += NormalProjector(mesh, cell);
  }
  return {sums.ofValues * inverse, sums.ofPositions, std::fabs(size)};
}

} // namespace gyre::GYRE_BACKEND
