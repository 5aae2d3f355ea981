#pragma once

#include "Core/Exec/Launch/ForEachCounted.h"
#include "Core/Exec/Launch/Signal.h"
#include "Core/Exec/Primitives/RankedBits.h"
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

/// What the kernels of a round pass on, so that none has to wait for the host.
struct RoundState {
  Index round;
  /// For each operation, its last round. Its next one looks only near what has changed since.
  Index seen[3];
  /// The candidates that are being listed, and those that the round takes.
  Index listed;
  Index candidates;
  /// The mesh's size, to which splits add, and its size before this round.
  Index points;
  Index halfEdges;
  Index firstPoint;
  Index firstHalfEdge;
};

/// What the host learns once a round has listed its candidates.
struct RoundReport {
  Index listed;
  /// Whether there is room for them. If not, the round changes nothing.
  Index fits;
  Index points;
  Index halfEdges;
};

/// Splits, collapses or flips many edges at once, with the same result at any thread count. Each round picks
/// an independent set by random priorities, as Luby (1986) does: every candidate edge claims the points
/// around it, the best claim on each point stands, and an edge that holds the points of both its triangles is
/// changed. A rule has these members:
///
///     static constexpr EdgeOperation kOperation
///     bool IsCandidate(context, halfEdge)       quick, and the same for both half-edges of an edge
///     EditProposal Propose(context, halfEdge)
///     Vec3 Place(context, halfEdge, share, gang)  the new point of a split or a collapse
///
/// An editor takes one rule for each operation. The host queues a round while the GPU finishes the last.
class EdgeEditor {
public:
  EdgeEditor(FrontMesh& front, Buffer<PointFrame> frames, Index maxTriangles);

  /// ShareHubs() treats a point with more triangles than this as a hub.
  static constexpr int kHubValence = 32;

  /// Lets the operations of a round share the hub of a fan, where otherwise each would take a round of its
  /// own. Call it before any rule.
  void ShareHubs() { sharesHubs_ = true; }

  /// Applies a rule to the edges near all that has changed since it was last applied, and the first time to
  /// all edges. Splits go on until none is left. Returns whether the rule had any candidate.
  template <class Rule>
  bool Apply(const Rule& rule, int maxRounds = kMaxIndex) {
    assert(Rule::kOperation != EdgeOperation::Split || maxRounds == kMaxIndex);
    int rounds = 0;
    while (rounds < maxRounds && RunRound(Rule::kOperation, [&] {
             ListCandidates(rule);
             OpenRound(Rule::kOperation);
             SelectIndependentSet(rule);
             Commit(rule);
           })) {
      ++rounds;
    }
    return rounds > 0;
  }

  // The rest is public because nvcc allows no kernel in a private function.

  /// In no particular order. Each edge is listed by its lower end.
  template <class Rule>
  void ListCandidates(const Rule& rule) {
    const EditContext context = View();
    const Span<const Index> stamps = stamps_.Read();
    const Span<Index> list = candidates_.Write();
    RoundState* const state = State();
    const auto hasChanged = GYRE_LAMBDA(Index p) {
      return stamps[p] >= state->seen[static_cast<int>(Rule::kOperation)];
    };
    const auto consider = GYRE_LAMBDA(Index p, Index halfEdge) {
      if ((p < context.mesh.To(halfEdge) || context.mesh.twins[halfEdge] == kNone) &&
          rule.IsCandidate(context, halfEdge)) {
        if (const Index slot = AtomicAdd(state->listed, 1); slot < list.Count()) {
          list[slot] = halfEdge;
        }
      }
    };
    // The walk round a point would take a GPU longer than a thread for each half-edge.
    ForEachCounted(
        "list candidate edges", {kOnGpu ? &state->halfEdges : &state->points, context.mesh.corners.Count()},
        GYRE_LAMBDA(Index i) {
          const Index p = kOnGpu ? context.mesh.From(i) : i;
          if (p == kNone || !hasChanged(p)) {
            return;
          }
          if (kOnGpu) {
            consider(p, i);
          } else {
            context.mesh.ForEachSpoke(p, [&](Index halfEdge) { consider(p, halfEdge); });
          }
        });
  }

  void OpenRound(EdgeOperation operation);

  /// Only the winners keep a priority. The losers are looked at again in the next round.
  template <class Rule>
  void SelectIndependentSet(const Rule& rule) {
    constexpr int kCost = Rule::kOperation == EdgeOperation::Collapse ? 16 : 2;
    const EditContext context = View();
    const bool sharesHubs = sharesHubs_;
    const Span<const Index> halfEdges = candidates_.Read();
    const Span<Index> stamps = stamps_.Write();
    const Span<Word> claims = claims_.Write();
    const Span<EditProposal> proposals = proposals_.Write();
    const RankedBitsView splitTriangles = splitTriangles_.View();
    RoundState* const state = State();
    ForEachCountedInGangs<Gang<1>>(
        "claim points", Candidates(), kCost, GYRE_LAMBDA(Index i, Gang<1>) {
          proposals[i] = rule.Propose(context, halfEdges[i]);
          if (proposals[i].priority != kNone) {
            const Word claim = ClaimOf(proposals[i], halfEdges[i], state->round);
            ForEachPointNear(context.mesh, halfEdges[i], Rule::kOperation,
                             [&](Index p) { AtomicMin(claims[p], claim); });
          }
        });
    ForEachCounted(
        "settle claims", Candidates(), GYRE_LAMBDA(Index i) {
          if (proposals[i].priority == kNone) {
            return;
          }
          const Index round = state->round;
          const Word claim = ClaimOf(proposals[i], halfEdges[i], round);
          bool wins = true;
          ForEachPointNear(context.mesh, halfEdges[i], EdgeOperation::Flip, [&](Index p) {
            wins = wins && (claims[p] == claim ||
                            (sharesHubs && MayShare(context.mesh, halfEdges[i], Rule::kOperation, p)));
          });
          proposals[i].priority = wins ? 0 : kNone;
          ForEachPointNear(context.mesh, halfEdges[i], wins ? Rule::kOperation : EdgeOperation::Flip,
                           [&](Index p) { AtomicStore(stamps[p], round); });
          if (Rule::kOperation == EdgeOperation::Split && wins) {
            splitTriangles.Insert(halfEdges[i] / 3);
            AtomicAdd(state->points, 1);
            AtomicAdd(state->halfEdges, 6);
          }
        });
  }

  template <class Rule>
  void PlacePoints(const Rule& rule) {
    constexpr int kCost = 16;
    const EditContext context = View();
    const Span<const Index> halfEdges = candidates_.Read();
    const Span<const EditProposal> proposals = proposals_.Read();
    const Span<Vec3> places = places_.Write();
    ForEachCountedInGangs<PlacingGang>(
        "place points", Candidates(), kCost, GYRE_LAMBDA(Index i, PlacingGang gang) {
          if (proposals[i].priority != kNone) {
            const Vec3 place = rule.Place(context, halfEdges[i], proposals[i].share, gang);
            if (gang.member == 0) {
              places[i] = place;
            }
          }
        });
  }

  template <class Rule>
  void Commit(const Rule& rule) {
    if constexpr (Rule::kOperation == EdgeOperation::Flip) {
      Flip();
    } else {
      PlacePoints(rule);
      Rule::kOperation == EdgeOperation::Split ? Split() : Collapse();
    }
    if (sharesHubs_) {
      ChooseSpokes();
    }
  }

  void Flip();
  void Split();
  void Collapse();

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

  /// A later round's claims beat an earlier one's, so they are cleared only after this many.
  static constexpr Index kRoundsOfClaims = 1 << 10;

  /// Ties are broken by a hash. In the order of the half-edges, each edge would wait for its neighbour.
  GYRE_FN static Word ClaimOf(const EditProposal& proposal, Index halfEdge, Index round) {
    const Word age = kRoundsOfClaims - 1 - round % kRoundsOfClaims;
    const Word lot = Scramble(static_cast<Word>(round) << 32 | halfEdge) >> 50;
    return age << 54 | static_cast<Word>(proposal.priority) << 46 | lot << 32 | halfEdge;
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
  /// It reaches past the mesh's size, into the room for splits.
  EditContext View();
  RoundState* State() { return state_.Write().Data(); }
  DeviceCount Candidates() { return {&State()->candidates, candidates_.Count()}; }

  /// Returns whether the round had any candidate.
  bool RunRound(EdgeOperation operation, const std::function<void()>& launches);
  void MakeRoom(Index candidates, Index splits);

  FrontMesh& front_;
  Buffer<PointFrame> frames_;
  /// The last round that changed a triangle at each point.
  Buffer<Index> stamps_;
  Buffer<Word> claims_;
  Buffer<Index> candidates_;
  Buffer<EditProposal> proposals_;
  Buffer<Vec3> places_;
  /// It numbers the new points, whatever the order of the candidates.
  RankedBits splitTriangles_;
  Buffer<RoundState> state_;
  Signal<RoundReport> report_;
  Index maxTriangles_;
  Index round_ = 0;
  bool sharesHubs_ = false;
};

} // namespace gyre::GYRE_BACKEND
