#pragma once

#include "Core/Math/Mat.h"
#include "Mesh/Cells/Geometry.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Fields/DeviceField.h"

/// Interpolation makes the velocity towards a no-slip wall fall with the distance, so that a line would reach
/// it. In a real flow it falls with the square.
namespace gyre::GYRE_BACKEND {

struct WallsView {
  /// At a point on a no-slip wall, the projection onto the normals of the walls that meet there.
  ListsView<Mat3> projectors;
  /// 1 for a cell with such a point. Empty when there is none.
  Span<const std::uint8_t> isBeside;
  ContactsView contacts;
  /// For each contact, the outward normal if nothing flows through it, and otherwise zero.
  Span<const Vec3> normals;

  GYRE_FN bool Touch(Index c) const { return !isBeside.Empty() && isBeside[c] != 0; }

  /// Bends the motion in a cell that touches a wall. forEachWeight(visit) gives the weights where it is.
  template <class ForEachWeight>
  GYRE_FN Vec3 Deflect(const MeshView& mesh, Index c, Vec3 motion, const ForEachWeight& forEachWeight) const {
    Vec3 towards{};
    forEachWeight([&](Index p, double weight) {
      for (const Mat3& projector : projectors[p]) {
        towards += projector * motion * weight;
      }
    });
    motion -= towards;
    // The points' normals are not those of a curved wall's facets, which therefore fend lines off as well.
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
                  (approach * Max(0.0, Min(nearness, 1.0) - kFendsFrom) / (kHaltsAt - kFendsFrom));
      }
    }
    return motion;
  }

private:
  /// Shares of the way through the cell.
  static constexpr double kFendsFrom = 0.8;
  static constexpr double kHaltsAt = 0.95;
};

/// For each contact, the velocity on the boundary, with `isRelative` in its cell's frame. NaN where that is
/// not known. Collective.
Buffer<Vec3> ReadWallVelocities(const DeviceMesh& mesh, const DeviceField& field, bool isRelative);

/// The faces that a boundary block covers and through which nothing flows.
class Walls {
public:
  /// None.
  Walls() = default;

  /// Where the field on a boundary block is zero, or runs along the faces as on a lid or a slip wall,
  /// makes the velocity at the mesh's points do the same. Collective.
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
