#include "FrontTracking/Remesh.h"

#include "FrontTracking/Placement.h"
#include "Surface/Curvature.h"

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
    constexpr double kLeastCosine = 0.85;
    // The gap between the two diagonals, over the old one.
    constexpr double kMostHeight = 0.005;
    const TriangleMeshView& mesh = work.mesh;
    const auto [a, b, c] = mesh.TriangleAt(side).items;
    const Vec3 d = mesh.points[mesh.Opposite(side)];
    const Vec3 normal = Cross(b - a, c - d);
    const double height = std::fabs(Dot(c - a, normal)) / Norm(normal);
    const bool keepsShape = height <= kMostHeight * Norm(b - a) &&
                            CosineBetween(NormalOf({{d, c, a}}), NormalOf({{c, d, b}})) >= kLeastCosine;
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
    double leastCost = kInfinity;
    for (const float share : {0.5F, 0.0F, 1.0F}) {
      const bool isHeld = (holdOfA > holdOfB && share != 0) || (holdOfB > holdOfA && share != 1);
      const double cost = isHeld ? kInfinity : CostOf(work, side, share, isSmooth);
      if (cost < leastCost) {
        leastCost = cost;
        best = {static_cast<Index>(kRanks * length / spacing.dx), share};
      }
      if (leastCost == 0) {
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

} // namespace

void Remesh(FrontMesh& front, const Spacing& spacing) {
  // A collapse can make an edge too long, and a split one too short.
  constexpr int kMostTurns = 3;
  constexpr int kMostRounds = 64;
  Editor editor(front, FindFrames(front.View()), spacing.mostTriangles);
  Index seenBySplits = 0;
  Index seenByFlips = 0;
  Index seenByCollapses = 0;
  editor.Apply(SplitRule{spacing.dx}, seenBySplits, kMaxIndex);
  for (int turn = 0; turn < kMostTurns; ++turn) {
    editor.Apply(FlipRule{spacing.dx}, seenByFlips, kMostRounds);
    if (!editor.Apply(CollapseRule{spacing}, seenByCollapses, kMostRounds)) {
      break;
    }
    editor.Apply(FlipRule{spacing.dx}, seenByFlips, kMostRounds);
    if (!editor.Apply(SplitRule{spacing.dx}, seenBySplits, kMaxIndex)) {
      break;
    }
  }
}

} // namespace gyre::GYRE_BACKEND
