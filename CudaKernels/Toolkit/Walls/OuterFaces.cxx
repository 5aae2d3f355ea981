#include "Toolkit/Walls/OuterFaces.h"

#include "Mesh/Topology/Adjacency.h"
#include "Mesh/Topology/Sheet.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN bool HasNoExtent(BoundaryKind kind) {
  return kind == BoundaryKind::Empty || kind == BoundaryKind::Wedge || kind == BoundaryKind::Axis;
}

Buffer<OuterFace> ListOuterFaces(DeviceMesh& deviceMesh, const SheetView& sheet) {
  const MeshView mesh = deviceMesh.View();
  const AdjacencyView adjacency = deviceMesh.Derived<Adjacency>().Read();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const Buffer<Index> ownCells = InverseOf(deviceMesh.InputOrder(Location::Cells));
  const RowMap ownCell{ownCells.Read()};
  const auto facesOf = GYRE_LAMBDA(Index row, Emit<OuterFace> & emit) {
    const Index c = ownCell(row);
    if (!mesh.IsMesh(c)) {
      return;
    }
    const Cell cell = mesh.CellAt(c);
    ForEachFace(cell, [&](int f, const Face& face) {
      const Index i = contacts.Find(c, f);
      const bool isOuter = i != kNone ? contacts.all[i].patch != kNone && !HasNoExtent(contacts.all[i].kind)
                                      : adjacency.Neighbour(mesh, c, f, face) == kNone &&
                                            FaceKey(face, face.size, mesh.dimension) != 0;
      if (!isOuter) {
        return;
      }
      const FaceGeometry geometry = GeometryOfFace(mesh, cell, f, face);
      const bool isFrontOrBack = i == kNone && !sheet.partners.Empty() &&
                                 std::fabs(Dot(Normalized(geometry.area), sheet.normals[face[0]])) > 0.9;
      if (!isFrontOrBack) {
        const double sign = mesh.dimension == 3 && HandednessOf(mesh, cell) < 0 ? -1 : 1;
        emit({geometry.centroid, geometry.area * sign, c, f, i, i == kNone ? kNone : contacts.all[i].patch});
      }
    });
  };
  const Buffer<OuterFace> faces = Expand<OuterFace>("list outer faces", mesh.cellCount, facesOf).items;

  const RowMap inputCell = deviceMesh.InputRows(Location::Cells);
  const Buffer<Index> coverBuffer = deviceMesh.FaceContacts().across.Fetch<Index>(
      "number covers", GYRE_LAMBDA(Index c) { return mesh.IsMesh(c) ? 0 : inputCell(c); });
  const Span<const Index> covers = coverBuffer.Read();
  const auto keyOf = GYRE_LAMBDA(const OuterFace& face) {
    return Address{face.patch, face.contact == kNone ? 0 : covers[face.contact]}.Key();
  };
  return SortBy(faces.Read(), 64, keyOf).items;
}

/// Gauss quadrature of degree 2 or more on a face of a high-order cell's part, with the cell's curved shape.
GYRE_COLD_FN void EmitCurvedPoints(const MeshView& mesh, const BasisView& basis, const WholeCell& whole,
                                   const OuterFace& outer, const Revolution& body, Index item,
                                   Emit<QuadraturePoint>& emit) {
  constexpr double kGauss = 0.21132486540518713; // (1 - 1 / sqrt(3)) / 2
  const Cell cell = mesh.CellAt(outer.cell);
  const Face face = FaceOf(cell, outer.face);
  const auto corner = [&](int k) { return ReferenceOf(basis, whole, cell, face[k % face.size]); };
  const Vec3 first = corner(1) - corner(0);
  const Vec3 second = corner(face.size - 1) - corner(0);
  const Vec3 twist = face.size == 4 ? corner(2) - corner(1) - second : Vec3{};
  for (int k = 0; k < face.size; ++k) {
    double s = k % 2 == 0 ? kGauss : 1 - kGauss;
    double t = face.size == 2 ? 0 : (k < 2 ? kGauss : 1 - kGauss);
    if (face.size == 3) {
      s = (k == 1 ? 4 : 1) / 6.0;
      t = (k == 2 ? 4 : 1) / 6.0;
    }
    const Vec3 reference = corner(0) + first * s + second * t + twist * (s * t);
    const PolynomialJet<3> place =
        EvaluatePolynomial<3>(basis, whole, reference, [&](Index p) { return mesh.points[p]; });
    const Vec3 area = Cross(place.slopes * (first + twist * t),
                            face.size == 2 ? CellAxis(mesh, cell) : place.slopes * (second + twist * s));
    const double weight = std::copysign(face.size == 3 ? 1.0 / 6 : 1.0 / face.size, Dot(area, outer.area));
    emit({place.value, area * (weight * SweepAt(body, place.value)), reference, outer.cell, item});
  }
}

/// A linear face has one point, at its centroid, as in a finite-volume solver.
Lists<QuadraturePoint> ListQuadraturePoints(const DeviceMesh& deviceMesh, Span<const OuterFace> faces) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const HighOrderView highOrder = deviceMesh.HighOrder().Read();
  const Revolution body = deviceMesh.Boundaries().revolution;
  return Expand<QuadraturePoint>(
      "place quadrature points", faces.Count(), GYRE_LAMBDA(Index i, Emit<QuadraturePoint> & emit) {
        const OuterFace& face = faces[i];
        if (const WholeCell whole = highOrder.WholeOf(face.cell); whole.element != nullptr) {
          EmitCurvedPoints(mesh, highOrder.basis, whole, face, body, i, emit);
        } else {
          emit({face.centroid, face.area * SweepAt(body, face.centroid), {}, face.cell, i});
        }
      });
}

using Marks = Buffer<std::uint8_t>;

GYRE_FN void Mark(std::uint8_t& flag) {
  AtomicStore<std::uint8_t>(flag, 1);
}

Buffer<Index> SelectMarked(Span<const std::uint8_t> marks) {
  return Select(
      "select marks", marks.Count(), GYRE_LAMBDA(Index i) { return marks[i] != 0; });
}

/// The faces' cells and their neighbours, on whichever rank those are wanted.
RowSubset FindNearCells(DeviceMesh& deviceMesh, Span<const OuterFace> faces) {
  const MeshView mesh = deviceMesh.View();
  const AdjacencyView adjacency = deviceMesh.Derived<Adjacency>().Read();
  const Span<const Contact> contacts = deviceMesh.FaceContacts().all.Read();
  Marks markBuffer = Marks::Zeros(mesh.cellCount);
  const Span<std::uint8_t> marks = markBuffer.Write();
  ForEach(
      "mark cells at outer faces", faces.Count(), GYRE_LAMBDA(Index i) {
        const Index c = faces[i].cell;
        Mark(marks[c]);
        ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
          if (const Index other = adjacency.Neighbour(mesh, c, f, face); other != kNone) {
            Mark(marks[other]);
          }
        });
      });
  ForEach(
      "mark coupled cells", contacts.Count(), GYRE_LAMBDA(Index i) {
        if (!contacts[i].IsClosed()) {
          Mark(marks[contacts[i].cell]);
        }
      });
  return {deviceMesh, Location::Cells, marks};
}

Buffer<Index> FindInnerPoints(const MeshView& mesh, Span<const OuterFace> faces) {
  Marks markBuffer = Marks::Zeros(mesh.pointCount);
  const Span<std::uint8_t> marks = markBuffer.Write();
  ForEach(
      "mark inner points", faces.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(faces[i].cell);
        const Face face = FaceOf(cell, faces[i].face);
        ForEachInnerCorner(cell, face, [&](Index p) { Mark(marks[p]); });
      });
  return SelectMarked(marks);
}

/// Marks the cells around the inner points and around all seams, since a sum over a seam visits all of it.
void FindNearPoints(const DeviceMesh& deviceMesh, OuterFaces& outer) {
  const MeshView mesh = deviceMesh.View();
  const Span<const Index> inner = outer.innerPoints.Read();
  const Span<const Index> groups = deviceMesh.Groups().groupOfPoint.Read();
  const Span<const Index> images = deviceMesh.Images().points.Read();
  Marks cellBuffer = Marks::Zeros(mesh.cellCount);
  const Span<std::uint8_t> isNear = cellBuffer.Write();
  const auto markAround = GYRE_LAMBDA(Index p) {
    mesh.ForEachCellAround(p, [&](Index c) { Mark(isNear[c]); });
  };
  ForEach(
      "mark near cells", inner.Count(), GYRE_LAMBDA(Index i) { markAround(inner[i]); });
  ForEach(
      "mark near cells", images.Count(), GYRE_LAMBDA(Index i) { markAround(images[i]); });
  ForEach(
      "mark near cells", groups.Count(), GYRE_LAMBDA(Index p) {
        if (groups[p] != kNone) {
          markAround(p);
        }
      });
  const Span<const OuterFace> faces = outer.all.Read();
  ForEach(
      "mark near cells", faces.Count(), GYRE_LAMBDA(Index i) { Mark(isNear[faces[i].cell]); });
  const HighOrderView highOrder = deviceMesh.HighOrder().Read();
  Marks pointBuffer = Marks::Zeros(mesh.pointCount);
  const Span<std::uint8_t> marks = pointBuffer.Write();
  ForEach(
      "mark near points", mesh.cellCount, GYRE_LAMBDA(Index c) {
        if (isNear[c] != 0) {
          const Cell cell = mesh.CellAt(c);
          const WholeCell whole = highOrder.WholeOf(c);
          for (int k = 0; k < (whole.element != nullptr ? whole.element->nodeCount : cell.size); ++k) {
            Mark(marks[whole.element != nullptr ? whole.ids[k] : cell[k]]);
          }
        }
      });
  outer.nearPoints = {deviceMesh, Location::Points, marks};
  outer.nearPolyhedra = Select(
      "select near polyhedra", mesh.polyhedronFaces.Empty() ? 0 : mesh.listedCellCount,
      GYRE_LAMBDA(Index c) { return isNear[c] != 0 && mesh.ListedShapeOf(c) >= Shape::Polyhedron; });
}

OuterFaces FindOuterFaces(DeviceMesh& mesh) {
  OuterFaces outer;
  const Sheet& sheet = SheetOf(mesh);
  outer.isOfSheet = sheet.exists;
  outer.all = ListOuterFaces(mesh, sheet.Read());
  outer.points = ListQuadraturePoints(mesh, outer.all.Read());
  outer.nearCells = FindNearCells(mesh, outer.all.Read());
  outer.innerPoints = FindInnerPoints(mesh.View(), outer.all.Read());
  FindNearPoints(mesh, outer);
  return outer;
}

} // namespace

const OuterFaces& OuterFacesOf(DeviceMesh& mesh) {
  return mesh.DerivedOnAllRanks(FindOuterFaces);
}

} // namespace gyre::GYRE_BACKEND
