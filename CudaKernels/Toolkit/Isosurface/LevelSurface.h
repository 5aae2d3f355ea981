#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Toolkit/Isosurface/WeldedLoops.h"

namespace gyre::GYRE_BACKEND {

/// How far rounding may have moved a node's value off a level: by shares of the level and of the node's
/// coordinates. Within that it lies on the level, and gives no slivers.
struct LevelRounding {
  double ofLevel = 0;
  Vec3 ofPosition{};
};

/// The level sets of a function at the mesh's points. Each rank has those of its own cells. All of it is
/// collective.
class LevelSurface {
public:
  /// Points whose value is not finite are left out. The options must outlive the surface.
  LevelSurface(DeviceMesh& mesh, Buffer<double> values, std::vector<double> levels,
               const LevelRounding& rounding, const CutOptions& options);

  /// The geometry, and what the options carry.
  CutSurface Deliver() const;
  /// Interpolates rows of `width` values at the mesh's points.
  HostArray Sample(const double* values, int width, ScalarType type) const;
  /// The level of each point.
  HostArray SampleLevels(ScalarType type) const;

private:
  DeviceMesh& mesh_;
  const CutOptions& options_;
  const ConformingMesh& conforming_;
  int dimension_;
  Buffer<double> levels_;
  Loops loops_;
  WeldedLoops welded_;
};

/// valueOf(p) at the points of the mesh proper, and NaN at those of boundary, ghost and blanked cells.
template <class ValueOf>
Buffer<double> TabulateOnMesh(const char* label, const DeviceMesh& deviceMesh, const ValueOf& valueOf) {
  // Only a mesh with such cells needs its links.
  const bool hasOthers = !deviceMesh.UnlinkedView().roles.Empty();
  const MeshView mesh = hasOthers ? deviceMesh.View() : deviceMesh.UnlinkedView();
  return Tabulate<double>(
      label, mesh.pointCount, GYRE_LAMBDA(Index p) {
        return hasOthers && mesh.FirstCellAround(p) == kNone ? kNotANumber : valueOf(p);
      });
}

struct ValueRange {
  double low = kInfinity;
  double high = -kInfinity;

  GYRE_HOST_FN ValueRange& operator+=(const ValueRange& other) {
    return *this = {Min(low, other.low), Max(high, other.high)};
  }
};

/// Of the finite values on all ranks.
ValueRange RangeOf(Span<const double> values);

} // namespace gyre::GYRE_BACKEND
