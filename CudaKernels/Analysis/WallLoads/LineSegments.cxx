#include "Analysis/WallLoads/LineSegments.h"

#include "Core/Exec/Run.h"
#include "Core/Math/Vec.h"

#include <numeric>
#include <tuple>

namespace gyre {
namespace {

using on_cpu::Vec3;

Vec3 VectorOf(const double (&values)[3]) {
  return {values[0], values[1], values[2]};
}

struct Polyline {
  std::vector<LineEnd> points;
  std::int64_t kind;
  double length = 0;
  double span = 0;
};

/// Segment i has the ports 2 i and 2 i + 1. Returns the port that each meets, or kNone.
std::vector<Index> PairPorts(const std::vector<LineSegment>& segments) {
  const auto keyOf = [&](Index port) {
    return std::pair(segments[port / 2].kind, segments[port / 2].ends[port % 2].edge);
  };
  std::vector<Index> ports(2 * segments.size());
  std::iota(ports.begin(), ports.end(), 0);
  std::stable_sort(ports.begin(), ports.end(), [&](Index a, Index b) { return keyOf(a) < keyOf(b); });
  std::vector<Index> links(ports.size(), kNone);
  for (std::size_t i = 1; i < ports.size(); ++i) {
    if (links[ports[i - 1]] == kNone && keyOf(ports[i - 1]) == keyOf(ports[i])) {
      links[ports[i - 1]] = ports[i];
      links[ports[i]] = ports[i - 1];
    }
  }
  return links;
}

Polyline Follow(const std::vector<LineSegment>& segments, const std::vector<Index>& links, Index start,
                std::vector<bool>& isTaken) {
  Polyline line{{segments[start / 2].ends[start % 2]}, segments[start / 2].kind};
  double withShear = 0;
  for (Index port = start; port != kNone && !isTaken[port / 2]; port = links[port ^ 1]) {
    isTaken[port / 2] = true;
    const LineEnd& next = segments[port / 2].ends[1 - port % 2];
    const Vec3 step = VectorOf(next.position) - VectorOf(line.points.back().position);
    line.length += Norm(step);
    line.span += segments[port / 2].span;
    withShear += Dot(step, VectorOf(next.shear) + VectorOf(line.points.back().shear));
    if (SquaredNorm(step) > 0) {
      line.points.push_back(next);
    }
  }
  if (withShear < 0) {
    std::reverse(line.points.begin(), line.points.end());
  }
  return line;
}

/// Sorts them into an order that does not depend on that of the faces.
SeparationLines Flatten(std::vector<Polyline> lines, bool areVertices) {
  const auto keyOf = [](const Polyline& line) {
    const auto& [x, y, z] = line.points[0].position;
    return std::tuple(-static_cast<float>(line.length), line.kind, static_cast<float>(x),
                      static_cast<float>(y), z);
  };
  std::sort(lines.begin(), lines.end(),
            [&](const Polyline& a, const Polyline& b) { return keyOf(a) < keyOf(b); });
  SeparationLines result;
  result.areVertices = areVertices;
  for (const Polyline& line : lines) {
    for (const LineEnd& point : line.points) {
      result.positions.insert(result.positions.end(), point.position, point.position + 3);
      result.shear.insert(result.shear.end(), point.shear, point.shear + 3);
    }
    result.offsets.push_back(static_cast<std::int32_t>(result.positions.size() / 3));
    result.kinds.push_back(static_cast<std::int32_t>(line.kind));
    result.lengths.push_back(line.length);
  }
  return result;
}

} // namespace

SeparationLines JoinSegments(const std::vector<LineSegment>& segments, double minimumLength) {
  const ProfiledStep step("join separation lines");
  const std::vector<Index> links = PairPorts(segments);
  std::vector<bool> isTaken(segments.size());
  std::vector<Polyline> lines;
  for (const bool takesLoops : {false, true}) {
    for (Index port = 0; port < static_cast<Index>(links.size()); ++port) {
      if (!isTaken[port / 2] && (takesLoops || links[port] == kNone)) {
        if (Polyline line = Follow(segments, links, port, isTaken);
            line.span >= minimumLength && line.length > 0) {
          lines.push_back(std::move(line));
        }
      }
    }
  }
  return Flatten(std::move(lines), false);
}

SeparationLines ListMidpoints(const std::vector<LineSegment>& segments) {
  std::vector<Polyline> vertices;
  for (const auto& [ends, span, kind] : segments) {
    LineEnd middle = ends[0];
    for (int k = 0; k < 3; ++k) {
      middle.position[k] += (ends[1].position[k] - ends[0].position[k]) / 2;
      middle.shear[k] += (ends[1].shear[k] - ends[0].shear[k]) / 2;
    }
    vertices.push_back({{middle}, kind});
  }
  return Flatten(std::move(vertices), true);
}

} // namespace gyre
