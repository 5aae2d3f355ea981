#pragma once

#include "Core/Math/Mat.h"
#include "Mesh/Cells/Geometry.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Fields/DeviceField.h"

/// Impermeable walls for particle tracing. Interpolation makes the wall-normal velocity fall linearly with
/// the distance from a no-slip wall, so that a line would reach it. In a real flow it falls with the square
/// of the distance, which is what this correction restores.
namespace gyre::GYRE_BACKEND {

struct WallsView {
  /// At a point on a no-slip wall, the projection onto the normals of the walls that meet there.
  ListsView<Mat3> projectors;
  /// 1 for each cell that has a point on a no-slip wall. Empty where the mesh has no such wall.
  Span<const std::uint8_t> isBeside;
  ContactsView contacts;
  /// For each contact, the outward normal if nothing flows through it, and otherwise zero.
  Span<const Vec3> normals;

  GYRE_FN bool Touch(Index c) const { return !isBeside.Empty() && isBeside[c] != 0; }

  /// Damps the wall-normal part of the motion in a cell that touches a wall. forEachWeight(visit) gives the
  /// interpolation weights at the particle.
  template <class ForEachWeight>
  GYRE_FN Vec3 Deflect(const MeshView& mesh, Index c, Vec3 motion, const ForEachWeight& forEachWeight) const {
    Vec3 towards{};
    forEachWeight([&](Index p, double weight) {
      for (const Mat3& projector : projectors[p]) {
        towards += projector * motion * weight;
      }
    });
    motion -= towards;
    // The normals at the points differ from those of a curved wall's facets, so the motion towards each facet
    // is damped as well.
    for (const Index contact : contacts.all.Empty() ? Span<const Index>() : contacts.ofCell[c]) {
      const double approach = Dot(motion, normals[contact]);
      if (approach > 0) {
        const Face face = FaceOf(mesh.CellAt(c), contacts.all[contact].face);
        double nearness = 0;
        forEachWeight([&](Index p, double weight) {
          for (int k = 0; k < face.size; ++k) {
            nearness += face[k] == p ? weight : 0;
          }
        });
        motion -= normals[contact] *
                  (approach * Max(0.0, Min(nearness, 1.0) - kDampingStart) / (kDampingEnd - kDampingStart));
      }
    }
    return motion;
  }

private:
  /// Where the damping towards a facet begins and where it is complete, as fractions of the way through the
  /// cell.
  static constexpr double kDampingStart = 0.8;
  static constexpr double kDampingEnd = 0.95;
};

/// The velocity on the boundary at each contact, or NaN where it is unknown. With `isRelative` it is relative
/// to the rotating frame of the contact's cell. Collective.
Buffer<Vec3> ReadWallVelocities(const DeviceMesh& mesh, const DeviceField& field, bool isRelative);

/// The faces that a boundary block covers and through which nothing flows.
class Walls {
public:
  /// No walls.
  Walls() = default;

  /// Imposes the walls' conditions on the point velocities: zero on a no-slip wall, and tangential where the
  /// boundary velocity is, as on a lid or a slip wall. Collective.
  Walls(const DeviceMesh& mesh, Span<const Vec3> wallVelocities, Span<Vec3> atPoints);

  /// Collective.
  static bool MayExistIn(const DeviceMesh& mesh) { return Ranks().Any(mesh.FaceContacts().hasWalls); }

  WallsView Read() const { return {projectors_.Read(), isBeside_.Read(), contacts_, normals_.Read()}; }

private:
  Lists<Mat3> projectors_;
  Buffer<std::uint8_t> isBeside_;
  ContactsView contacts_;
  Buffer<Vec3> normals_;
};

} // namespace gyre::GYRE_BACKEND
