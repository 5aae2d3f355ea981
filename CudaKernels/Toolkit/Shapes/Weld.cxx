#include "Toolkit/Shapes/Weld.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Math/Hash.h"
#include "Toolkit/Spatial/HostBvh.h"

#include <atomic>
#include <numeric>

namespace gyre::on_cpu {
namespace {

/// A crack is closed where it is narrower than this share of the open edges beside it.
constexpr double kMaxCrackWidth = 0.02;

/// For each triple, the first that equals it. A hash table with open addressing is several times faster here
/// than a sort or a map.
template <class T>
std::vector<Index> FindFirstDuplicates(Span<const std::array<T, 3>> triples) {
  std::size_t slots = 1;
  while (slots < 2 * triples.Size()) {
    slots *= 2;
  }
  // Until its turn comes, an entry holds its triple's first slot.
  std::vector<Index> firsts(triples.Size());
  ForEachOnHost(triples.Size(), [&](std::size_t i) {
    std::uint64_t hash = 0;
    for (const T value : triples[i]) {
      hash = Scramble(hash ^ std::hash<T>()(value));
    }
    firsts[i] = static_cast<Index>(hash & (slots - 1) & kMaxIndex);
  });
  std::vector<Index> table(slots, kNone);
  for (std::size_t i = 0; i < triples.Size(); ++i) {
    PollAtStep(i);
    std::size_t slot = firsts[i];
    while (table[slot] != kNone && triples[table[slot]] != triples[i]) {
      slot = (slot + 1) & (slots - 1);
    }
    firsts[i] = table[slot] = table[slot] == kNone ? static_cast<Index>(i) : table[slot];
  }
  return firsts;
}

/// Appends the points' mean, summed in sorted order so that a repeated polygon gets the same bits.
Index AddFanCentre(std::vector<Coordinates>& points, const Index* ids, Index size) {
  std::vector<Coordinates> corners(size);
  std::transform(ids, ids + size, corners.begin(), [&](Index id) { return points[id]; });
  std::sort(corners.begin(), corners.end());
  Coordinates centre = corners[0];
  for (int axis = 0; axis < 3; ++axis) {
    double sum = 0;
    for (const Coordinates& corner : corners) {
      sum += corner[axis] - corners[0][axis];
    }
    centre[axis] += sum / size;
  }
  points.push_back(centre);
  return CheckedIndex(static_cast<double>(points.size()), "surface points") - 1;
}

std::vector<TriangleIds> Triangulate(const std::vector<Index>& polygons, std::vector<Coordinates>& points) {
  std::vector<TriangleIds> triangles;
  triangles.reserve(polygons.size() / 4);
  for (std::size_t at = 0, polygon = 0; at < polygons.size(); at += 1 + polygons[at]) {
    PollAtStep(polygon++);
    const Index size = polygons[at];
    const Index* ids = polygons.data() + at + 1;
    if (size == 3) {
      triangles.push_back({ids[0], ids[1], ids[2]});
    } else if (size > 3) {
      const Index centre = AddFanCentre(points, ids, size);
      for (Index i = 0; i < size; ++i) {
        triangles.push_back({centre, ids[i], ids[(i + 1) % size]});
      }
    }
  }
  CheckedIndex(3.0 * static_cast<double>(triangles.size()), "surface edges");
  return triangles;
}

/// Whether a cyclic shift of the ids is ascending, which tells the two orientations of a triangle apart.
bool Ascends(const TriangleIds& ids) {
  return int{ids[0] < ids[1]} + int{ids[1] < ids[2]} + int{ids[2] < ids[0]} == 2;
}

/// Drops the triangles that collapse, and merges those on the same points into one.
void Renumber(WeldedSurface& surface, const std::vector<Index>& newIds) {
  HostVector<TriangleIds> sorted(surface.triangles.size());
  ForEachOnHost(sorted.size(), [&](std::size_t t) {
    TriangleIds& ids = surface.triangles[t];
    sorted[t] = ids = {newIds[ids[0]], newIds[ids[1]], newIds[ids[2]]};
    std::sort(sorted[t].begin(), sorted[t].end());
  });
  const std::vector<Index> firsts = FindFirstDuplicates(AsSpan(sorted));
  for (std::size_t t = 0; t < sorted.size(); ++t) {
    PollAtStep(t);
    const Index repeats = std::exchange(surface.repeats[t], 0);
    const Index net = std::exchange(surface.netRepeats[t], 0);
    surface.netRepeats[firsts[t]] +=
        Ascends(surface.triangles[t]) == Ascends(surface.triangles[firsts[t]]) ? net : -net;
    surface.repeats[firsts[t]] += sorted[t][0] < sorted[t][1] && sorted[t][1] < sorted[t][2] ? repeats : 0;
  }
  surface.Rebuild();
}

void CloseCracks(WeldedSurface& surface) {
  std::vector<double> reach(surface.points.size(), kInfinity);
  surface.ForEachEdge([&](Span<const HalfEdge> uses) {
    if (uses.Size() == 1) {
      const double length = Norm(surface.points[uses[0].High()] - surface.points[uses[0].Low()]);
      for (const Index end : {uses[0].Low(), uses[0].High()}) {
        reach[end] = std::min(reach[end], kMaxCrackWidth * length);
      }
    }
  });
  std::vector<Index> boundary;
  std::vector<Box> boxes;
  for (std::size_t p = 0; p < reach.size(); ++p) {
    if (std::isfinite(reach[p])) {
      boundary.push_back(static_cast<Index>(p));
      boxes.push_back(Box::Around(surface.points[p], reach[p] / 2));
    }
  }

  std::vector<Index> newIds(reach.size());
  std::iota(newIds.begin(), newIds.end(), 0);
  const DisjointSets sets{{newIds.data(), newIds.size()}};
  bool hasCrack = false;
  ForEachOverlap(boxes, [&](Index i, Index j) {
    const Index p = boundary[i];
    const Index q = boundary[j];
    if (Norm(surface.points[p] - surface.points[q]) <= std::min(reach[p], reach[q])) {
      sets.Join(p, q);
      hasCrack = true;
    }
  });
  if (hasCrack) {
    for (const Index p : boundary) {
      newIds[p] = sets.Root(p);
    }
    Renumber(surface, newIds);
  }
}

void PairSides(WeldedSurface& surface) {
  const HostVector<HalfEdge>& all = surface.halfEdges;
  std::atomic<bool> isPaired{true};
  surface.twins.resize(all.size());
  ForEachOnHost(all.size(), [&](std::size_t i) {
    // An index below zero wraps around.
    const auto shares = [&](std::size_t other) { return other < all.size() && all[other].key == all[i].key; };
    const std::size_t first = shares(i - 1) ? i - 1 : i;
    const bool hasTwin = shares(first + 1) && !shares(first - 1) && !shares(first + 2);
    surface.twins[all[i].side] = hasTwin ? all[2 * first + 1 - i].side : kNone;
    if (!hasTwin) {
      isPaired = false;
    }
  });
  surface.isPaired = isPaired;
}

} // namespace

void WeldedSurface::Rebuild() {
  std::size_t kept = 0;
  for (std::size_t t = 0; t < triangles.size(); ++t) {
    PollAtStep(t);
    triangles[kept] = triangles[t];
    repeats[kept] = repeats[t];
    netRepeats[kept] = netRepeats[t];
    kept += repeats[t] > 0 ? 1 : 0;
  }
  triangles.resize(kept);
  repeats.resize(kept);
  netRepeats.resize(kept);

  const auto forEachHalfEdge = [&](const auto& visit) {
    for (std::size_t t = 0; t < kept; ++t) {
      PollAtStep(t);
      for (int k = 0; k < 3; ++k) {
        const std::uint64_t from = triangles[t][k];
        const std::uint64_t to = triangles[t][(k + 1) % 3];
        visit(HalfEdge{std::min(from, to) << 32 | std::max(from, to), static_cast<Index>(3 * t + k),
                       from < to});
      }
    }
  };
  // Counting by the lower point leaves only a few to sort at each.
  std::vector<Index> ends(points.size() + 1);
  forEachHalfEdge([&](const HalfEdge& halfEdge) { ++ends[halfEdge.Low() + 1]; });
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  halfEdges.resize(3 * kept);
  // One fan may reach all of the pages, whose faults would then keep an abort waiting.
  ForEachOnHost(halfEdges.size(), [&](std::size_t i) { halfEdges[i] = {}; });
  forEachHalfEdge([&](const HalfEdge& halfEdge) { halfEdges[ends[halfEdge.Low()]++] = halfEdge; });
  ForEachOnHost(points.size(), [&](std::size_t p) {
    std::sort(halfEdges.begin() + (p == 0 ? 0 : ends[p - 1]), halfEdges.begin() + ends[p],
              [](const HalfEdge& a, const HalfEdge& b) { return a.key < b.key; });
  });
  PairSides(*this);
}

WeldedSurface Weld(const PolygonSoup& soup) {
  WeldedSurface surface;
  std::vector<Coordinates> points = soup.points;
  surface.triangles = Triangulate(soup.polygons, points);
  surface.points.reserve(points.size());
  for (const Coordinates& point : points) {
    PollAtStep(surface.points.size());
    surface.points.push_back({point[0], point[1], point[2]});
  }
  surface.repeats.assign(surface.triangles.size(), 1);
  Run::PollIfAny();
  surface.netRepeats = surface.repeats;
  Renumber(surface, FindFirstDuplicates(AsSpan(points)));
  if (!surface.isPaired) {
    CloseCracks(surface);
  }
  return surface;
}

} // namespace gyre::on_cpu
