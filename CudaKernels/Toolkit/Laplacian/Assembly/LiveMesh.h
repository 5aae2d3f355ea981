#pragma once

#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/Topology/Adjacency.h"
#include "Mesh/Topology/Sheet.h"
#include "Toolkit/Laplacian/Assembly/Tetrahedron.h"
#include "Toolkit/Laplacian/DiscreteLaplacian.h"

/// The steps of BuildLaplacian(). All are collective.
namespace gyre::GYRE_BACKEND {

GYRE_FN Vec3 AreaOfPolygon(const MeshView& mesh, const Face& face) {
  Vec3 area{};
  ForEachFanTriangle(mesh, face, mesh.Position(face[0]),
                     [&](const Vec3& a, const Vec3& b) { area += Cross(a, b); });
  return area * 0.5;
}

/// Whether a face of a cell without size has more area than rounding would give it.
GYRE_FN bool IsRealFace(const MeshView& mesh, const Cell& cell, const Face& face) {
  const Box bounds = BoundsOf(mesh, cell, cell.CornerCount());
  const double extent = MaxAbs(bounds.high - bounds.low);
  const double noise = 1e-6 * extent + 4 * mesh.roundoff * MaxAbs(bounds.low);
  if (face.size > 2) {
    return Norm(AreaOfPolygon(mesh, face)) > noise * extent;
  }
  return face.size == 1 || Norm(mesh.Position(face[1]) - mesh.Position(face[0])) > noise;
}

/// The mesh less its holes.
struct LiveMesh {
  MeshView mesh;
  Span<const std::uint8_t> liveCells;
  AdjacencyView adjacency;
  ContactsView contacts;
  /// For each contact, the live cell behind it, or kNone. For cell data it is that cell's node.
  Span<const Index> behindContacts;

  /// Degenerate cells, from Collapse.h. The first is for cell data, and the next two are for point data.
  Span<const std::uint8_t> passThrough;
  Span<const Index> rootOfPoint;
  ListsView<Index> clusters;
  Revolution body;
  MortarsView mortars;
  /// For each of the mortars' faces, whether its cell is a node.
  Span<const std::uint8_t> isFaceLive;
  bool isCoupled = false;

  GYRE_FN double WeightAt(const Vec3& position) const {
    return body.form == Revolution::Form::Meridional ? std::fabs(body.RadiusOf(position)) : 1;
  }

  template <class Visit>
  GYRE_FN void ForEachLivePiece(const Contact& contact, const Visit& visit) const {
    if (contact.mortar != kNone && (isCoupled || contact.coupling == kNone)) {
      for (const MortarPiece& piece : mortars.pieces[contact.mortar]) {
        if (isFaceLive[piece.partner] != 0) {
          visit(piece);
        }
      }
    }
  }

  /// The share of an exposed face that no mortar covers.
  GYRE_FN double UncoveredShareOf(Index c, int f) const {
    double share = 1;
    if (const Index contact = isFaceLive.Empty() ? kNone : contacts.Find(c, f); contact != kNone) {
      ForEachLivePiece(contacts.all[contact], [&](const MortarPiece& piece) { share -= piece.share; });
    }
    return share > 1e-9 ? share : 0;
  }

  /// The mean radius of these points in a meridional mesh, where it weights areas and volumes; otherwise 1.
  template <class Ids>
  GYRE_FN double WeightOf(const Ids& ids, int count) const {
    if (body.form != Revolution::Form::Meridional) {
      return 1;
    }
    double sum = 0;
    for (int k = 0; k < count; ++k) {
      sum += std::fabs(body.RadiusOf(mesh.Position(ids[k])));
    }
    return sum / count;
  }

  GYRE_FN double WeightOfCell(Index c) const {
    return body.form == Revolution::Form::Meridional ? WeightOf(mesh.CellAt(c), mesh.CellAt(c).CornerCount())
                                                     : 1;
  }

  GYRE_FN bool IsLive(Index c) const { return liveCells.Empty() || liveCells[c] != 0; }
  GYRE_FN bool IsPassThrough(Index c) const { return !passThrough.Empty() && passThrough[c] != 0; }
  GYRE_FN bool IsNode(Index c) const { return IsLive(c) && !IsPassThrough(c); }

  /// The node across a cell's face, or kNone.
  GYRE_FN Index Behind(Index c, int f, const Face& face) const {
    const Index contact = contacts.Find(c, f);
    if (contact != kNone) {
      return behindContacts[contact];
    }
    const Index neighbour = adjacency.Neighbour(mesh, c, f, face);
    if (neighbour == kNone || !IsLive(neighbour)) {
      return kNone;
    }
    return IsPassThrough(neighbour) ? BeyondPassThrough(neighbour, FaceKey(face, face.size, mesh.dimension))
                                    : neighbour;
  }

  /// Walks through degenerate cells, entering the first by the face with this key, and returns the node
  /// beyond.
  GYRE_COLD_FN Index BeyondPassThrough(Index c, std::uint64_t entrance) const {
    constexpr int kMaxSteps = 64;
    for (int step = 0; step < kMaxSteps && c != kNone && IsPassThrough(c); ++step) {
      const Cell cell = mesh.CellAt(c);
      const int entered = FindFace(cell, entrance);
      const bool isOpen = entered != kNone && IsRealFace(mesh, cell, FaceOf(cell, entered));
      Index next = kNone;
      ForEachFace(cell, [&](int f, const Face& face) {
        if (isOpen && f != entered && IsRealFace(mesh, cell, face)) {
          next = adjacency.Neighbour(mesh, c, f, face);
          entrance = FaceKey(face, face.size, mesh.dimension);
        }
      });
      c = next;
    }
    return c != kNone && IsNode(c) ? c : kNone;
  }

  /// Calls visit(q) for the points that p represents within its block.
  template <class Visit>
  GYRE_FN void ForEachInCluster(Index p, const Visit& visit) const {
    for (const Index q : clusters.Empty() ? Span<const Index>(&p, 1) : clusters[p]) {
      visit(q);
    }
  }

  /// Calls visit(c) once for each live cell around a point, even if a collapsed cell repeats the point.
  template <class Visit>
  GYRE_FN void ForEachLiveCellAround(Index p, const Visit& visit) const {
    Index previous = kNone;
    mesh.ForEachCellAround(p, [&](Index c) {
      if (c != previous && IsLive(c)) {
        visit(c);
      }
      previous = c;
    });
  }
};

/// The cosine of the non-orthogonality angle is limited to this, which bounds the conductance.
constexpr double kMinCosine = 0.05;

/// The over-relaxed approach (Jasak 1996): |S|^2 / (S . d), for the area vector S and the offset d. It keeps
/// the correction small beside the two-point flux.
GYRE_FN double ConductanceOf(const Vec3& area, const Vec3& offset, int dimension) {
  const double size = Norm(area);
  const double shortest = dimension == 1 ? 0 : 1e-9 * (dimension == 3 ? std::sqrt(size) : size);
  const double across = Max(Dot(area, offset), size * Max(kMinCosine * Norm(offset), shortest));
  return across > 0 ? size * size / across : 0;
}

/// The sign that turns a face's area vector outwards. A flat cell has no inside, and uses the direction
/// given.
GYRE_FN double OutwardSign(int handedness, const Vec3& area, const Vec3& outwards) {
  return handedness != 0 ? handedness : std::copysign(1.0, Dot(area, outwards));
}

GYRE_FN int HandednessOfAny(const MeshView& mesh, const Cell& cell) {
  if (cell.shape == Shape::Tetrahedron) {
    if (const Mat3 edges = EdgesFrom(mesh, cell.ids, 0); IsWellShaped(edges)) {
      return Determinant(edges) > 0 ? 1 : -1;
    }
  }
  return cell.Dimension() == 3 ? HandednessOf(mesh, cell) : 1;
}

/// Gives the rank and number of the node that represents a point.
struct NodeAddresses {
  Index rank;
  Index owned;
  Span<const Address> ghosts;
  Span<const Index> nodeOfPoint;

  /// `ghosts` is the layout's list of them, on the device.
  static NodeAddresses Of(const DiscreteLaplacian& laplacian, const Buffer<Address>& ghosts) {
    return {Ranks().Rank(), laplacian.layout.Owned(), ghosts.Read(), laplacian.nodeOfPoint.Read()};
  }

  GYRE_FN Address operator()(Index p) const {
    const Index node = nodeOfPoint.Empty() ? p : nodeOfPoint[p];
    return node < owned ? Address{rank, node} : ghosts[node - owned];
  }
};

/// Both set the conductances, positions and volumes, and connect the layout.
void LinkPoints(DeviceMesh& mesh, const LiveMesh& live, DiscreteLaplacian& laplacian);
void LinkCells(DeviceMesh& mesh, const LiveMesh& live, DiscreteLaplacian& laplacian);

/// Makes one node of each point and its images.
void CouplePoints(const DeviceMesh& mesh, DiscreteLaplacian& laplacian);

/// Appends the links across mortars, and connects the layout again.
void LinkAcrossMortars(const DeviceMesh& mesh, const LiveMesh& live, DiscreteLaplacian& laplacian);

/// Sets the boundary faces, and counts the cracks. Neither cracks nor the front and back of a single layer of
/// cells are boundary.
void FindBoundary(DeviceMesh& mesh, const LiveMesh& live, const SheetView& layer,
                  DiscreteLaplacian& laplacian);

} // namespace gyre::GYRE_BACKEND
