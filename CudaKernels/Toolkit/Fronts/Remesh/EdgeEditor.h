#pragma once

#include "Core/Math/Hash.h"
#include "Toolkit/Fronts/Remesh/EdgeOperations.h"
#include "Toolkit/Surface/Quadric.h"

namespace gyre::GYRE_BACKEND {

enum class EdgeOperation : std::uint8_t { Split, Collapse, Flip };

/// What a rule proposes for a candidate edge.
struct EditProposal {
  /// Below 256, and lower goes first. kNone withdraws the candidate.
  Index priority = kNone;
  /// Where the new point lies, from 0 at the half-edge's start to 1 at its end.
  float share = 0.5;
};

/// What rules read.
struct EditContext {
  TriangleMeshView mesh;
  /// Empty unless the editor keeps them.
  Span<PointFrame> frames;
};

constexpr int kPlacersOnGpu = 16;
using PlacingGang = Gang<kPlacersOnGpu>;

/// Throws Error for more triangles than the limit.
void RequireTriangles(double count, Index limit);

/// Splits, collapses or flips many edges at once, with the same result at any thread count. Each round picks
/// an independent set by random priorities, as Luby (1986) does: every candidate edge claims the points
/// around it, the best claim on each point stands, and an edge that holds the points of both its triangles is
/// changed. A rule has these members:
///
///     static constexpr EdgeOperation kOperation
///     bool IsCandidate(context, halfEdge)       quick, and the same for both half-edges of an edge
///     EditProposal Propose(context, halfEdge)
///     Vec3 Place(context, halfEdge, share, gang)  the new point of a split or a collapse
class EdgeEditor {
public:
  EdgeEditor(FrontMesh& front, Buffer<PointFrame> frames, Index maxTriangles)
      : front_(front), frames_(std::move(frames)), stamps_(Buffer<Index>::Zeros(front.surface.pointCount)),
        maxTriangles_(maxTriangles) {}

  /// ShareHubs() treats a point with more triangles than this as a hub.
  static constexpr int kHubValence = 32;

  /// Lets the operations of a round share the hub of a fan, where otherwise each would take a round of its
  /// own.
  void ShareHubs() { sharesHubs_ = true; }

  EditContext View() { return {front_.View(), frames_.Write()}; }

  /// Applies a rule to the edges near all that has changed since round `seen`, which it updates; 0 stands for
  /// all edges. Returns whether the rule had any candidate.
  template <class Rule>
  bool Apply(const Rule& rule, Index& seen, int maxRounds) {
    int rounds = 0;
    for (; rounds < maxRounds; ++rounds) {
      const Span<const Index> halfEdges = ListCandidates(rule, seen);
      seen = ++round_;
      if (halfEdges.Empty()) {
        break;
      }
      const Buffer<EditProposal> proposals = SelectIndependentSet(rule, halfEdges);
      Commit(rule, halfEdges, proposals.Read());
      if (sharesHubs_) {
        ChooseSpokes();
      }
    }
    return rounds > 0;
  }

  // The rest is public because nvcc allows no kernel in a private function.

  template <class Rule, class Take>
  GYRE_FN static void ForEachCandidateAt(const Rule& rule, const EditContext& context, Index p, Take&& take) {
    context.mesh.ForEachSpoke(p, [&](Index halfEdge) {
      if ((p < context.mesh.To(halfEdge) || context.mesh.twins[halfEdge] == kNone) &&
          rule.IsCandidate(context, halfEdge)) {
        take(halfEdge);
      }
    });
  }

  /// The list lasts until the next one. Only splits need it in order, to number their points, so the others
  /// take one pass in place of two and a scan.
  template <class Rule>
  Span<const Index> ListCandidates(const Rule& rule, Index seen) {
    const EditContext context = View();
    const Span<const Index> stamps = stamps_.Read();
    if (Rule::kOperation == EdgeOperation::Split) {
      const auto list = GYRE_LAMBDA(Index p, Emit<Index> & emit) {
        if (stamps[p] >= seen) {
          ForEachCandidateAt(rule, context, p, emit);
        }
      };
      orderedCandidates_ = Expand<Index>("list edges to split", context.mesh.PointCount(), list).items;
      return orderedCandidates_.Read();
    }
    // The first entry counts the others.
    Reserve(candidates_, 0, context.mesh.corners.Size() + 1);
    const Span<Index> list = candidates_.Write();
    FillBytes(list.Data(), 0, sizeof(Index));
    ForEach(
        "list candidate edges", context.mesh.PointCount(), GYRE_LAMBDA(Index p) {
          if (stamps[p] >= seen) {
            ForEachCandidateAt(rule, context, p,
                               [&](Index halfEdge) { list[1 + AtomicAdd(list[0], 1)] = halfEdge; });
          }
        });
    return list.Slice(1, DownloadOne(candidates_));
  }

  /// Only the winners keep a priority. The losers are looked at again in the next round.
  template <class Rule>
  Buffer<EditProposal> SelectIndependentSet(const Rule& rule, Span<const Index> halfEdges) {
    constexpr int kCost = Rule::kOperation == EdgeOperation::Collapse ? 16 : 2;
    const EditContext context = View();
    const Index round = round_;
    const bool sharesHubs = sharesHubs_;
    const Span<Index> stamps = stamps_.Write();
    Buffer<Word> claimBuffer = Buffer<Word>::AllBitsSet(context.mesh.PointCount());
    Buffer<EditProposal> result(halfEdges.Size());
    const Span<Word> claims = claimBuffer.Write();
    const Span<EditProposal> proposals = result.Write();
    ForEachLong(
        "claim points", halfEdges.Count(), kCost, GYRE_LAMBDA(Index i) {
          proposals[i] = rule.Propose(context, halfEdges[i]);
          if (proposals[i].priority != kNone) {
            const Word claim = ClaimOf(proposals[i], halfEdges[i], round);
            ForEachPointNear(context.mesh, halfEdges[i], Rule::kOperation,
                             [&](Index p) { AtomicMin(claims[p], claim); });
          }
        });
    ForEach(
        "settle claims", halfEdges.Count(), GYRE_LAMBDA(Index i) {
          if (proposals[i].priority == kNone) {
            return;
          }
          const Word claim = ClaimOf(proposals[i], halfEdges[i], round);
          bool wins = true;
          ForEachPointNear(context.mesh, halfEdges[i], EdgeOperation::Flip, [&](Index p) {
            wins = wins && (claims[p] == claim ||
                            (sharesHubs && MayShare(context.mesh, halfEdges[i], Rule::kOperation, p)));
          });
          proposals[i].priority = wins ? 0 : kNone;
          ForEachPointNear(context.mesh, halfEdges[i], wins ? Rule::kOperation : EdgeOperation::Flip,
                           [&](Index p) { AtomicStore(stamps[p], round); });
        });
    return result;
  }

  template <class Rule>
  Buffer<Vec3> PlacePoints(const Rule& rule, Span<const Index> halfEdges,
                           Span<const EditProposal> proposals) {
    constexpr int kCost = 16;
    const EditContext context = View();
    Buffer<Vec3> result(halfEdges.Size());
    const Span<Vec3> places = result.Write();
    ForEachInGangs<PlacingGang>(
        "place points", halfEdges.Count(), kCost, GYRE_LAMBDA(Index i, PlacingGang gang) {
          const Vec3 place = proposals[i].priority == kNone
                                 ? Vec3{}
                                 : rule.Place(context, halfEdges[i], proposals[i].share, gang);
          if (gang.member == 0) {
            places[i] = place;
          }
        });
    return result;
  }

  template <class Rule>
  void Commit(const Rule& rule, Span<const Index> halfEdges, Span<const EditProposal> proposals) {
    if constexpr (Rule::kOperation == EdgeOperation::Flip) {
      Flip(halfEdges, proposals);
    } else if constexpr (Rule::kOperation == EdgeOperation::Split) {
      Split(halfEdges, proposals, PlacePoints(rule, halfEdges, proposals).Read());
    } else {
      Collapse(halfEdges, proposals, PlacePoints(rule, halfEdges, proposals).Read());
    }
  }

  void Flip(Span<const Index> halfEdges, Span<const EditProposal> proposals);
  void Split(Span<const Index> halfEdges, Span<const EditProposal> proposals, Span<const Vec3> places);
  void Collapse(Span<const Index> halfEdges, Span<const EditProposal> proposals, Span<const Vec3> places);

  /// It is chance which operation set a shared point's half-edge last, so each changed point takes its
  /// lowest.
  void ChooseSpokes();

  /// Whether p is a hub that the operation need not hold. Each edge that it alters or makes must keep an end
  /// that is held, and a collapse must hold both its own ends.
  GYRE_FN static bool MayShare(const TriangleMeshView& mesh, Index halfEdge, EdgeOperation operation,
                               Index p) {
    const auto hubsAt = [&](Index q) { return q != kNone && mesh.HasValenceAbove(q, kHubValence) ? 1 : 0; };
    if (hubsAt(p) == 0) {
      return false;
    }
    const int ends = hubsAt(mesh.From(halfEdge)) + hubsAt(mesh.To(halfEdge));
    const int apexes = hubsAt(mesh.Apex(halfEdge)) + hubsAt(mesh.Opposite(halfEdge));
    return (operation != EdgeOperation::Flip && ends == 0) ||
           (operation != EdgeOperation::Collapse && ends + apexes == 1);
  }

  /// Ties are broken by a hash. In the order of the half-edges, each edge would wait for its neighbour.
  GYRE_FN static Word ClaimOf(const EditProposal& proposal, Index halfEdge, Index round) {
    const Word lot = Scramble(static_cast<Word>(round) << 32 | halfEdge) >> 40;
    return static_cast<Word>(proposal.priority) << 56 | lot << 32 | halfEdge;
  }

  /// Visits the corners of all the triangles that the operation alters.
  template <class Visit>
  GYRE_FN static void ForEachPointNear(const TriangleMeshView& mesh, Index halfEdge, EdgeOperation operation,
                                       const Visit& visit) {
    if (operation == EdgeOperation::Collapse) {
      mesh.ForEachNeighbour(mesh.From(halfEdge), [&](Index q, Index) { visit(q); });
      mesh.ForEachNeighbour(mesh.To(halfEdge), [&](Index q, Index) { visit(q); });
      return;
    }
    visit(mesh.From(halfEdge));
    visit(mesh.To(halfEdge));
    visit(mesh.Apex(halfEdge));
    if (mesh.twins[halfEdge] != kNone) {
      visit(mesh.Opposite(halfEdge));
    }
  }

private:
  FrontMesh& front_;
  Buffer<PointFrame> frames_;
  /// The last round that changed a triangle at each point.
  Buffer<Index> stamps_;
  Buffer<Index> candidates_;
  Buffer<Index> orderedCandidates_;
  Index maxTriangles_;
  Index round_ = 0;
  bool sharesHubs_ = false;
};

} // namespace gyre::GYRE_BACKEND
