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
  bool areOrientable = true;
};

HostVector<double> AreasOf(const WeldedSurface& surface) {
  HostVector<double> areas(surface.triangles.size());
  ForEachOnHost(areas.size(), [&](std::size_t t) {
    areas[t] = Norm(NormalOf(surface.CornersOf(surface.triangles[t]))) / 2;
  });
  return areas;
}

/// A flood fill, which orients all but a seam of a non-orientable patch. Real STL files have such patches,
/// and the double cover of Orient.cxx would leave them as they came.
ManifoldPatches FindPatches(const WeldedSurface& surface, const HostVector<double>& areas) {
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
      PollAtStep(next + 1);
      const Index t = members[next];
      vote += patches.isFlipped[t] ? -areas[t] : areas[t];
      for (int k = 0; k < 3; ++k) {
        const Index twin = surface.twins[3 * t + k];
        if (twin == kNone) {
          continue;
        }
        // Sides that start at the same point disagree.
        const Index other = twin / 3;
        const bool flips =
            patches.isFlipped[t] != (surface.triangles[t][k] == surface.triangles[other][twin % 3]);
        if (patches.ofTriangles[other] == kNone) {
          patches.ofTriangles[other] = patches.count;
          patches.isFlipped[other] = flips;
          members.push_back(other);
        } else if (patches.isFlipped[other] != flips) {
          patches.areOrientable = false;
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
  const ManifoldPatches patches = FindPatches(surface, AreasOf(surface));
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
  if (surface.isPaired && patches.areOrientable) {
    return openEdges;
  }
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
  std::vector<TriangleIds> triangles;
  /// It is only built when another shell may lie inside this one.
  TriangleBvh bvh;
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

void Measure(const WeldedSurface& surface, Shell& shell) {
  for (std::size_t t = 0; t < shell.triangles.size(); ++t) {
    PollAtStep(t + 1);
    const Triangle triangle = surface.CornersOf(shell.triangles[t]);
    const Vec3 normal = NormalOf(triangle);
    const Vec3 offset = triangle[0] - surface.points[shell.triangles[0][0]];
    shell.box += BoxAround(triangle);
    shell.volume += Dot(normal, offset);
    shell.isFlat = shell.isFlat && std::fabs(Dot(normal, offset)) <= 1e-12 * Norm(normal) * Norm(offset);
  }
}

HostVector<Triangle> CornersOfAll(const WeldedSurface& surface, const std::vector<TriangleIds>& ids) {
  HostVector<Triangle> triangles(ids.size());
  ForEachOnHost(ids.size(), [&](std::size_t t) { triangles[t] = surface.CornersOf(ids[t]); });
  return triangles;
}

/// An inner shell may touch the outer one's wall, so its corners are tested a little way in.
bool LiesIn(const WeldedSurface& surface, const Shell& inner, Shell& outer) {
  constexpr double kInset = 1e-6;
  if (outer.bvh.nodes.empty()) {
    outer.bvh = BuildBvhOfTriangles(AsSpan(CornersOfAll(surface, outer.triangles)));
  }
  const Vec3 middle = (inner.box.low + inner.box.high) * 0.5;
  return std::all_of(inner.triangles.begin(), inner.triangles.end(), [&](const TriangleIds& ids) {
    Run::PollIfAny();
    return std::all_of(ids.begin(), ids.end(), [&](Index p) {
      return outer.bvh.WindingAround(surface.points[p] + (middle - surface.points[p]) * kInset) != 0;
    });
  });
}

/// The shells must be sorted from large to small.
void FindCavities(const WeldedSurface& surface, std::vector<Shell>& shells) {
  std::vector<Box> boxes(shells.size());
  std::transform(shells.begin(), shells.end(), boxes.begin(), [](const Shell& shell) { return shell.box; });
  const HostVector<BvhNode> tree = BuildBvhOfBoxes(boxes);
  for (Index i = 1; i < static_cast<Index>(shells.size()); ++i) {
    Shell& shell = shells[i];
    Index parent = kNone;
    const auto holds = [&](const BvhNode& node) {
      return node.box.Overlaps(Box::Around(shell.box.low)) && node.box.Overlaps(Box::Around(shell.box.high));
    };
    FindInBvh(AsSpan(tree), 0, holds, [&](Index other) {
      parent = other < i && other > parent && LiesIn(surface, shell, shells[other]) ? other : parent;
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

/// Returns a shell for each patch, which is empty if the patch has joined another. Each is oriented
/// consistently, and has its holes filled.
std::vector<Shell> ListShells(const WeldedSurface& surface) {
  const HostVector<double> areas = AreasOf(surface);
  const ManifoldPatches patches = FindPatches(surface, areas);
  const Caps caps = CapHoles(surface.points, FindOpenEdges(surface, patches), patches.count);
  std::vector<Shell> shells(patches.count);
  for (std::size_t t = 0; t < surface.triangles.size(); ++t) {
    PollAtStep(t);
    Shell& shell = shells[caps.shellOfPatch[patches.ofTriangles[t]]];
    TriangleIds& ids = shell.triangles.emplace_back(surface.triangles[t]);
    shell.area += areas[t];
    if (patches.isFlipped[t]) {
      std::swap(ids[1], ids[2]);
    } else {
      shell.unflippedArea += areas[t];
    }
  }
  for (std::size_t t = 0; t < caps.triangles.size(); ++t) {
    shells[caps.shellOfPatch[caps.patches[t]]].triangles.push_back(caps.triangles[t]);
  }
  return shells;
}

} // namespace

ClosedSurface CloseSurface(const PolygonSoup& soup) {
  WeldedSurface surface = Weld(soup);
  ResolveSharedWalls(surface);
  std::vector<Shell> shells = ListShells(surface);
  ForEachOnHost(shells.size(), [&](std::size_t i) { Measure(surface, shells[i]); });
  const auto isEmpty = [](const Shell& shell) { return shell.isFlat; };
  shells.erase(std::remove_if(shells.begin(), shells.end(), isEmpty), shells.end());
  std::stable_sort(shells.begin(), shells.end(),
                   [](const Shell& a, const Shell& b) { return std::fabs(a.volume) > std::fabs(b.volume); });
  FindCavities(surface, shells);

  // The surface's own triangles are done with, and their memory is mapped already.
  std::vector<TriangleIds>& oriented = surface.triangles;
  oriented.clear();
  for (const Shell& shell : shells) {
    const bool turns = (shell.volume > 0) != (shell.sense > 0);
    for (const TriangleIds& ids : shell.triangles) {
      PollAtStep(oriented.size());
      oriented.push_back(turns ? TriangleIds{ids[0], ids[2], ids[1]} : ids);
    }
  }
  ClosedSurface closed{CornersOfAll(surface, oriented)};
  // A non-orientable surface has open edges where its orientation reverses, but no hole, so they are not
  // counted.
  if (!surface.isPaired) {
    surface.ForEachEdge([&](Span<const HalfEdge> uses) { closed.openEdges += uses.Count() % 2; });
  }
  return closed;
}

} // namespace gyre::on_cpu
