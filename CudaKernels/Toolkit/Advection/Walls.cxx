#include "Toolkit/Advection/Walls.h"

#include "Core/Math/SymmetricEigen.h"
#include "Mesh/Boundary/Coupling/ImageSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Walls that meet at less than about 35 degrees are one curved wall.
constexpr double kMinCrease = 0.1;
/// A normal velocity below this fraction of the speed counts as zero, since results are often written with
/// six digits.
constexpr double kMaxLeak = 1e-4;

GYRE_FN Vec3 NormalOf(const MeshView& mesh, const Contact& contact) {
  const Cell cell = mesh.CellAt(contact.cell);
  const Vec3 normal = Normalized(GeometryOfFace(mesh, cell, contact.face, FaceOf(cell, contact.face)).area);
  return cell.Dimension() == 3 ? normal * HandednessOf(mesh, cell) : normal;
}

/// The projector onto the span of some normals, from the sum of their outer products.
GYRE_FN Mat3 ProjectorOnto(const Mat3& spread) {
  const SymmetricEigen eigen = EigenOfSymmetric(spread);
  Mat3 projector{};
  for (int k = 0; k < 3; ++k) {
    if (eigen.values[k] > kMinCrease * eigen.values[0]) {
      projector += Outer(eigen.vectors[k], eigen.vectors[k]);
    }
  }
  return projector;
}

/// The projector onto the wall normals at each point. `normals` has an entry for each contact, which is zero
/// for those to leave out. Collective.
Lists<Mat3> ProjectorsAtPoints(const DeviceMesh& mesh, Span<const Vec3> normals) {
  const ContactsView contacts = mesh.FaceContacts().Read();
  const auto spreadAround = GYRE_LAMBDA(Index p) {
    Mat3 spread{};
    for (const Index contact : contacts.BoundariesAt(p)) {
      spread += Outer(normals[contact], normals[contact]);
    }
    return spread;
  };
  const auto sums = SumAroundPoints<Mat3>("wall normals on seams", mesh, spreadAround);
  const auto spreadAt = sums.Read();
  const auto project = GYRE_LAMBDA(Index p, Emit<Mat3> & emit) {
    const Mat3 spread = spreadAt(p);
    if (Trace(spread) > 0) {
      emit(ProjectorOnto(spread));
    }
  };
  return Expand<Mat3>("project onto wall normals", mesh.View().pointCount, project);
}

struct WallSample {
  Vec3 position;
  Vec3 velocity;
};

/// The velocity on the boundary cell that covers each contact, or NaN without one. For point data it is that
/// of the cell's fastest point. Collective.
Buffer<WallSample> FetchWallSamples(const DeviceMesh& deviceMesh, const DeviceField& field) {
  const MeshView mesh = deviceMesh.View();
  const FieldView<3> values = field.Components<3>();
  const Span<const std::uint8_t> carried = field.Carried();
  const bool isInCells = field.Where() == Location::Cells;
  const auto sampleOf = GYRE_LAMBDA(Index c) {
    const Cell cell = mesh.CellAt(c);
    Index row = isInCells ? c : cell[0];
    if (mesh.IsMesh(c) || (!carried.Empty() && carried[row] == 0)) {
      return WallSample{{}, {kNotANumber, kNotANumber, kNotANumber}};
    }
    for (int k = 1; !isInCells && k < cell.CornerCount(); ++k) {
      row = SquaredNorm(values[cell[k]]) > SquaredNorm(values[row]) ? cell[k] : row;
    }
    return WallSample{isInCells ? Vec3{} : mesh.Position(row), values[row]};
  };
  return deviceMesh.FaceContacts().across.Fetch<WallSample>("read wall values", sampleOf);
}

template <class Test>
Buffer<Vec3> NormalsWhere(const DeviceMesh& deviceMesh, const Test& test) {
  const MeshView mesh = deviceMesh.View();
  const Span<const Contact> contacts = deviceMesh.FaceContacts().all.Read();
  return Tabulate<Vec3>(
      "choose walls", contacts.Count(), GYRE_LAMBDA(Index i) {
        const Vec3 normal = contacts[i].IsClosed() ? NormalOf(mesh, contacts[i]) : Vec3{};
        return contacts[i].IsClosed() && test(i, normal) ? normal : Vec3{};
      });
}

/// Returns the normals of the walls through which nothing flows, and the projectors of the no-slip ones.
std::pair<Buffer<Vec3>, Lists<Mat3>> ImposeWallValues(const DeviceMesh& deviceMesh, Span<const Vec3> values,
                                                      Span<Vec3> atPoints) {
  const MeshView mesh = deviceMesh.View();
  const Span<const Contact> contacts = deviceMesh.FaceContacts().all.Read();
  const auto isNoSlip = GYRE_LAMBDA(Index i, const Vec3& /*normal*/) {
    const Face face = FaceOf(mesh.CellAt(contacts[i].cell), contacts[i].face);
    double speed = IsFinite(values[i]) ? MaxAbs(values[i]) : 0;
    for (int k = 0; !IsFinite(values[i]) && k < face.size; ++k) {
      speed += Norm(atPoints[face[k]]);
    }
    return speed == 0;
  };
  const auto slips = GYRE_LAMBDA(Index i, const Vec3& normal) {
    if (!IsFinite(values[i])) {
      const BoundaryKind kind = contacts[i].kind;
      return (kind == BoundaryKind::Wall || kind == BoundaryKind::Symmetry) && !isNoSlip(i, normal);
    }
    return std::fabs(Dot(values[i], normal)) < kMaxLeak * Norm(values[i]);
  };
  Buffer<Vec3> normalBuffer = NormalsWhere(deviceMesh, isNoSlip);
  const Buffer<Vec3> slipBuffer = NormalsWhere(deviceMesh, slips);
  Lists<Mat3> noSlipLists = ProjectorsAtPoints(deviceMesh, normalBuffer.Read());
  const Lists<Mat3> slipLists = ProjectorsAtPoints(deviceMesh, slipBuffer.Read());
  const ListsView<Mat3> noSlip = noSlipLists.Read();
  const ListsView<Mat3> slipping = slipLists.Read();
  ForEach(
      "impose wall values", atPoints.Count(), GYRE_LAMBDA(Index p) {
        if (!noSlip[p].Empty()) {
          atPoints[p] = {};
        } else if (!slipping[p].Empty()) {
          atPoints[p] -= slipping[p][0] * atPoints[p];
        }
      });
  const Span<Vec3> normals = normalBuffer.Write();
  const Span<const Vec3> slipNormals = slipBuffer.Read();
  ForEach(
      "join wall normals", normals.Count(), GYRE_LAMBDA(Index i) { normals[i] += slipNormals[i]; });
  return {std::move(normalBuffer), std::move(noSlipLists)};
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

Buffer<Vec3> ReadWallVelocities(const DeviceMesh& deviceMesh, const DeviceField& field, bool isRelative) {
  const MeshView mesh = deviceMesh.View();
  const Buffer<WallSample> sampleBuffer = FetchWallSamples(deviceMesh, field);
  const Span<const WallSample> samples = sampleBuffer.Read();
  const Span<const Contact> contacts = deviceMesh.FaceContacts().all.Read();
  const RotatingFramesView frames = deviceMesh.Frames().Read();
  const bool isInCells = field.Where() == Location::Cells;
  // The boundary conditions of cell data have been evaluated already.
  const Span<const BoundaryCondition> conditions =
      isInCells ? Span<const BoundaryCondition>() : field.Conditions();
  return Tabulate<Vec3>(
      "find wall velocities", contacts.Count(), GYRE_LAMBDA(Index i) {
        const Contact& contact = contacts[i];
        const BoundaryCondition condition = conditions.Empty() || contact.patch == kNone
                                                ? BoundaryCondition::Unknown
                                                : conditions[contact.patch];
        const bool isGiven =
            condition == BoundaryCondition::Unknown || condition == BoundaryCondition::Dirichlet;
        const Vec3 ofFrame = frames.Of(contact.cell)
                                 .VelocityAt(isGiven && !isInCells ? samples[i].position : contact.centroid);
        if (condition == BoundaryCondition::Slip) {
          // Any tangential velocity marks the face as a slip wall.
          return Perpendicular(NormalOf(mesh, contact));
        }
        const Vec3 velocity =
            isGiven ? samples[i].velocity
                    : (condition == BoundaryCondition::NoSlip ? ofFrame : ofFrame * kNotANumber);
        if (!isRelative) {
          return velocity;
        }
        return Norm(velocity - ofFrame) <= kMaxLeak * Norm(ofFrame) ? Vec3{} : velocity - ofFrame;
      });
}

Walls::Walls(const DeviceMesh& mesh, Span<const Vec3> wallVelocities, Span<Vec3> atPoints)
    : contacts_(mesh.FaceContacts().Read()) {
  std::tie(normals_, projectors_) = ImposeWallValues(mesh, wallVelocities, atPoints);
  isBeside_ = MarkCellsBeside(mesh.View(), projectors_.Read());
}

} // namespace gyre::GYRE_BACKEND
