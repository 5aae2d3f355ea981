#pragma once

#include "Mesh/Cells/Geometry.h"

/// The Green-Gauss integral over one cell, from values at its corners (Zhang, Heck and Barthelemy, "GPGPU
/// acceleration on field and feature extraction from unstructured simulation data", Figure 1). Their face
/// values come from two cells, which is not exact for a linear field; here they come from the face's corners.
namespace gyre::GYRE_BACKEND {

/// A value, and the place where it holds.
template <int N, class Real = double>
struct Sample {
  Vec<3, Real> position;
  Vec<N, Real> value;
};

/// Adds a quad face's area vector to its corners, as a fan of four triangles divides it.
template <int A, int B, int C, int D, class Real>
GYRE_FN void AddCornerAreasOfQuad(const Vec<3, Real> (&x)[8], Vec<3, Real> (&shares)[8]) {
  const Vec<3, Real> centre = (x[A] + x[B] + x[C] + x[D]) * 0.25;
  const Vec<3, Real> ac = (x[C] - x[A]) * (1.0 / 6);
  const Vec<3, Real> bd = (x[D] - x[B]) * (1.0 / 6);
  const Vec<3, Real> ofCentre = Cross(ac, bd) * 1.5;
  shares[A] += ofCentre - Cross(x[A] - centre, bd);
  shares[B] += ofCentre + Cross(x[B] - centre, ac);
  shares[C] += ofCentre + Cross(x[C] - centre, bd);
  shares[D] += ofCentre - Cross(x[D] - centre, ac);
}

/// ForEachAreaShare() for a hexahedron with corners at these offsets, calling visit(corner, share).
template <class Real, class Visit>
GYRE_FN void ForEachCornerAreaOfSolid(const Vec<3, Real> (&x)[8], const Visit& visit) {
  Vec<3, Real> shares[8] = {};
  AddCornerAreasOfQuad<0, 4, 7, 3>(x, shares);
  AddCornerAreasOfQuad<1, 2, 6, 5>(x, shares);
  AddCornerAreasOfQuad<0, 1, 5, 4>(x, shares);
  AddCornerAreasOfQuad<3, 7, 6, 2>(x, shares);
  AddCornerAreasOfQuad<0, 3, 2, 1>(x, shares);
  AddCornerAreasOfQuad<4, 5, 6, 7>(x, shares);
  GYRE_UNROLL
  for (int k = 0; k < 8; ++k) {
    visit(k, shares[k]);
  }
}

/// ForEachCornerArea() for a tetrahedron. Its first corner is the origin, and adds nothing to sums taken
/// relative to it.
template <class Real, class Visit>
GYRE_FN void ForEachCornerAreaOfSolid(const Vec<3, Real> (&x)[4], const Visit& visit) {
  const Mat<3, Real> shares = Cofactors(Mat<3, Real>{{x[1], x[2], x[3]}}) * (1.0 / 6);
  GYRE_UNROLL
  for (int k = 0; k < 3; ++k) {
    visit(k + 1, shares[k]);
  }
}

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

/// Divides the area vectors of a cell's faces among its corners. Calls visit(point, offset from origin,
/// share) so that the surface integral of a field that is linear on each fan triangle is the sum of value
/// times share. A point may be visited more than once.
template <class Visit>
GYRE_FN void ForEachAreaShare(const MeshView& mesh, const Cell& cell, const Vec3& origin,
                              const Visit& visit) {
  if (cell.shape == Shape::Tetrahedron) {
    const Index* id = cell.ids;
    const Vec3 x[4] = {
        {}, mesh.points[id[1]] - origin, mesh.points[id[2]] - origin, mesh.points[id[3]] - origin};
    ForEachCornerAreaOfSolid(x, [&](int k, const Vec3& share) { visit(id[k], x[k], share); });
  } else if (cell.shape == Shape::Hexahedron) {
    Vec3 x[8];
    GYRE_UNROLL
    for (int k = 0; k < 8; ++k) {
      x[k] = mesh.Position(cell[k]) - origin;
    }
    ForEachCornerAreaOfSolid(x, [&](int k, const Vec3& share) { visit(cell[k], x[k], share); });
  } else {
    const Vec3 axis = cell.Dimension() < 3 ? CellAxis(mesh, cell) : Vec3{};
    ForEachFace(cell, [&](int f, const Face& face) { ShareOutFace(mesh, f, face, origin, axis, visit); });
  }
}

/// Green-Gauss gradients of the samples' values, and of their positions. For a linear field with gradient G,
/// ofValues = G ofPositions wherever the samples lie; for samples at the corners, ofPositions is the
/// identity.
template <int N, class Real = double>
struct GreenGauss {
  Mat<N, Real> ofValues;
  Mat<3, Real> ofPositions;
  /// 0 for a flat cell, which has no gradient of its own.
  Real size;
};

/// Adds up what ForEachAreaShare() visits.
template <int N, class Real = double>
struct SurfaceIntegral {
  /// The sample at the first corner, which the sums are relative to.
  Sample<N, Real> first;
  /// `sums.size` is the cell's signed size times its dimension.
  GreenGauss<N, Real> sums{};
  Vec<3, Real> areas{};
  Real extent = 0;

  GYRE_FN void Add(const Sample<N, Real>& sample, const Vec<3, Real>& offset, const Vec<3, Real>& share) {
    sums.ofValues += Outer(sample.value - first.value, share);
    sums.ofPositions += Outer(sample.position - first.position, share);
    sums.size += Dot(offset, share);
    areas += Abs(share);
    extent = Max(extent, MaxAbs(offset));
  }

  GYRE_FN GreenGauss<N, Real> Over(const Real& size) const {
    const Real inverse = 1 / size;
    return {sums.ofValues * inverse, sums.ofPositions * inverse, Abs(size)};
  }
};

/// sampleAt(point) gives each corner's sample.
template <int N, class SampleAt>
GYRE_FN GreenGauss<N> IntegrateOverCell(const MeshView& mesh, const Cell& cell, const SampleAt& sampleAt) {
  const Vec3 origin = mesh.Position(cell[0]);
  SurfaceIntegral<N> integral{sampleAt(cell[0])};
  ForEachAreaShare(mesh, cell, origin, [&](Index p, const Vec3& offset, const Vec3& share) {
    integral.Add(sampleAt(p), offset, share);
  });
  const int dimension = cell.Dimension();
  const double size = dimension == 3 ? integral.sums.size * (1.0 / 3) : integral.sums.size / dimension;
  if (IsFlat(mesh, size, integral.areas, origin, integral.extent)) {
    return {};
  }
  GreenGauss<N> sums = integral.Over(size);
  if (dimension < 3) {
    sums.ofPositions += NormalProjector(mesh, cell);
  }
  return sums;
}

} // namespace gyre::GYRE_BACKEND
