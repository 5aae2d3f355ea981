#include "Toolkit/Laplacian/Assembly/ConeElements.h"

#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The two corners between which the apex lies: the one farthest from the cell's middle, and the one most
/// nearly opposite.
GYRE_FN Tuple<Index, 2> AnchorsOf(const MeshView& mesh, const Cell& cell) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only large polyhedra are cones.
  const double edge = cell.large->shortestEdge;
  // The bias breaks ties in a symmetric cell, so that the choice does not depend on the order of its corners.
  const Vec3 bias = Vec3{0.7548776662466927, 0.5698402909980532, 0.3247179572447460} * (1e-3 * edge);
  const auto offsetOf = [&](Index p) { return mesh.points[p] - cell.large->middle - bias; };
  Tuple<Index, 2> anchors{{cell[0], cell[0]}};
  for (int k = 1; k < cell.CornerCount(); ++k) {
    anchors[0] = SquaredNorm(offsetOf(cell[k])) > SquaredNorm(offsetOf(anchors[0])) ? cell[k] : anchors[0];
  }
  const auto asymmetryOf = [&](Index p) { return SquaredNorm(offsetOf(p) + offsetOf(anchors[0])); };
  for (int k = 1; k < cell.CornerCount(); ++k) {
    anchors[1] = asymmetryOf(cell[k]) < asymmetryOf(anchors[1]) ? cell[k] : anchors[1];
  }
  return anchors;
}

/// The tetrahedra between the apex and one face.
struct FaceCone {
  /// One tetrahedron. It has the gradients of the shape functions of the apex, the face's centre, and the
  /// edge's start and end, each times the square root of the volume.
  struct Sector {
    Vec3 apex;
    Vec3 centre;
    Vec3 start;
    Vec3 end;
    double volume;
  };

  const MeshView& mesh;
  Face face;
  Vec3 apex;
  Vec3 centre;
  double handedness;

  GYRE_FN Sector SectorAt(int k) const {
    const Mat3 edges{{centre - apex, mesh.points[face[k]] - apex, mesh.points[face.Next(k)] - apex}};
    const double determinant = Determinant(edges) * handedness;
    const Mat3 gradients = Cofactors(edges) / std::sqrt(6 * determinant);
    return {(gradients[0] + gradients[1] + gradients[2]) * -1.0, gradients[0], gradients[1], gradients[2],
            determinant / 6};
  }

  /// Calls link(p, q, conductance) once for each pair of corners, and toApex(p, conductance, volume) for each
  /// corner. Returns the apex's diagonal stiffness.
  template <class Link, class ToApex>
  GYRE_FN double Assemble(const Link& link, const ToApex& toApex) const {
    const int count = face.size;
    double ofCentre = 0;
    double ofBoth = 0;
    double ofApex = 0;
    double volume = 0;
    for (int k = 0; k < count; ++k) {
      const Sector sector = SectorAt(k);
      ofCentre += SquaredNorm(sector.centre);
      ofBoth += Dot(sector.centre, sector.apex);
      ofApex += SquaredNorm(sector.apex);
      volume += sector.volume;
    }
    const auto withCentre = [&](int k) {
      const Sector before = SectorAt((k + count - 1) % count);
      return Dot(before.end, before.centre) + Dot(SectorAt(k).start, SectorAt(k).centre);
    };
    for (int k = 0; k < count; ++k) {
      const Sector before = SectorAt((k + count - 1) % count);
      const Sector after = SectorAt(k);
      toApex(face[k], -Dot(before.end, before.apex) - Dot(after.start, after.apex) - ofBoth / count,
             volume / count);
      for (int j = 0; j < k; ++j) {
        const double alongEdge = (j == k - 1 ? Dot(before.start, before.end) : 0) +
                                 (j == (k + 1) % count ? Dot(after.start, after.end) : 0);
        link(face[k], face[j], -alongEdge - (withCentre(k) + withCentre(j) + ofCentre / count) / count);
      }
    }
    return ofApex;
  }
};

template <class Visit>
GYRE_FN void ForEachFaceCone(const MeshView& mesh, const Cell& cell, const Tuple<Index, 2>& anchors,
                             const Visit& visit) {
  const Vec3 apex = (mesh.points[anchors[0]] + mesh.points[anchors[1]]) * 0.5;
  ForEachFace(cell, [&](int, const Face& face) {
    visit(FaceCone{mesh, face, apex, VertexMean(mesh, face, face.size),
                   static_cast<double>(cell.large->handedness)});
  });
}

GYRE_FN bool CanBeCone(const MeshView& mesh, Index c) {
  constexpr int kMaxCornersOfDense = 48;
  const Cell cell = mesh.CellAt(c);
  if (!mesh.IsMesh(c) || cell.large == nullptr || cell.CornerCount() <= kMaxCornersOfDense) {
    return false;
  }
  bool isVisible = true;
  ForEachFaceCone(mesh, cell, AnchorsOf(mesh, cell), [&](const FaceCone& cone) {
    for (int k = 0; k < cone.face.size; ++k) {
      const Vec3 a = mesh.points[cone.face[k]] - cone.centre;
      const Vec3 b = mesh.points[cone.face.Next(k)] - cone.centre;
      isVisible =
          isVisible && 6 * cone.SectorAt(k).volume > 1e-3 * Norm(Cross(a, b)) * cell.large->shortestEdge;
    }
  });
  return isVisible;
}

GYRE_FN void EmitConeTerms(const MeshView& mesh, Index c, Emit<ConeTerm>& emit) {
  const Cell cell = mesh.CellAt(c);
  const Tuple<Index, 2> anchors = AnchorsOf(mesh, cell);
  const auto link = [&](Index p, Index q, double conductance) {
    if (p != q) {
      emit({conductance, p, q, c});
      emit({conductance, q, p, c});
    }
  };
  const auto toApex = [&](Index p, double conductance, double volume) {
    link(p, anchors[0], conductance / 2);
    link(p, anchors[1], conductance / 2);
    emit({volume, p, p, c});
  };
  double ofApex = 0;
  ForEachFaceCone(mesh, cell, anchors, [&](const FaceCone& cone) { ofApex += cone.Assemble(link, toApex); });
  link(anchors[0], anchors[1], -ofApex / 4);
}

} // namespace

ConeElements MakeConeElements(const MeshView& mesh) {
  ConeElements cones;
  if (mesh.largePolyhedra.Empty()) {
    return cones;
  }
  cones.isCone = Tabulate<std::uint8_t>(
      "choose cone elements", mesh.listedCellCount, GYRE_LAMBDA(Index c) { return CanBeCone(mesh, c); });
  const Span<const std::uint8_t> isCone = cones.isCone.Read();
  const auto termsOf = GYRE_LAMBDA(Index c, Emit<ConeTerm> & emit) {
    if (isCone[c] != 0) {
      EmitConeTerms(mesh, c, emit);
    }
  };
  cones.terms = Expand<ConeTerm>("assemble cone elements", mesh.listedCellCount, termsOf).items;
  const Span<const ConeTerm> terms = cones.terms.Read();
  cones.ofPoint = GroupByKey(
      "list cone terms", mesh.pointCount, terms.Count(),
      GYRE_LAMBDA(Index i, const EmitKey& emit) { emit(terms[i].from); });
  return cones;
}

} // namespace gyre::GYRE_BACKEND
