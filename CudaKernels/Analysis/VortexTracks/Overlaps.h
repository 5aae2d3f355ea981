#pragma once

#include "Core/Math/Rigid.h"

#include <vector>

/// Which vortices of two times may be the same. There are few, so this runs on the host.
namespace gyre {

/// A point of a core.
struct VortexPoint {
  on_cpu::Vec3 position;
  /// With which the core moves here.
  on_cpu::Vec3 velocity;
  /// The unit direction of the vorticity.
  on_cpu::Vec3 axis;
  double radius;
  /// The length of the core that it stands for; 0 in 2D.
  double length;
};

/// What every rank knows of a vortex.
struct VortexSummary {
  /// The number of its core at its time. Wide, so that there is no padding.
  std::int64_t core;
  double time;
  /// Means along the core.
  on_cpu::Vec3 position;
  double circulation;
  double radius;
};

/// One vortex at one time.
struct Vortex : VortexSummary {
  /// Only the rank that holds the core has them.
  std::vector<VortexPoint> points;
};

/// An earlier vortex and a later one that turn the same way, and whose cores overlap once they have been
/// moved to the time between them.
struct Overlap {
  std::size_t earlier;
  std::size_t later;
  /// The share of each core's length that lies in the other.
  double shareOfEarlier;
  double shareOfLater;
  /// 1 for two that coincide, and less the more they differ in place, length or circulation.
  double likeness;
};

/// `periods` lead to the periodic images of the mesh. The best overlap comes first. All ranks list the same
/// vortices, and get all overlaps. Collective.
std::vector<Overlap> FindOverlaps(const std::vector<const Vortex*>& earlier, const std::vector<Vortex>& later,
                                  const std::vector<on_cpu::Rigid>& periods);

} // namespace gyre
