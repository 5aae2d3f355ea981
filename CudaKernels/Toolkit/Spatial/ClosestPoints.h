#pragma once

#include "Core/Math/Triangle.h"

#include <vector>

namespace gyre::on_cpu {

struct ClosestPoint {
  Vec3 place{};
  /// Infinite without triangles, and from a point that is not finite.
  double squaredDistance = kInfinity;
};

/// For each point, the closest place on any of the triangles. It runs on the host's threads.
std::vector<ClosestPoint> FindClosestPoints(const std::vector<Triangle>& triangles,
                                            const std::vector<Vec3>& points);

/// The same among all ranks' triangles, for this rank's points. Collective.
std::vector<ClosestPoint> FindClosestOnAllRanks(const std::vector<Triangle>& triangles,
                                                const std::vector<Vec3>& points);

} // namespace gyre::on_cpu
