#include "VolumeFractions/Shells.h"

#include "Exec/DisjointSets.h"
#include "VolumeFractions/TreeBuilder.h"
#include "VolumeFractions/Weld.h"

#include <map>
#include <numeric>

namespace gyre::on_cpu {
namespace {

/// A shell's winding is taken as meant where this much of its area agrees.
constexpr double kClearMajority = 2.0 / 3;

/// Triangles that hang together across edges of two uses.
struct Patches {
  Index count = 0;
  std::vector<Index> ofTriangles;
  /// Against the larger part of its patch.
  std::vector<bool> isFlipped;
};

Patches FindPatches(const WeldedSurface& surface) {
  struct Across {
    Index triangle = kNone;
    bool disagrees = false;
  };
  std::vector<Across> across(surface.halfEdges.size());
  surface.ForEachEdge([&](Span<const HalfEdge> uses) {
    for (int k = 0; k < 2 && uses.Size() == 2; ++k) {
      across[uses[k].side] = {uses[1 - k].side / 3, uses[0].ascends == uses[1].ascends};
    }
  });
  const std::size_t count = surface.triangles.size();
  Patches patches{0, std::vector<Index>(count, kNone), std::vector<bool>(count)};
  std::vector<Index> members;
  for (Index seed = 0; seed < static_cast<Index>(count); ++seed) {
    if (patches.ofTriangles[seed] != kNone) {
      continue;
    }
    members = {seed};
    patches.ofTriangles[seed] = patches.count;
    double vote = 0;
    for (std::size_t next = 0; next < members.size(); ++next) {
      const Index t = members[next];
      vote += Norm(NormalOf(surface.CornersOf(surface.triangles[t]))) * (patches.isFlipped[t] ? -1 : 1);
      for (Index side = 3 * t; side < 3 * t + 3; ++side) {
        const auto [other, disagrees] = across[side];
        if (other != kNone && patches.ofTriangles[other] == kNone) {
          patches.ofTriangles[other] = patches.count;
          patches.isFlipped[other] = patches.isFlipped[t] != disagrees;
          members.push_back(other);
        }
      }
    }
    for (const Index t : members) {
      patches.isFlipped[t] = patches.isFlipped[t] != (vote < 0);
    }
    ++patches.count;
  }
  return patches;
}

/// A patch that came twice, and meets others along an edge, is the wall between two solids that touch.
void RemoveInnerWalls(WeldedSurface& surface) {
  const auto [fewest, most] = std::minmax_element(surface.repeats.begin(), surface.repeats.end());
  if (surface.repeats.empty() || *fewest == *most) {
    return;
  }
  const Patches patches = FindPatches(surface);
  std::vector<bool> meetsOthers(patches.count);
  std::vector<bool> isOuter(patches.count);
  surface.ForEachEdge([&, once = *fewest](Span<const HalfEdge> uses) {
    for (const HalfEdge& use : uses) {
      const Index patch = patches.ofTriangles[use.side / 3];
      meetsOthers[patch] = meetsOthers[patch] || uses.Size() > 2;
      isOuter[patch] = isOuter[patch] || surface.repeats[use.side / 3] != 2 * once;
    }
  });
  for (std::size_t t = 0; t < surface.repeats.size(); ++t) {
    const Index patch = patches.ofTriangles[t];
    surface.repeats[t] = meetsOthers[patch] && !isOuter[patch] ? 0 : surface.repeats[t];
  }
  surface.Rebuild();
}

struct RimEdge {
  Index from;
  Index to;
  Index part;
};

/// The edges that a part's triangles run along more often one way than the other.
std::vector<RimEdge> FindRims(const WeldedSurface& surface, const Patches& patches,
                              const std::vector<Index>& partOfPatch) {
  std::vector<RimEdge> rims;
  std::vector<int> net(partOfPatch.size());
  const auto partOf = [&](const HalfEdge& use) { return partOfPatch[patches.ofTriangles[use.side / 3]]; };
  const auto ascends = [&](const HalfEdge& use) { return use.ascends != patches.isFlipped[use.side / 3]; };
  surface.ForEachEdge([&](Span<const HalfEdge> uses) {
    if (uses.Size() == 2 && ascends(uses[0]) != ascends(uses[1])) {
      return;
    }
    for (const HalfEdge& use : uses) {
      net[partOf(use)] += ascends(use) ? 1 : -1;
    }
    for (const HalfEdge& use : uses) {
      const int count = std::exchange(net[partOf(use)], 0);
      rims.insert(rims.end(), std::abs(count),
                  count > 0 ? RimEdge{use.Low(), use.High(), partOf(use)}
                            : RimEdge{use.High(), use.Low(), partOf(use)});
    }
  });
  return rims;
}

std::vector<Index> Singletons(std::size_t count) {
  std::vector<Index> members(count);
  std::iota(members.begin(), members.end(), 0);
  return members;
}

/// Open patches whose rims meet are one shell. Returns each patch's shell, named by its first patch.
std::vector<Index> GroupPatches(const WeldedSurface& surface, const Patches& patches) {
  std::vector<Index> shells = Singletons(patches.count);
  const DisjointSets sets{{shells.data(), shells.size()}};
  std::map<Index, Index> patchAtPoint;
  for (const RimEdge& edge : FindRims(surface, patches, shells)) {
    sets.Join(edge.part, patchAtPoint.try_emplace(edge.from, edge.part).first->second);
  }
  for (Index patch = 0; patch < patches.count; ++patch) {
    shells[patch] = sets.Root(patch);
  }
  return shells;
}

struct Shell {
  std::vector<Triangle> triangles;
  /// Built when something may lie inside.
  std::vector<BoxNode> tree;
  Box box;
  /// Six times the signed volume.
  double volume = 0;
  bool isFlat = true;
  double area = 0;
  double unflippedArea = 0;
  /// 1 for a solid, and -1 for a cavity.
  int sense = 1;

  bool IsClear() const { return unflippedArea >= kClearMajority * area; }
};

/// Closes each hole with a cone from its rim to the rim's mean.
void CapHoles(const WeldedSurface& surface, const std::vector<RimEdge>& rims, std::vector<Shell>& shells) {
  std::vector<Index> holes = Singletons(rims.empty() ? 0 : surface.points.size());
  const DisjointSets sets{{holes.data(), holes.size()}};
  for (const RimEdge& edge : rims) {
    sets.Join(edge.from, edge.to);
  }
  std::map<Index, std::pair<Vec3, double>> sums;
  for (const RimEdge& edge : rims) {
    const Index hole = sets.Root(edge.from);
    sums[hole].first += surface.points[edge.from] - surface.points[hole];
    sums[hole].second += 1;
  }
  for (const RimEdge& edge : rims) {
    const Index hole = sets.Root(edge.from);
    const Vec3 apex = surface.points[hole] + sums[hole].first / sums[hole].second;
    shells[edge.part].triangles.push_back({{apex, surface.points[edge.to], surface.points[edge.from]}});
  }
}

void Measure(Shell& shell) {
  for (const Triangle& triangle : shell.triangles) {
    const Vec3 normal = NormalOf(triangle);
    const Vec3 offset = triangle[0] - shell.triangles[0][0];
    shell.box += BoxAround(triangle);
    shell.volume += Dot(normal, offset);
    shell.isFlat = shell.isFlat && std::fabs(Dot(normal, offset)) <= 1e-12 * Norm(normal) * Norm(offset);
  }
}

/// One that touches the other's wall from within still counts, so its corners are drawn in a little.
bool LiesIn(const Shell& inner, Shell& outer) {
  constexpr double kInset = 1e-6;
  if (outer.tree.empty()) {
    outer.tree = BuildTreeOfTriangles(outer.triangles);
  }
  const Vec3 middle = (inner.box.low + inner.box.high) * 0.5;
  return std::all_of(inner.triangles.begin(), inner.triangles.end(), [&](const Triangle& triangle) {
    return std::all_of(triangle.items, triangle.items + 3, [&](const Vec3& corner) {
      return WindingNumber(AsSpan(outer.tree), 0, AsSpan(outer.triangles),
                           corner + (middle - corner) * kInset) != 0;
    });
  });
}

/// The shells must be sorted from large to small.
void FindCavities(std::vector<Shell>& shells) {
  std::vector<Box> boxes(shells.size());
  std::transform(shells.begin(), shells.end(), boxes.begin(), [](const Shell& shell) { return shell.box; });
  const std::vector<BoxNode> tree = BuildTreeOfBoxes(boxes);
  for (Index i = 1; i < static_cast<Index>(shells.size()); ++i) {
    Shell& shell = shells[i];
    Index parent = kNone;
    const auto holds = [&](const BoxNode& node) {
      return node.box.Overlaps(Box::Around(shell.box.low)) && node.box.Overlaps(Box::Around(shell.box.high));
    };
    FindInTree(AsSpan(tree), 0, holds, [&](Index other) {
      parent = other < i && other > parent && LiesIn(shell, shells[other]) ? other : parent;
      return false;
    });
    if (parent != kNone) {
      const Shell& outer = shells[parent];
      const bool isWoundAlike =
          shell.IsClear() && outer.IsClear() && (shell.volume > 0) == (outer.volume > 0);
      shell.sense = isWoundAlike ? outer.sense : -outer.sense;
    }
  }
}

} // namespace

ClosedSurface CloseSurface(const PolygonSoup& soup) {
  WeldedSurface surface = Weld(soup);
  RemoveInnerWalls(surface);
  const Patches patches = FindPatches(surface);
  const std::vector<Index> shellOfPatch = GroupPatches(surface, patches);
  std::vector<Shell> shells(patches.count);
  std::vector<std::size_t> sizes(patches.count);
  for (const Index patch : patches.ofTriangles) {
    ++sizes[shellOfPatch[patch]];
  }
  for (Index i = 0; i < patches.count; ++i) {
    shells[i].triangles.reserve(sizes[i]);
  }
  for (std::size_t t = 0; t < surface.triangles.size(); ++t) {
    Shell& shell = shells[shellOfPatch[patches.ofTriangles[t]]];
    Triangle& triangle = shell.triangles.emplace_back(surface.CornersOf(surface.triangles[t]));
    const double area = Norm(NormalOf(triangle));
    shell.area += area;
    if (patches.isFlipped[t]) {
      std::swap(triangle[1], triangle[2]);
    } else {
      shell.unflippedArea += area;
    }
  }
  CapHoles(surface, FindRims(surface, patches, shellOfPatch), shells);

  std::for_each(shells.begin(), shells.end(), Measure);
  const auto isEmpty = [](const Shell& shell) { return shell.isFlat; };
  shells.erase(std::remove_if(shells.begin(), shells.end(), isEmpty), shells.end());
  std::stable_sort(shells.begin(), shells.end(),
                   [](const Shell& a, const Shell& b) { return std::fabs(a.volume) > std::fabs(b.volume); });
  FindCavities(shells);

  ClosedSurface closed;
  // A surface with one side has a rim where its winding turns, but no hole.
  surface.ForEachEdge([&](Span<const HalfEdge> uses) { closed.openEdges += uses.Count() % 2; });
  closed.triangles.reserve(surface.triangles.size());
  for (const Shell& shell : shells) {
    const bool turns = (shell.volume > 0) != (shell.sense > 0);
    for (const Triangle& triangle : shell.triangles) {
      closed.triangles.push_back(turns ? Triangle{{triangle[0], triangle[2], triangle[1]}} : triangle);
    }
  }
  return closed;
}

} // namespace gyre::on_cpu
