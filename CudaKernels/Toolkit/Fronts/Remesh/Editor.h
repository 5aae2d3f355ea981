#pragma once

#include "Core/Math/Hash.h"
#include "Toolkit/Fronts/Remesh/Edits.h"
#include "Toolkit/Surface/Quadric.h"

namespace gyre::GYRE_BACKEND {

enum class Change : std::uint8_t { Split, Collapse, Flip };

/// A rule's answer for an edge that it wants to change.
struct Verdict {
  /// Below 256; lower goes first. kNone refuses.
  Index rank = kNone;
  /// Where the new point lies, from the side's start to its end.
  float share = 0.5;
};

/// What rules read.
struct Workpiece {
  TriangleMeshView mesh;
  /// Empty unless the editor keeps them.
  Span<PointFrame> frames;
};

/// Throws Error for more triangles than the limit.
void RequireTriangles(double count, Index limit);

/// Changes many edges at once, with the same result at any thread count. In each round every edge that a rule
/// wants claims the points around it, the best claim on each point stands, and an edge that holds the points
/// of both its triangles is changed. A rule has:
///
///     static constexpr Change kChange
///     bool Wants(work, side)            quick, and the same for both sides of an edge
///     Verdict Judge(work, side)
///     Vec3 Place(work, side, share)     for the new point of a split or collapse
class Editor {
public:
  Editor(FrontMesh& front, Buffer<PointFrame> frames, Index maxTriangles)
      : front_(front), frames_(std::move(frames)), stamps_(Buffer<Index>::Zeros(front.surface.pointCount)),
        maxTriangles_(maxTriangles) {}

  /// A point with more triangles is a hub, for ShareHubs().
  static constexpr int kHubValence = 32;

  /// Lets the changes of a round share the hub of a fan, where otherwise each would take a round of its own.
  void ShareHubs() { sharesHubs_ = true; }

  Workpiece Work() { return {front_.View(), frames_.Write()}; }

  /// Looks at the edges near all that has changed since round `seen`, which it updates; 0 is all edges.
  /// Returns whether the rule wanted any.
  template <class Rule>
  bool Apply(const Rule& rule, Index& seen, int maxRounds) {
    int rounds = 0;
    for (; rounds < maxRounds; ++rounds) {
      const Buffer<Index> sides = ListWanted(rule, seen);
      seen = ++round_;
      if (sides.Empty()) {
        break;
      }
      const Buffer<Verdict> verdicts = Contest(rule, sides.Read());
      Commit(rule, sides.Read(), verdicts.Read());
      if (sharesHubs_) {
        ChooseSpokes();
      }
    }
    return rounds > 0;
  }

  // The rest is public because nvcc allows no kernel in a private function.

  template <class Rule>
  Buffer<Index> ListWanted(const Rule& rule, Index seen) {
    const Workpiece work = Work();
    const Span<const Index> stamps = stamps_.Read();
    const auto list = GYRE_LAMBDA(Index p, Emit<Index> & emit) {
      if (stamps[p] >= seen) {
        work.mesh.ForEachSpoke(p, [&](Index side) {
          if ((p < work.mesh.To(side) || work.mesh.twins[side] == kNone) && rule.Wants(work, side)) {
            emit(side);
          }
        });
      }
    };
    return Expand<Index>("list wanted edges", work.mesh.PointCount(), list).items;
  }

  /// Leaves a rank only to the winners. The losers are looked at again.
  template <class Rule>
  Buffer<Verdict> Contest(const Rule& rule, Span<const Index> sides) {
    constexpr int kCost = Rule::kChange == Change::Collapse ? 16 : 2;
    const Workpiece work = Work();
    const Index round = round_;
    const bool sharesHubs = sharesHubs_;
    const Span<Index> stamps = stamps_.Write();
    Buffer<Word> claimBuffer = Buffer<Word>::AllBitsSet(work.mesh.PointCount());
    Buffer<Verdict> result(sides.Size());
    const Span<Word> claims = claimBuffer.Write();
    const Span<Verdict> verdicts = result.Write();
    ForEachLong(
        "claim points", sides.Count(), kCost, GYRE_LAMBDA(Index i) {
          verdicts[i] = rule.Judge(work, sides[i]);
          if (verdicts[i].rank != kNone) {
            const Word claim = ClaimOf(verdicts[i], sides[i], round);
            ForEachPointNear(work.mesh, sides[i], Rule::kChange,
                             [&](Index p) { AtomicMin(claims[p], claim); });
          }
        });
    ForEach(
        "settle claims", sides.Count(), GYRE_LAMBDA(Index i) {
          if (verdicts[i].rank == kNone) {
            return;
          }
          const Word claim = ClaimOf(verdicts[i], sides[i], round);
          bool wins = true;
          ForEachPointNear(work.mesh, sides[i], Change::Flip, [&](Index p) {
            wins = wins &&
                   (claims[p] == claim || (sharesHubs && MayShare(work.mesh, sides[i], Rule::kChange, p)));
          });
          verdicts[i].rank = wins ? 0 : kNone;
          ForEachPointNear(work.mesh, sides[i], wins ? Rule::kChange : Change::Flip,
                           [&](Index p) { AtomicStore(stamps[p], round); });
        });
    return result;
  }

  template <class Rule>
  Buffer<Vec3> PlacePoints(const Rule& rule, Span<const Index> sides, Span<const Verdict> verdicts) {
    constexpr int kCost = 16;
    const Workpiece work = Work();
    Buffer<Vec3> result(sides.Size());
    const Span<Vec3> places = result.Write();
    ForEachLong(
        "place points", sides.Count(), kCost, GYRE_LAMBDA(Index i) {
          places[i] = verdicts[i].rank == kNone ? Vec3{} : rule.Place(work, sides[i], verdicts[i].share);
        });
    return result;
  }

  template <class Rule>
  void Commit(const Rule& rule, Span<const Index> sides, Span<const Verdict> verdicts) {
    if constexpr (Rule::kChange == Change::Flip) {
      Flip(sides, verdicts);
    } else if constexpr (Rule::kChange == Change::Split) {
      Split(sides, verdicts, PlacePoints(rule, sides, verdicts).Read());
    } else {
      Collapse(sides, verdicts, PlacePoints(rule, sides, verdicts).Read());
    }
  }

  void Flip(Span<const Index> sides, Span<const Verdict> verdicts);
  void Split(Span<const Index> sides, Span<const Verdict> verdicts, Span<const Vec3> places);
  void Collapse(Span<const Index> sides, Span<const Verdict> verdicts, Span<const Vec3> places);

  /// Which change set a shared point's spoke last is chance, so each changed point takes its lowest.
  void ChooseSpokes();

  /// Whether p is a hub that the change need not hold. Each edge that it alters or makes must keep an end
  /// that is held, and a collapse both its own.
  GYRE_FN static bool MayShare(const TriangleMeshView& mesh, Index side, Change change, Index p) {
    const auto hubsAt = [&](Index q) { return q != kNone && mesh.HasValenceAbove(q, kHubValence) ? 1 : 0; };
    if (hubsAt(p) == 0) {
      return false;
    }
    const int ends = hubsAt(mesh.From(side)) + hubsAt(mesh.To(side));
    const int apexes = hubsAt(mesh.Apex(side)) + hubsAt(mesh.Opposite(side));
    return (change != Change::Flip && ends == 0) || (change != Change::Collapse && ends + apexes == 1);
  }

  /// Ties are broken at random. In the order of the sides, each edge would wait for its neighbour.
  GYRE_FN static Word ClaimOf(const Verdict& verdict, Index side, Index round) {
    const Word lot = Scramble(static_cast<Word>(round) << 32 | side) >> 40;
    return static_cast<Word>(verdict.rank) << 56 | lot << 32 | side;
  }

  /// The corners of all the triangles that the change alters.
  template <class Visit>
  GYRE_FN static void ForEachPointNear(const TriangleMeshView& mesh, Index side, Change change,
                                       const Visit& visit) {
    if (change == Change::Collapse) {
      mesh.ForEachNeighbour(mesh.From(side), [&](Index q, Index) { visit(q); });
      mesh.ForEachNeighbour(mesh.To(side), [&](Index q, Index) { visit(q); });
      return;
    }
    visit(mesh.From(side));
    visit(mesh.To(side));
    visit(mesh.Apex(side));
    if (mesh.twins[side] != kNone) {
      visit(mesh.Opposite(side));
    }
  }

private:
  FrontMesh& front_;
  Buffer<PointFrame> frames_;
  /// The last round that changed a triangle at each point.
  Buffer<Index> stamps_;
  Index maxTriangles_;
  Index round_ = 0;
  bool sharesHubs_ = false;
};

} // namespace gyre::GYRE_BACKEND
