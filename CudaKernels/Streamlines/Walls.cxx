#include "Streamlines/Walls.h"

#include "Math/SymmetricEigen.h"
#include "Mesh/PointSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Walls that meet at less than about 35 degrees are one curved wall.
constexpr double kLeastCrease = 0.1;
/// Results are often written with six digits.
constexpr double kMostLeak = 1e-4;

GYRE_FN Vec3 NormalOf(const MeshView& mesh, const Contact& contact) {
  const Cell cell = mesh.CellAt(contact.cell);
  const Vec3 normal = Normalized(GeometryOfFace(mesh, cell, contact.face, FaceOf(cell, contact.face)).area);
  return cell.Dimension() == 3 ? normal * HandednessOf(mesh, cell) : normal;
}

GYRE_FN Mat3 ProjectorOnto(const Mat3& spread) {
  const SymmetricEigen eigen = EigenOfSymmetric(spread);
  Mat3 projector{};
  for (int k = 0; k < 3; ++k) {
    if (eigen.values[k] > kLeastCrease * eigen.values[0]) {
      projector += Outer(eigen.vectors[k], eigen.vectors[k]);
    }
  }
  return projector;
}

/// `normals` has one for each contact, and zero for those to leave out. Collective.
Lists<Mat3> ProjectorsAtPoints(const DeviceMesh& mesh, Span<const Vec3> normals) {
  const ContactsView contacts = mesh.WallsAndSeams().Read();
  const auto spreadAround = GYRE_LAMBDA(Index p) {
    Mat3 spread{};
    for (const Index contact : contacts.WallsAt(p)) {
      spread += Outer(normals[contact], normals[contact]);
    }
    return spread;
  };
  const auto sums = SumAroundPoints<Mat3>("wall normals on seams", mesh.Groups(), spreadAround);
  const auto spreadAt = sums.Read();
  const auto project = GYRE_LAMBDA(Index p, Emit<Mat3> & emit) {
    const Mat3 spread = spreadAt(p);
    if (Trace(spread) > 0) {
      emit(ProjectorOnto(spread));
    }
  };
  return Expand<Mat3>("project onto wall normals", mesh.View().pointCount, project);
}

/// For each contact, the velocity on the boundary cell that covers it: the fastest of its points', for point
/// data. NaN where it has none. Collective.
Buffer<Vec3> FetchWallValues(const DeviceMesh& deviceMesh, const DeviceField& field) {
  const MeshView mesh = deviceMesh.View();
  const FieldView<3> values = field.Components<3>();
  const Span<const std::uint8_t> carried = field.Carried();
  const bool isInCells = field.Where() == Location::Cells;
  const auto valueOf = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.CellAt(c);
    const Index row = isInCells ? c : cell[0];
    if (mesh.IsMesh(c) || (!carried.Empty() && carried[row] == 0)) {
      return Vec3{kNotANumber, kNotANumber, kNotANumber};
    }
    Vec3 fastest = values[row];
    for (int k = 1; !isInCells && k < cell.CornerCount(); ++k) {
      fastest = SquaredNorm(values[cell[k]]) > SquaredNorm(fastest) ? values[cell[k]] : fastest;
    }
    return fastest;
  };
  return deviceMesh.WallsAndSeams().across.Fetch<Vec3>("read wall values", valueOf);
}

template <class Test>
Buffer<Vec3> NormalsWhere(const DeviceMesh& deviceMesh, const Test& test) {
  const MeshView mesh = deviceMesh.View();
  const Span<const Contact> contacts = deviceMesh.WallsAndSeams().all.Read();
  return Tabulate<Vec3>(
      "choose walls", contacts.Count(), GYRE_LAMBDA(Index i) {
        const Vec3 normal = contacts[i].isWall ? NormalOf(mesh, contacts[i]) : Vec3{};
        return contacts[i].isWall && test(i, normal) ? normal : Vec3{};
      });
}

/// Returns the normals of the walls through which nothing flows, and the projectors of the no-slip ones.
std::pair<Buffer<Vec3>, Lists<Mat3>> ImposeWallValues(const DeviceMesh& deviceMesh, Span<const Vec3> values,
                                                      Span<Vec3> atPoints) {
  const MeshView mesh = deviceMesh.View();
  const Span<const Contact> contacts = deviceMesh.WallsAndSeams().all.Read();
  const auto isStill = GYRE_LAMBDA(Index i, const Vec3& /*normal*/) {
    const Face face = FaceOf(mesh.CellAt(contacts[i].cell), contacts[i].face);
    double speed = IsFinite(values[i]) ? MaxAbs(values[i]) : 0;
    for (int k = 0; !IsFinite(values[i]) && k < face.size; ++k) {
      speed += Norm(atPoints[face[k]]);
    }
    return speed == 0;
  };
  const auto slips = GYRE_LAMBDA(Index i, const Vec3& normal) {
    return std::fabs(Dot(values[i], normal)) < kMostLeak * Norm(values[i]);
  };
  Buffer<Vec3> normalBuffer = NormalsWhere(deviceMesh, isStill);
  const Buffer<Vec3> slipBuffer = NormalsWhere(deviceMesh, slips);
  Lists<Mat3> stillLists = ProjectorsAtPoints(deviceMesh, normalBuffer.Read());
  const Lists<Mat3> slipLists = ProjectorsAtPoints(deviceMesh, slipBuffer.Read());
  const ListsView<Mat3> still = stillLists.Read();
  const ListsView<Mat3> slipping = slipLists.Read();
  ForEach(
      "impose wall values", atPoints.Count(), GYRE_LAMBDA(Index p) {
        if (!still[p].Empty()) {
          atPoints[p] = {};
        } else if (!slipping[p].Empty()) {
          atPoints[p] -= slipping[p][0] * atPoints[p];
        }
      });
  const Span<Vec3> normals = normalBuffer.Write();
  const Span<const Vec3> slipNormals = slipBuffer.Read();
  ForEach(
      "join wall normals", normals.Count(), GYRE_LAMBDA(Index i) { normals[i] += slipNormals[i]; });
  return {std::move(normalBuffer), std::move(stillLists)};
}

Buffer<std::uint8_t> MarkCellsBeside(const MeshView& mesh, ListsView<Mat3> projectors) {
  return Tabulate<std::uint8_t>(
      "mark cells at walls", projectors.Empty() ? 0 : mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Cell cell = mesh.CellAt(c);
        bool isBeside = false;
        for (int k = 0; mesh.IsMesh(c) && k < cell.CornerCount(); ++k) {
          isBeside = isBeside || !projectors[cell[k]].Empty();
        }
        return isBeside;
      });
}

} // namespace

Walls::Walls(const DeviceMesh& mesh, const DeviceField& field, Span<Vec3> atPoints)
    : contacts_(mesh.WallsAndSeams().Read()) {
  std::tie(normals_, projectors_) = ImposeWallValues(mesh, FetchWallValues(mesh, field).Read(), atPoints);
  isBeside_ = MarkCellsBeside(mesh.View(), projectors_.Read());
}

} // namespace gyre::GYRE_BACKEND
