#include "Toolkit/Shapes/Shells.h"

#include "Toolkit/Shapes/Holes.h"
#include "Toolkit/Shapes/Weld.h"
#include "Toolkit/Spatial/HostBvh.h"

namespace gyre::on_cpu {
namespace {

/// A shell's orientation is taken as intended if this share of its area agrees.
constexpr double kClearMajority = 2.0 / 3;

/// The sets of triangles that are connected across manifold edges, which have exactly two triangles.
struct ManifoldPatches {
  Index count = 0;
  std::vector<Index> ofTriangles;
  /// Whether each triangle is oriented against most of its patch's area.
  std::vector<bool> isFlipped;
};

/// A flood fill, which orients all but a seam of a non-orientable patch. Real STL files have such patches,
/// and the double cover of Orient.cxx would leave them as they came.
ManifoldPatches FindPatches(const WeldedSurface& surface) {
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
  ManifoldPatches patches{0, std::vector<Index>(count, kNone), std::vector<bool>(count)};
  std::vector<Index> members;
  for (Index seed = 0; seed < static_cast<Index>(count); ++seed) {
    if (patches.ofTriangles[seed] != kNone) {
      continue;
    }
    members = {seed};
    patches.ofTriangles[seed] = patches.count;
    double vote = 0;
    for (std::size_t next = 0; next < members.size(); ++next) {
      StopIfAbandoned(next);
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

/// A patch that occurs twice, and meets others along an edge, belongs to two solids. If its copies face the
/// same way, each solid keeps one. Otherwise it is the wall between them, and is removed.
void ResolveSharedWalls(WeldedSurface& surface) {
  // The whole surface may occur several times.
  Index minRepeats = kMaxIndex;
  Index maxRepeats = 0;
  for (std::size_t t = 0; t < surface.repeats.size(); ++t) {
    minRepeats = surface.netRepeats[t] == 0 ? minRepeats : std::min(minRepeats, surface.repeats[t]);
    maxRepeats = std::max(maxRepeats, surface.repeats[t]);
  }
  if (minRepeats == kMaxIndex || maxRepeats == 1) {
    return;
  }
  const ManifoldPatches patches = FindPatches(surface);
  std::vector<bool> meetsOthers(patches.count);
  std::vector<bool> isOwn(patches.count);
  std::vector<bool> facesBothWays(patches.count);
  surface.ForEachEdge([&](Span<const HalfEdge> uses) {
    for (const HalfEdge& use : uses) {
      const Index patch = patches.ofTriangles[use.side / 3];
      meetsOthers[patch] = meetsOthers[patch] || uses.Size() > 2;
      isOwn[patch] = isOwn[patch] || (surface.netRepeats[use.side / 3] != 0 &&
                                      surface.repeats[use.side / 3] != 2 * minRepeats);
      facesBothWays[patch] = facesBothWays[patch] || surface.netRepeats[use.side / 3] != 2 * minRepeats;
    }
  });
  for (std::size_t t = 0; t < patches.ofTriangles.size(); ++t) {
    const Index patch = patches.ofTriangles[t];
    if (meetsOthers[patch] && !isOwn[patch] && facesBothWays[patch]) {
      surface.repeats[t] = 0;
    } else if (meetsOthers[patch] && !isOwn[patch]) {
      surface.triangles.push_back(surface.triangles[t]);
    }
  }
  surface.repeats.resize(surface.triangles.size(), 1);
  surface.netRepeats.resize(surface.triangles.size(), 1);
  surface.Rebuild();
}

std::vector<OpenEdge> FindOpenEdges(const WeldedSurface& surface, const ManifoldPatches& patches) {
  std::vector<OpenEdge> openEdges;
  std::vector<int> net(patches.count);
  surface.ForEachEdge([&](Span<const HalfEdge> uses) {
    for (const HalfEdge& use : uses) {
      net[patches.ofTriangles[use.side / 3]] += use.ascends != patches.isFlipped[use.side / 3] ? 1 : -1;
    }
    for (const HalfEdge& use : uses) {
      const Index patch = patches.ofTriangles[use.side / 3];
      if (const int count = std::exchange(net[patch], 0); count != 0) {
        openEdges.insert(openEdges.end(), std::abs(count),
                         count > 0 ? OpenEdge{use.Low(), use.High(), patch}
                                   : OpenEdge{use.High(), use.Low(), patch});
      }
    }
  });
  return openEdges;
}

struct Shell {
  std::vector<Triangle> triangles;
  /// The BVH, which is only built when another shell may lie inside this one.
  std::vector<BvhNode> tree;
  Box box;
  /// Six times the signed volume.
  double volume = 0;
  bool isFlat = true;
  double area = 0;
  double unflippedArea = 0;
  /// 1 for a solid, and -1 for a cavity.
  int sense = 1;

  bool HasClearWinding() const { return unflippedArea >= kClearMajority * area; }
};

void Measure(Shell& shell) {
  for (const Triangle& triangle : shell.triangles) {
    const Vec3 normal = NormalOf(triangle);
    const Vec3 offset = triangle[0] - shell.triangles[0][0];
    shell.box += BoxAround(triangle);
    shell.volume += Dot(normal, offset);
    shell.isFlat = shell.isFlat && std::fabs(Dot(normal, offset)) <= 1e-12 * Norm(normal) * Norm(offset);
  }
}

/// An inner shell may touch the outer one's wall, so its corners are tested a little way in.
bool LiesIn(const Shell& inner, Shell& outer) {
  constexpr double kInset = 1e-6;
  if (outer.tree.empty()) {
    outer.tree = BuildBvhOfTriangles(outer.triangles);
  }
  const Vec3 middle = (inner.box.low + inner.box.high) * 0.5;
  return std::all_of(inner.triangles.begin(), inner.triangles.end(), [&](const Triangle& triangle) {
    StopIfAbandoned();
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
  const std::vector<BvhNode> tree = BuildBvhOfBoxes(boxes);
  for (Index i = 1; i < static_cast<Index>(shells.size()); ++i) {
    Shell& shell = shells[i];
    Index parent = kNone;
    const auto holds = [&](const BvhNode& node) {
      return node.box.Overlaps(Box::Around(shell.box.low)) && node.box.Overlaps(Box::Around(shell.box.high));
    };
    FindInBvh(AsSpan(tree), 0, holds, [&](Index other) {
      parent = other < i && other > parent && LiesIn(shell, shells[other]) ? other : parent;
      return false;
    });
    if (parent != kNone) {
      const Shell& outer = shells[parent];
      const bool isWoundAlike =
          shell.HasClearWinding() && outer.HasClearWinding() && (shell.volume > 0) == (outer.volume > 0);
      shell.sense = isWoundAlike ? outer.sense : -outer.sense;
    }
  }
}

} // namespace

ClosedSurface CloseSurface(const PolygonSoup& soup) {
  WeldedSurface surface = Weld(soup);
  ResolveSharedWalls(surface);
  const ManifoldPatches patches = FindPatches(surface);
  const Caps caps = CapHoles(surface.points, FindOpenEdges(surface, patches), patches.count);
  const std::vector<Index>& shellOfPatch = caps.shellOfPatch;
  std::vector<Shell> shells(patches.count);
  std::vector<std::size_t> sizes(patches.count);
  for (const Index patch : patches.ofTriangles) {
    ++sizes[shellOfPatch[patch]];
  }
  for (Index i = 0; i < patches.count; ++i) {
    shells[i].triangles.reserve(sizes[i]);
  }
  for (std::size_t t = 0; t < surface.triangles.size(); ++t) {
    StopIfAbandoned(t);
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
  for (std::size_t t = 0; t < caps.triangles.size(); ++t) {
    shells[shellOfPatch[caps.patches[t]]].triangles.push_back(surface.CornersOf(caps.triangles[t]));
  }

  std::for_each(shells.begin(), shells.end(), Measure);
  const auto isEmpty = [](const Shell& shell) { return shell.isFlat; };
  shells.erase(std::remove_if(shells.begin(), shells.end(), isEmpty), shells.end());
  std::stable_sort(shells.begin(), shells.end(),
                   [](const Shell& a, const Shell& b) { return std::fabs(a.volume) > std::fabs(b.volume); });
  FindCavities(shells);

  ClosedSurface closed;
  // A non-orientable surface has open edges where its orientation reverses, but no hole, so they are not
  // counted.
  surface.ForEachEdge([&](Span<const HalfEdge> uses) { closed.openEdges += uses.Count() % 2; });
  closed.triangles.reserve(surface.triangles.size());
  for (const Shell& shell : shells) {
    const bool turns = (shell.volume > 0) != (shell.sense > 0);
    for (const Triangle& triangle : shell.triangles) {
      StopIfAbandoned(closed.triangles.size());
      closed.triangles.push_back(turns ? Triangle{{triangle[0], triangle[2], triangle[1]}} : triangle);
    }
  }
  return closed;
}

} // namespace gyre::on_cpu
