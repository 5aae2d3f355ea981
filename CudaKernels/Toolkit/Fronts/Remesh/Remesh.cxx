#include "Toolkit/Fronts/Remesh/Remesh.h"

#include "Toolkit/Fronts/Remesh/Placement.h"
#include "Toolkit/Surface/Curvature.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN double CosineBetween(const Vec3& a, const Vec3& b) {
  return Dot(a, b) / std::sqrt(SquaredNorm(a) * SquaredNorm(b));
}

/// Whether test(side) holds for either side of an edge.
template <class Test>
GYRE_FN bool OnEitherSide(const TriangleMeshView& mesh, Index side, const Test& test) {
  return test(side) || (mesh.twins[side] != kNone && test(mesh.twins[side]));
}

struct SplitRule {
  static constexpr Change kChange = Change::Split;
  double dx;

  /// The longest edge of a triangle goes first, which keeps its parts from getting ever thinner.
  GYRE_FN bool Wants(const Workpiece& work, Index side) const {
    const TriangleMeshView& mesh = work.mesh;
    const double squared = SquaredNorm(mesh.Along(side));
    const auto hasLonger = [&](Index own) {
      return Max(SquaredNorm(mesh.Along(NextSide(own))), SquaredNorm(mesh.Along(PreviousSide(own)))) >
             1.001 * squared;
    };
    return squared > dx * dx && !OnEitherSide(mesh, side, hasLonger);
  }
  GYRE_FN Verdict Judge(const Workpiece& /*work*/, Index /*side*/) const { return {0}; }
  GYRE_FN Vec3 Place(const Workpiece& work, Index side, double /*share*/) const {
    return MiddleOnSurface(work, side);
  }
};

struct FlipRule {
  static constexpr Change kChange = Change::Flip;
  double dx;
  /// How far it may move the surface, however long the edge.
  double tolerance = kInfinity;

  /// The angles across from the edge add up to clearly more than two right angles.
  GYRE_FN bool Wants(const Workpiece& work, Index side) const {
    constexpr double kMargin = 0.1;
    const TriangleMeshView& mesh = work.mesh;
    if (mesh.twins[side] == kNone) {
      return false;
    }
    const auto [a, b, c] = mesh.TriangleAt(side).items;
    const Vec3 d = mesh.points[mesh.Opposite(side)];
    return Min(Dot(a - c, b - c), Dot(a - d, b - d)) < 0 && SquaredNorm(d - c) <= dx * dx &&
           CosineBetween(a - c, b - c) + CosineBetween(a - d, b - d) < -kMargin;
  }

  /// It may neither cut a notch into a crease, nor make one.
  GYRE_FN Verdict Judge(const Workpiece& work, Index side) const {
    constexpr double kMinCosine = 0.85;
    // The gap between the two diagonals, over the old one.
    constexpr double kMaxHeight = 0.005;
    const TriangleMeshView& mesh = work.mesh;
    const auto [a, b, c] = mesh.TriangleAt(side).items;
    const Vec3 d = mesh.points[mesh.Opposite(side)];
    const Vec3 normal = Cross(b - a, c - d);
    const double height = std::fabs(Dot(c - a, normal)) / Norm(normal);
    const bool keepsShape = height <= Min(kMaxHeight * Norm(b - a), tolerance) &&
                            CosineBetween(NormalOf({{d, c, a}}), NormalOf({{c, d, b}})) >= kMinCosine;
    const bool isNew =
        mesh.Apex(side) != mesh.Opposite(side) && !mesh.AreNeighbours(mesh.Apex(side), mesh.Opposite(side));
    return {keepsShape && isNew ? 0 : kNone};
  }
};

struct CollapseRule {
  static constexpr Change kChange = Change::Collapse;
  Spacing spacing;

  GYRE_FN bool Wants(const Workpiece& work, Index side) const {
    const TriangleMeshView& mesh = work.mesh;
    const Vec3 edge = mesh.Along(side);
    const auto isNeedle = [&](Index own) {
      constexpr double kCosineOf15Degrees = 0.96592582628906829;
      const Vec3 next = mesh.Along(NextSide(own));
      const Vec3 previous = mesh.Along(PreviousSide(own));
      return SquaredNorm(edge) <= Min(SquaredNorm(next), SquaredNorm(previous)) &&
             -CosineBetween(next, previous) > kCosineOf15Degrees;
    };
    // A shortest side across from 15 degrees is at most this share of the longest.
    constexpr double kLongestInNeedle = 0.52;
    constexpr double kBendCosine = 0.9;
    const double length = Norm(edge);
    if (length >= spacing.Shortest() &&
        (length >= kLongestInNeedle * spacing.dx || !OnEitherSide(mesh, side, isNeedle))) {
      return false;
    }
    return length < spacing.ShortestAtBend() ||
           Dot(work.frames[mesh.From(side)].normal, work.frames[mesh.To(side)].normal) >= kBendCosine;
  }

  /// The middle where the surface is smooth. Otherwise whichever of it and the ends changes the shape least.
  GYRE_FN Verdict Judge(const Workpiece& work, Index side) const {
    constexpr int kRanks = 12;
    constexpr double kGentleCosine = 0.97;
    const TriangleMeshView& mesh = work.mesh;
    if (ObstacleToCollapse(mesh, side) != Obstacle::None) {
      return {};
    }
    const Index a = mesh.From(side);
    const Index b = mesh.To(side);
    const int holdOfA = HoldOn(mesh, a);
    const int holdOfB = HoldOn(mesh, b);
    const double length = Norm(mesh.Along(side));
    const bool isSmooth = LiesFlatAt(work, a, kGentleCosine) && LiesFlatAt(work, b, kGentleCosine);
    Verdict best;
    double minCost = kInfinity;
    for (const float share : {0.5F, 0.0F, 1.0F}) {
      const bool isHeld = (holdOfA > holdOfB && share != 0) || (holdOfB > holdOfA && share != 1);
      const double cost = isHeld ? kInfinity : CostOf(work, side, share, isSmooth);
      if (cost < minCost) {
        minCost = cost;
        best = {static_cast<Index>(kRanks * length / spacing.dx), share};
      }
      if (minCost == 0) {
        break;
      }
    }
    return best;
  }

  GYRE_FN Vec3 Place(const Workpiece& work, Index side, double share) const {
    const TriangleMeshView& mesh = work.mesh;
    return share == 0.5 ? MiddleOnSurface(work, side)
                        : mesh.points[share == 0 ? mesh.From(side) : mesh.To(side)];
  }

private:
  /// A point of the rim stays on it, and a corner of the rim where it is.
  GYRE_FN static int HoldOn(const TriangleMeshView& mesh, Index p) {
    return mesh.IsOnRim(p) ? (RimBend(mesh, p).IsCorner() ? 2 : 1) : 0;
  }

  /// Infinite where a triangle would fold over.
  GYRE_FN double CostOf(const Workpiece& work, Index side, double share, bool isSmooth) const {
    const TriangleMeshView& mesh = work.mesh;
    constexpr double kWeightOfExcess = 0.05;
    // Of dx. Such an edge goes whatever becomes of the slivers beside it.
    constexpr double kNegligible = 0.02;
    const double dx = spacing.dx;
    const Index ends[2] = {mesh.From(side), mesh.To(side)};
    const double length = Norm(mesh.Along(side));
    const Vec3 place = mesh.points[ends[0]] + mesh.Along(side) * share;
    double swept = 0;
    double longest = 0;
    bool folds = false;
    for (int end = 0; end < 2; ++end) {
      mesh.ForEachSpoke(ends[end], [&](Index spoke) {
        if (mesh.To(spoke) == ends[1 - end] || mesh.Apex(spoke) == ends[1 - end]) {
          return;
        }
        const auto [old, q, r] = mesh.TriangleAt(spoke).items;
        const Vec3 before = NormalOf({{old, q, r}});
        const Vec3 after = NormalOf({{place, q, r}});
        swept += std::fabs(Dot(before, place - old));
        longest = Max(longest, Max(SquaredNorm(q - place), SquaredNorm(r - place)));
        // One that was folded already may unfold.
        folds = folds || (Dot(before, after) < 0 && Dot(after, work.frames[ends[end]].normal) < 0);
      });
    }
    if (folds && length > kNegligible * dx) {
      return kInfinity;
    }
    const double excess = Max(0.0, std::sqrt(longest) - dx);
    return isSmooth ? excess : swept / (dx * dx) + kWeightOfExcess * excess;
  }
};

/// A fit to slivers says little of the length of one, so the new point goes on the cubic that the ends'
/// normals give, as in PN triangles (Vlachos et al. 2001). An edge that ends on a crease is straight.
struct SliverSplitRule : SplitRule {
  GYRE_FN Vec3 Place(const Workpiece& work, Index side, double /*share*/) const {
    constexpr double kSmoothCosine = 0.97;
    const Index a = work.mesh.From(side);
    const Index b = work.mesh.To(side);
    const Vec3 chord = work.mesh.Along(side);
    const Vec3 middle = work.mesh.points[a] + chord * 0.5;
    if (!LiesFlatAt(work, a, kSmoothCosine) || !LiesFlatAt(work, b, kSmoothCosine)) {
      return middle;
    }
    const Vec3& atA = work.frames[a].normal;
    const Vec3& atB = work.frames[b].normal;
    return middle + (atB * Dot(chord, atB) - atA * Dot(chord, atA)) / 8;
  }
};

/// Half-edge collapses of short edges, where they leave the surface as it is. The triangles may be far longer
/// than dx, so any other would tilt a whole face.
struct SliverCollapseRule {
  static constexpr Change kChange = Change::Collapse;
  double shortest;
  double tolerance;

  GYRE_FN bool Wants(const Workpiece& work, Index side) const {
    const TriangleMeshView& mesh = work.mesh;
    return SquaredNorm(mesh.Along(side)) < shortest * shortest &&
           !mesh.HasValenceAbove(mesh.From(side), Editor::kHubValence) &&
           !mesh.HasValenceAbove(mesh.To(side), Editor::kHubValence);
  }

  /// The shortest octave of lengths goes first.
  GYRE_FN Verdict Judge(const Workpiece& work, Index side) const {
    constexpr int kOctaves = 64;
    const TriangleMeshView& mesh = work.mesh;
    const double toStart = ShiftOf(mesh, side, mesh.To(side), mesh.From(side));
    const double toEnd = ShiftOf(mesh, side, mesh.From(side), mesh.To(side));
    if (Min(toStart, toEnd) > tolerance || ObstacleToCollapse(mesh, side) != Obstacle::None) {
      return {};
    }
    return {kOctaves + std::ilogb(Max(0x1p-64, Norm(mesh.Along(side)) / shortest)),
            toStart <= toEnd ? 0.0F : 1.0F};
  }

  GYRE_FN Vec3 Place(const Workpiece& work, Index side, double share) const {
    return work.mesh.points[share == 0 ? work.mesh.From(side) : work.mesh.To(side)];
  }

private:
  /// How far the surface or its rim moves if one end goes to the other. Infinite where a triangle would turn.
  GYRE_FN static double ShiftOf(const TriangleMeshView& mesh, Index side, Index gone, Index kept) {
    constexpr double kMinCosine = 0.9;
    double shift = 0;
    if (mesh.IsOnRim(gone)) {
      const RimBend bend(mesh, gone);
      shift = mesh.twins[side] != kNone || bend.IsCorner()
                  ? kInfinity
                  : Norm(Cross(bend.before, Normalized(bend.before + bend.after)));
    }
    mesh.ForEachSpoke(gone, [&](Index spoke) {
      const auto [old, q, r] = mesh.TriangleAt(spoke).items;
      const Vec3 before = Normalized(NormalOf({{old, q, r}}));
      if (mesh.To(spoke) != kept && mesh.Apex(spoke) != kept && SquaredNorm(before) > 0) {
        const bool turns = Dot(before, Normalized(NormalOf({{mesh.points[kept], q, r}}))) < kMinCosine;
        shift = Max(shift, turns ? kInfinity : std::fabs(Dot(before, mesh.points[kept] - old)));
      }
    });
    return shift;
  }
};

/// Whether bisection would make several times the triangles that the area needs, or some point is a hub.
bool HasSlivers(const TriangleMeshView& mesh, double dx) {
  constexpr double kMaxWaste = 4;
  const auto excessAt = GYRE_LAMBDA(Index t) {
    const Index side = 3 * t;
    const double squared = Max(SquaredNorm(mesh.Along(side)),
                               Max(SquaredNorm(mesh.Along(side + 1)), SquaredNorm(mesh.Along(side + 2))));
    return squared - kMaxWaste * (Norm(NormalOf(mesh.TriangleAt(side))) + dx * dx);
  };
  const auto isHub = GYRE_LAMBDA(Index p) {
    return mesh.HasValenceAbove(p, kMaxValence);
  };
  return Reduce("look for slivers", mesh.TriangleCount(), 0.0, excessAt, Plus()) > 0 ||
         CountIf("look for hubs", mesh.PointCount(), isHub) > 0;
}

double LongestEdgeOf(const TriangleMeshView& mesh) {
  return Reduce(
      "find the longest edge", mesh.corners.Count(), 0.0,
      GYRE_LAMBDA(Index side) { return Norm(mesh.Along(side)); }, Maximum());
}

} // namespace

void MergeSlivers(FrontMesh& front, const Spacing& spacing) {
  constexpr double kToleranceInEdges = 0.01;
  constexpr int kMaxRounds = 256;
  constexpr int kMaxFlipRounds = 16;
  constexpr double kMaxHalvings = 40;
  if (!HasSlivers(front.View(), spacing.dx)) {
    return;
  }
  const double tolerance = kToleranceInEdges * spacing.dx;
  const double halvings = std::ceil(std::log2(LongestEdgeOf(front.View()) / spacing.dx));
  // The first turn splits nothing, and the last halving is left to Remesh().
  for (int left = static_cast<int>(std::clamp(halvings, 1.0, kMaxHalvings)); left > 0; --left) {
    const double longest = std::ldexp(spacing.dx, left);
    Editor editor(front, FindFrames(front.View()), spacing.maxTriangles);
    editor.ShareHubs();
    Index seenBySplits = 0;
    Index seenByFlips = 0;
    Index seenByCollapses = 0;
    editor.Apply(SliverSplitRule{{longest}}, seenBySplits, kMaxIndex);
    for (int turn = 0; turn < 2; ++turn) {
      editor.Apply(SliverCollapseRule{spacing.Shortest(), tolerance}, seenByCollapses, kMaxRounds);
      editor.Apply(FlipRule{longest, tolerance}, seenByFlips, kMaxFlipRounds);
    }
    Compact(front);
  }
}

void Remesh(FrontMesh& front, const Spacing& spacing) {
  // A collapse can make an edge too long, and a split one too short.
  constexpr int kMaxTurns = 3;
  constexpr int kMaxRounds = 64;
  Editor editor(front, FindFrames(front.View()), spacing.maxTriangles);
  Index seenBySplits = 0;
  Index seenByFlips = 0;
  Index seenByCollapses = 0;
  editor.Apply(SplitRule{spacing.dx}, seenBySplits, kMaxIndex);
  for (int turn = 0; turn < kMaxTurns; ++turn) {
    editor.Apply(FlipRule{spacing.dx}, seenByFlips, kMaxRounds);
    if (!editor.Apply(CollapseRule{spacing}, seenByCollapses, kMaxRounds)) {
      break;
    }
    editor.Apply(FlipRule{spacing.dx}, seenByFlips, kMaxRounds);
    if (!editor.Apply(SplitRule{spacing.dx}, seenBySplits, kMaxIndex)) {
      break;
    }
  }
}

} // namespace gyre::GYRE_BACKEND
