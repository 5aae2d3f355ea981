#include "Toolkit/Fronts/Remesh/Remesh.h"

#include "Toolkit/Fronts/Remesh/Placement.h"
#include "Toolkit/Surface/Curvature.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN double CosineBetween(const Vec3& a, const Vec3& b) {
  return Dot(a, b) / std::sqrt(SquaredNorm(a) * SquaredNorm(b));
}

/// Whether test(halfEdge) holds for either half-edge of an edge.
template <class Test>
GYRE_FN bool ForEitherHalfEdge(const TriangleMeshView& mesh, Index halfEdge, const Test& test) {
  return test(halfEdge) || (mesh.twins[halfEdge] != kNone && test(mesh.twins[halfEdge]));
}

struct SplitRule {
  static constexpr EdgeOperation kOperation = EdgeOperation::Split;
  double dx;

  /// Longest-edge bisection (Rivara 1984), which keeps the triangles from getting ever thinner.
  GYRE_FN bool IsCandidate(const EditContext& context, Index halfEdge) const {
    const TriangleMeshView& mesh = context.mesh;
    const double squared = SquaredNorm(mesh.Along(halfEdge));
    const auto hasLonger = [&](Index own) {
      return Max(SquaredNorm(mesh.Along(NextHalfEdge(own))), SquaredNorm(mesh.Along(PreviousHalfEdge(own)))) >
             1.001 * squared;
    };
    return squared > dx * dx && !ForEitherHalfEdge(mesh, halfEdge, hasLonger);
  }
  GYRE_FN EditProposal Propose(const EditContext& /*context*/, Index /*halfEdge*/) const { return {0}; }
  GYRE_FN Vec3 Place(const EditContext& context, Index halfEdge, double /*share*/, PlacingGang gang) const {
    return MidpointOnSurface(context, halfEdge, gang);
  }
};

struct FlipRule {
  static constexpr EdgeOperation kOperation = EdgeOperation::Flip;
  double dx;
  /// How far a flip may move the surface, however long the edge.
  double tolerance = kInfinity;

  /// The Delaunay criterion, with a margin: the angles opposite the edge add up to clearly more than 180
  /// degrees.
  GYRE_FN bool IsCandidate(const EditContext& context, Index halfEdge) const {
    constexpr double kMargin = 0.1;
    const TriangleMeshView& mesh = context.mesh;
    if (mesh.twins[halfEdge] == kNone) {
      return false;
    }
    const auto [a, b, c] = mesh.TriangleAt(halfEdge).items;
    const Vec3 d = mesh.points[mesh.Opposite(halfEdge)];
    return Min(Dot(a - c, b - c), Dot(a - d, b - d)) < 0 && SquaredNorm(d - c) <= dx * dx &&
           CosineBetween(a - c, b - c) + CosineBetween(a - d, b - d) < -kMargin;
  }

  /// A flip may neither cut a notch into a crease, nor make a crease.
  GYRE_FN EditProposal Propose(const EditContext& context, Index halfEdge) const {
    constexpr double kMinCosine = 0.85;
    // The distance between the two diagonals, over the length of the old one.
    constexpr double kMaxHeight = 0.005;
    const TriangleMeshView& mesh = context.mesh;
    const auto [a, b, c] = mesh.TriangleAt(halfEdge).items;
    const Vec3 d = mesh.points[mesh.Opposite(halfEdge)];
    const Vec3 normal = Cross(b - a, c - d);
    const double height = std::fabs(Dot(c - a, normal)) / Norm(normal);
    const bool keepsShape = height <= Min(kMaxHeight * Norm(b - a), tolerance) &&
                            CosineBetween(NormalOf({{d, c, a}}), NormalOf({{c, d, b}})) >= kMinCosine;
    const bool isNew = mesh.Apex(halfEdge) != mesh.Opposite(halfEdge) &&
                       !mesh.AreNeighbours(mesh.Apex(halfEdge), mesh.Opposite(halfEdge));
    return {keepsShape && isNew ? 0 : kNone};
  }
};

struct CollapseRule {
  static constexpr EdgeOperation kOperation = EdgeOperation::Collapse;
  Spacing spacing;

  GYRE_FN bool IsCandidate(const EditContext& context, Index halfEdge) const {
    const TriangleMeshView& mesh = context.mesh;
    const Vec3 edge = mesh.Along(halfEdge);
    const auto isNeedle = [&](Index own) {
      constexpr double kCosineOf15Degrees = 0.96592582628906829;
      const Vec3 next = mesh.Along(NextHalfEdge(own));
      const Vec3 previous = mesh.Along(PreviousHalfEdge(own));
      return SquaredNorm(edge) <= Min(SquaredNorm(next), SquaredNorm(previous)) &&
             -CosineBetween(next, previous) > kCosineOf15Degrees;
    };
    // A shortest edge opposite an angle of 15 degrees is at most this fraction of the longest.
    constexpr double kLongestInNeedle = 0.52;
    constexpr double kBendCosine = 0.9;
    const double length = Norm(edge);
    if (length >= spacing.Shortest() &&
        (length >= kLongestInNeedle * spacing.dx || !ForEitherHalfEdge(mesh, halfEdge, isNeedle))) {
      return false;
    }
    return length < spacing.ShortestAtBend() || Dot(context.frames[mesh.From(halfEdge)].normal,
                                                    context.frames[mesh.To(halfEdge)].normal) >= kBendCosine;
  }

  /// Collapses to the midpoint where the surface is smooth, and otherwise to whichever of the midpoint and
  /// the ends changes the shape least. Shorter edges go first.
  GYRE_FN EditProposal Propose(const EditContext& context, Index halfEdge) const {
    constexpr int kPriorities = 12;
    constexpr double kGentleCosine = 0.97;
    const TriangleMeshView& mesh = context.mesh;
    if (CheckLinkCondition(mesh, halfEdge) != LinkCondition::Holds) {
      return {};
    }
    const Index a = mesh.From(halfEdge);
    const Index b = mesh.To(halfEdge);
    const int constraintOfA = ConstraintOn(mesh, a);
    const int constraintOfB = ConstraintOn(mesh, b);
    const double length = Norm(mesh.Along(halfEdge));
    const bool isSmooth = LiesFlatAt(context, a, kGentleCosine) && LiesFlatAt(context, b, kGentleCosine);
    EditProposal best;
    double minCost = kInfinity;
    for (const float share : {0.5F, 0.0F, 1.0F}) {
      const bool isForbidden =
          (constraintOfA > constraintOfB && share != 0) || (constraintOfB > constraintOfA && share != 1);
      const double cost = isForbidden ? kInfinity : CostOf(context, halfEdge, share, isSmooth);
      if (cost < minCost) {
        minCost = cost;
        best = {static_cast<Index>(kPriorities * length / spacing.dx), share};
      }
      if (minCost == 0) {
        break;
      }
    }
    return best;
  }

  GYRE_FN Vec3 Place(const EditContext& context, Index halfEdge, double share, PlacingGang gang) const {
    const TriangleMeshView& mesh = context.mesh;
    return share == 0.5 ? MidpointOnSurface(context, halfEdge, gang)
                        : mesh.points[share == 0 ? mesh.From(halfEdge) : mesh.To(halfEdge)];
  }

private:
  /// 0 for a free point, 1 for one that must stay on the boundary, and 2 for a corner of the boundary, which
  /// is fixed.
  GYRE_FN static int ConstraintOn(const TriangleMeshView& mesh, Index p) {
    return mesh.IsOnBoundary(p) ? (BoundaryBend(mesh, p).IsCorner() ? 2 : 1) : 0;
  }

  /// The cost of a collapse, from the volume that it sweeps and from edges that grow past dx. It is infinite
  /// where a triangle would fold over.
  GYRE_FN double CostOf(const EditContext& context, Index halfEdge, double share, bool isSmooth) const {
    const TriangleMeshView& mesh = context.mesh;
    constexpr double kWeightOfExcess = 0.05;
    // An edge below this fraction of dx collapses whatever becomes of the slivers beside it.
    constexpr double kNegligible = 0.02;
    const double dx = spacing.dx;
    const Index ends[2] = {mesh.From(halfEdge), mesh.To(halfEdge)};
    const double length = Norm(mesh.Along(halfEdge));
    const Vec3 place = mesh.points[ends[0]] + mesh.Along(halfEdge) * share;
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
        // A triangle that was folded already may unfold.
        folds = folds || (Dot(before, after) < 0 && Dot(after, context.frames[ends[end]].normal) < 0);
      });
    }
    if (folds && length > kNegligible * dx) {
      return kInfinity;
    }
    const double excess = Max(0.0, std::sqrt(longest) - dx);
    return isSmooth ? excess : swept / (dx * dx) + kWeightOfExcess * excess;
  }
};

/// A quadric fitted to slivers is unreliable along them, so the new point goes on the cubic that the ends'
/// normals give, as in PN triangles (Vlachos et al. 2001). An edge that ends on a crease stays straight.
struct SliverSplitRule : SplitRule {
  GYRE_FN Vec3 Place(const EditContext& context, Index halfEdge, double /*share*/,
                     PlacingGang /*gang*/) const {
    constexpr double kSmoothCosine = 0.97;
    const Index a = context.mesh.From(halfEdge);
    const Index b = context.mesh.To(halfEdge);
    const Vec3 chord = context.mesh.Along(halfEdge);
    const Vec3 middle = context.mesh.points[a] + chord * 0.5;
    if (!LiesFlatAt(context, a, kSmoothCosine) || !LiesFlatAt(context, b, kSmoothCosine)) {
      return middle;
    }
    const Vec3& atA = context.frames[a].normal;
    const Vec3& atB = context.frames[b].normal;
    return middle + (atB * Dot(chord, atB) - atA * Dot(chord, atA)) / 8;
  }
};

/// Half-edge collapses of short edges, where they leave the surface as it is. The triangles may be far longer
/// than dx, so any other collapse would tilt a whole face.
struct SliverCollapseRule {
  static constexpr EdgeOperation kOperation = EdgeOperation::Collapse;
  double shortest;
  double tolerance;

  GYRE_FN bool IsCandidate(const EditContext& context, Index halfEdge) const {
    const TriangleMeshView& mesh = context.mesh;
    return SquaredNorm(mesh.Along(halfEdge)) < shortest * shortest &&
           !mesh.HasValenceAbove(mesh.From(halfEdge), EdgeEditor::kHubValence) &&
           !mesh.HasValenceAbove(mesh.To(halfEdge), EdgeEditor::kHubValence);
  }

  /// The shortest octave of lengths goes first.
  GYRE_FN EditProposal Propose(const EditContext& context, Index halfEdge) const {
    constexpr int kOctaves = 64;
    const TriangleMeshView& mesh = context.mesh;
    const double toStart = ShiftOf(mesh, halfEdge, mesh.To(halfEdge), mesh.From(halfEdge));
    const double toEnd = ShiftOf(mesh, halfEdge, mesh.From(halfEdge), mesh.To(halfEdge));
    if (Min(toStart, toEnd) > tolerance || CheckLinkCondition(mesh, halfEdge) != LinkCondition::Holds) {
      return {};
    }
    return {kOctaves + std::ilogb(Max(0x1p-64, Norm(mesh.Along(halfEdge)) / shortest)),
            toStart <= toEnd ? 0.0F : 1.0F};
  }

  GYRE_FN Vec3 Place(const EditContext& context, Index halfEdge, double share, PlacingGang /*gang*/) const {
    return context.mesh.points[share == 0 ? context.mesh.From(halfEdge) : context.mesh.To(halfEdge)];
  }

private:
  /// How far the surface or its boundary moves if one end goes to the other. Infinite where a triangle would
  /// turn.
  GYRE_FN static double ShiftOf(const TriangleMeshView& mesh, Index halfEdge, Index gone, Index kept) {
    constexpr double kMinCosine = 0.9;
    double shift = 0;
    if (mesh.IsOnBoundary(gone)) {
      const BoundaryBend bend(mesh, gone);
      shift = mesh.twins[halfEdge] != kNone || bend.IsCorner()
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

/// Whether bisection would make several times the triangles that the area needs, or some point has a very
/// high valence.
bool HasSlivers(const TriangleMeshView& mesh, double dx) {
  constexpr double kMaxWaste = 4;
  const auto excessAt = GYRE_LAMBDA(Index t) {
    const Index halfEdge = 3 * t;
    const double squared = Max(SquaredNorm(mesh.Along(halfEdge)), Max(SquaredNorm(mesh.Along(halfEdge + 1)),
                                                                      SquaredNorm(mesh.Along(halfEdge + 2))));
    return squared - kMaxWaste * (Norm(NormalOf(mesh.TriangleAt(halfEdge))) + dx * dx);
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
      GYRE_LAMBDA(Index halfEdge) { return Norm(mesh.Along(halfEdge)); }, Maximum());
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
  // Splits append their points, which scatters neighbours over the memory, so each step ends by reordering.
  const auto bisect = [&](const auto& rule) {
    EdgeEditor editor(front, FindFrames(front.View()), spacing.maxTriangles);
    editor.ShareHubs();
    editor.Apply(rule);
    Reorder(front);
  };
  // The first turn splits nothing.
  for (int left = static_cast<int>(std::clamp(halvings, 1.0, kMaxHalvings)); left > 0; --left) {
    const double longest = std::ldexp(spacing.dx, left);
    bisect(SliverSplitRule{{longest}});
    EdgeEditor editor(front, FindFrames(front.View()), spacing.maxTriangles);
    editor.ShareHubs();
    for (int turn = 0; turn < 2; ++turn) {
      editor.Apply(SliverCollapseRule{spacing.Shortest(), tolerance}, kMaxRounds);
      editor.Apply(FlipRule{longest, tolerance}, kMaxFlipRounds);
    }
    Reorder(front);
  }
  // The last halving triples the points, and so takes two steps.
  bisect(SplitRule{std::sqrt(2.0) * spacing.dx});
  bisect(SplitRule{spacing.dx});
}

void Remesh(FrontMesh& front, const Spacing& spacing) {
  // A collapse can make an edge too long, and a split one too short.
  constexpr int kMaxTurns = 3;
  constexpr int kMaxRounds = 64;
  EdgeEditor editor(front, FindFrames(front.View()), spacing.maxTriangles);
  editor.Apply(SplitRule{spacing.dx});
  for (int turn = 0; turn < kMaxTurns; ++turn) {
    editor.Apply(FlipRule{spacing.dx}, kMaxRounds);
    if (!editor.Apply(CollapseRule{spacing}, kMaxRounds)) {
      break;
    }
    editor.Apply(FlipRule{spacing.dx}, kMaxRounds);
    if (!editor.Apply(SplitRule{spacing.dx})) {
      break;
    }
  }
}

} // namespace gyre::GYRE_BACKEND
