#include "Streamlines/Walls.h"

#include "Math/SymmetricEigen.h"
#include "Mesh/Geometry.h"
#include "Mesh/PointSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Walls that meet at less than about 35 degrees are one curved wall.
constexpr double kLeastCrease = 0.1;
/// Results are often written with six digits.
constexpr double kMostLeak = 1e-4;

GYRE_FN Vec3 NormalOf(const MeshView& mesh, const Contact& contact) {
  const Cell cell = mesh.CellAt(contact.cell);
  return Normalized(GeometryOfFace(mesh, cell, contact.face, FaceOf(cell, contact.face)).area);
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

bool HasWalls(const DeviceMesh& mesh) {
  return Ranks().Any(!mesh.WallsAndSeams().wallsAtPoint.items.Empty());
}

} // namespace

NoSlipWalls FindNoSlipWalls(const DeviceMesh& deviceMesh, FieldView<3> atPoints) {
  if (!HasWalls(deviceMesh)) {
    return {};
  }
  const MeshView mesh = deviceMesh.View();
  const Span<const Contact> contacts = deviceMesh.WallsAndSeams().all.Read();
  const Buffer<Vec3> normals = Tabulate<Vec3>(
      "find no-slip walls", contacts.Count(), GYRE_LAMBDA(Index i) {
        const Face face = FaceOf(mesh.CellAt(contacts[i].cell), contacts[i].face);
        bool isStill = contacts[i].isWall;
        for (int k = 0; isStill && k < face.size; ++k) {
          isStill = MaxAbs(atPoints[face[k]]) == 0;
        }
        return isStill ? NormalOf(mesh, contacts[i]) : Vec3{};
      });
  NoSlipWalls walls{ProjectorsAtPoints(deviceMesh, normals.Read()), {}};
  const ListsView<Mat3> projectors = walls.projectors.Read();
  walls.isBeside = Tabulate<std::uint8_t>(
      "mark cells at walls", projectors.Empty() ? 0 : mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Cell cell = mesh.CellAt(c);
        bool isBeside = false;
        for (int k = 0; mesh.IsMesh(c) && k < cell.CornerCount(); ++k) {
          isBeside = isBeside || !projectors[cell[k]].Empty();
        }
        return isBeside;
      });
  return walls;
}

void SealSlipWalls(const DeviceMesh& deviceMesh, const DeviceField& inCells, Span<Vec3> atPoints) {
  if (!HasWalls(deviceMesh)) {
    return;
  }
  const MeshView mesh = deviceMesh.View();
  const FieldView<3> field = inCells.Components<3>();
  const Span<const std::uint8_t> carried = inCells.Carried();
  const auto valueOf = GYRE_LAMBDA(Index c) {
    return carried.Empty() || carried[c] != 0 ? field[c] : Vec3{};
  };
  Buffer<Vec3> normalBuffer = deviceMesh.WallsAndSeams().across.Fetch<Vec3>("read wall values", valueOf);
  const Span<Vec3> normals = normalBuffer.Write();
  const Span<const Contact> contacts = deviceMesh.WallsAndSeams().all.Read();
  ForEach(
      "find slip walls", contacts.Count(), GYRE_LAMBDA(Index i) {
        const Vec3 value = normals[i];
        const Vec3 normal = contacts[i].isWall ? NormalOf(mesh, contacts[i]) : Vec3{};
        normals[i] = std::fabs(Dot(value, normal)) < kMostLeak * Norm(value) ? normal : Vec3{};
      });
  const Lists<Mat3> projectorLists = ProjectorsAtPoints(deviceMesh, normalBuffer.Read());
  const ListsView<Mat3> projectors = projectorLists.Read();
  ForEach(
      "seal slip walls", atPoints.Count(), GYRE_LAMBDA(Index p) {
        for (const Mat3& projector : projectors[p]) {
          atPoints[p] -= projector * atPoints[p];
        }
      });
}

} // namespace gyre::GYRE_BACKEND
