#include "Analysis/VortexTracks/Overlaps.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Core/Math/Box.h"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

// The prediction and correction of Reinders, Post and Spoelder (2001), with the fluid's own velocity as the
// predictor.

namespace gyre {
namespace {

using namespace on_cpu;

/// A vortex on a curved or accelerating path misses its prediction by up to this share of its move.
constexpr double kShareOfMove = 0.15;

constexpr std::size_t kPointsInStretch = 16;

/// Successive points of a core, with a sphere around their segments and the greatest of their radii.
struct Stretch {
  std::size_t first;
  std::size_t last;
  Vec3 centre;
  double extent;
  double radius;
};

/// A core, moved for some time with the fluid, as overlapping spheres.
struct MovedCore {
  std::vector<VortexPoint> points;
  std::vector<Stretch> stretches;
  Box bounds{{kInfinity, kInfinity, kInfinity}, {-kInfinity, -kInfinity, -kInfinity}};

  MovedCore(std::vector<VortexPoint> unmoved, double time, const Rigid& period) : points(std::move(unmoved)) {
    for (VortexPoint& point : points) {
      point.position = period(point.position + point.velocity * time);
      point.axis = period.linear * point.axis;
      point.radius += kShareOfMove * Norm(point.velocity * time);
      bounds += Box::Around(point.position, point.radius + point.length);
    }
    for (std::size_t first = 0; first < points.size(); first += kPointsInStretch) {
      const std::size_t last = std::min(first + kPointsInStretch, points.size());
      Stretch stretch{first, last, points[(first + last) / 2].position, 0, 0};
      for (std::size_t k = first; k < last; ++k) {
        stretch.extent =
            Max(stretch.extent, Norm(points[k].position - stretch.centre) + points[k].length / 2);
        stretch.radius = Max(stretch.radius, points[k].radius);
      }
      stretches.push_back(stretch);
    }
  }
};

/// 1 on the other point's segment, and at most 0 where their tubes are apart or turn opposite ways.
double NearnessOf(const VortexPoint& point, const VortexPoint& other) {
  const Vec3 apart = point.position - other.position;
  const double reach = point.radius + other.radius;
  if (!(SquaredNorm(apart) < (reach + other.length) * (reach + other.length) &&
        Dot(point.axis, other.axis) > 0)) {
    return 0;
  }
  const double along = std::clamp(Dot(apart, other.axis), -other.length / 2, other.length / 2);
  return 1 - Norm(apart - other.axis * along) / reach;
}

/// The greatest nearness to any point of a core, by branch and bound. The search starts at the stretch
/// `best`, and leaves there the one that has won.
double NearnessOf(const VortexPoint& point, const MovedCore& core, std::size_t& best) {
  double nearness = 0;
  const std::size_t count = core.stretches.size();
  for (std::size_t i = best, left = count; left > 0; --left, i = i + 1 < count ? i + 1 : 0) {
    const Stretch& stretch = core.stretches[i];
    const double limit = stretch.extent + (1 - nearness) * (point.radius + stretch.radius);
    if (SquaredNorm(point.position - stretch.centre) >= limit * limit) {
      continue;
    }
    for (std::size_t k = stretch.first; k < stretch.last; ++k) {
      if (const double own = NearnessOf(point, core.points[k]); own > nearness) {
        nearness = own;
        best = i;
      }
    }
  }
  return nearness;
}

/// Of the length of one core: the share that lies in the other, and the mean of how near it is, from 0 to 1.
Vec<2> MeasureInside(const MovedCore& core, const MovedCore& other) {
  Vec3 sums{};
  std::size_t best = 0;
  for (const VortexPoint& point : core.points) {
    const bool mayTouch = other.bounds.Overlaps(Box::Around(point.position, point.radius));
    const double nearness = mayTouch ? NearnessOf(point, other, best) : 0;
    sums += Vec3{nearness > 0 ? 1.0 : 0.0, nearness, 1} * (point.length > 0 ? point.length : 1);
  }
  return Vec<2>{sums[0], sums[1]} / sums[2];
}

/// The ratio of the lesser to the greater.
double RatioOf(double a, double b) {
  return a == b ? 1 : std::min(std::fabs(a), std::fabs(b)) / std::max(std::fabs(a), std::fabs(b));
}

/// The later cores by their least coordinate along one axis, so that each earlier one meets few of them.
struct SortedCores {
  /// Those of other ranks have only their bounds.
  std::vector<MovedCore> cores;
  std::vector<int> ranks;
  std::vector<std::size_t> order;
  int axis = 0;
  double widest = 0;

  /// Collective.
  SortedCores(const std::vector<Vortex>& vortices, double time)
      : ranks(vortices.size()), order(vortices.size()) {
    struct Bounded {
      std::size_t core;
      Box bounds;
    };
    std::vector<Bounded> own;
    for (const Vortex& vortex : vortices) {
      if (const MovedCore& core = cores.emplace_back(vortex.points, time, Rigid()); !core.points.empty()) {
        own.push_back({cores.size() - 1, core.bounds});
      }
    }
    const std::vector<std::vector<Bounded>> ofRanks = Ranks().AllGatherLists(own);
    Box all;
    Vec3 widths{};
    for (int rank = 0; rank < Ranks().Size(); ++rank) {
      for (const auto& [core, bounds] : ofRanks[rank]) {
        cores[core].bounds = bounds;
        ranks[core] = rank;
        all += bounds;
        for (int k = 0; k < 3; ++k) {
          widths[k] = Max(widths[k], bounds.high[k] - bounds.low[k]);
        }
      }
    }
    const Vec3 room = all.high - all.low - widths;
    axis = static_cast<int>(std::max_element(room.items, room.items + 3) - room.items);
    widest = widths[axis];
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return LowOf(a) < LowOf(b); });
  }

  double LowOf(std::size_t i) const { return cores[i].bounds.low[axis]; }

  template <class Visit>
  void ForEachOverlap(const Box& box, const Visit& visit) const {
    auto next = std::partition_point(order.begin(), order.end(),
                                     [&](std::size_t i) { return LowOf(i) + widest < box.low[axis]; });
    for (; next != order.end() && LowOf(*next) <= box.high[axis]; ++next) {
      if (cores[*next].bounds.Overlaps(box)) {
        visit(*next);
      }
    }
  }
};

/// Sends each earlier core to the other ranks whose later cores its bounds meet. Returns the points that have
/// come here, for each earlier core. Collective.
std::vector<std::vector<VortexPoint>> LendCores(const std::vector<const Vortex*>& earlier, double time,
                                                const std::vector<Rigid>& images, const SortedCores& later) {
  struct Lent {
    std::size_t core;
    VortexPoint point;
  };
  std::vector<std::vector<Lent>> outgoing(Ranks().Size());
  for (std::size_t a = 0; a < earlier.size() && Ranks().Size() > 1; ++a) {
    const Vortex& vortex = *earlier[a];
    if (vortex.points.empty()) {
      continue;
    }
    std::set<int> ranks;
    for (const Rigid& image : images) {
      later.ForEachOverlap(MovedCore(vortex.points, time - vortex.time, image).bounds,
                           [&](std::size_t b) { ranks.insert(later.ranks[b]); });
    }
    ranks.erase(Ranks().Rank());
    for (const int rank : ranks) {
      for (const VortexPoint& point : vortex.points) {
        outgoing[rank].push_back({a, point});
      }
    }
  }
  std::vector<std::vector<VortexPoint>> points(earlier.size());
  for (const std::vector<Lent>& ofRank : Ranks().Exchange(std::move(outgoing))) {
    for (const Lent& lent : ofRank) {
      points[lent.core].push_back(lent.point);
    }
  }
  return points;
}

} // namespace

std::vector<Overlap> FindOverlaps(const std::vector<const Vortex*>& earlier, const std::vector<Vortex>& later,
                                  const std::vector<Rigid>& periods) {
  if (earlier.empty() || later.empty()) {
    return {};
  }
  double latest = earlier[0]->time;
  for (const Vortex* vortex : earlier) {
    latest = std::max(latest, vortex->time);
  }
  const double middle = (latest + later[0].time) / 2;
  const SortedCores sorted(later, middle - later[0].time);
  std::vector<Rigid> images{Rigid()};
  images.insert(images.end(), periods.begin(), periods.end());

  const std::vector<std::vector<VortexPoint>> lent = LendCores(earlier, middle, images, sorted);
  std::vector<std::vector<Overlap>> ofEarlier(earlier.size());
  RunChunks(earlier.size(), 1 + earlier.size() / 256, [&](std::size_t first, std::size_t last) {
    for (std::size_t a = first; a < last; ++a) {
      const std::vector<VortexPoint>& points = lent[a].empty() ? earlier[a]->points : lent[a];
      if (points.empty()) {
        continue;
      }
      for (const Rigid& image : images) {
        const MovedCore moved(points, middle - earlier[a]->time, image);
        sorted.ForEachOverlap(moved.bounds, [&](std::size_t b) {
          if (sorted.cores[b].points.empty()) {
            return;
          }
          if (const Vec<2> forward = MeasureInside(moved, sorted.cores[b]); forward[0] > 0) {
            const Vec<2> back = MeasureInside(sorted.cores[b], moved);
            ofEarlier[a].push_back(
                {a, b, forward[0], back[0],
                 forward[1] * back[1] * (1 + RatioOf(earlier[a]->circulation, later[b].circulation)) / 2});
          }
        });
      }
    }
  });
  std::vector<Overlap> all = Joined(Ranks().AllGatherLists(Joined(ofEarlier)));
  // Mirror images tie but for round-off. Neither that nor the ranks may choose between them.
  std::stable_sort(all.begin(), all.end(), [](const Overlap& a, const Overlap& b) {
    return std::tie(a.earlier, a.later) < std::tie(b.earlier, b.later);
  });
  std::stable_sort(all.begin(), all.end(), [](const Overlap& a, const Overlap& b) {
    return std::round(a.likeness * 1e5) > std::round(b.likeness * 1e5);
  });
  return all;
}

} // namespace gyre
