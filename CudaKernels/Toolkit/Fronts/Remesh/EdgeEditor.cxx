#include "Toolkit/Fronts/Remesh/EdgeEditor.h"

namespace gyre::GYRE_BACKEND {
namespace {

Index CountLiveTriangles(const TriangleMeshView& mesh) {
  return CountIf(
      "count triangles", mesh.TriangleCount(), GYRE_LAMBDA(Index t) { return mesh.From(3 * t) != kNone; });
}

} // namespace

void RequireTriangles(double count, Index limit) {
  if (count > limit) {
    throw Error(Text("The front needs more than ", limit,
                     " triangles, the limit that MaximumTriangles sets. ",
                     "Raise EdgeLength or MaximumTriangles, or stop at an earlier time."));
  }
}

EdgeEditor::EdgeEditor(FrontMesh& front, Buffer<PointFrame> frames, Index maxTriangles)
    : front_(front), frames_(std::move(frames)), stamps_(Buffer<Index>::Zeros(front.surface.pointCount)),
      maxTriangles_(maxTriangles) {
  // Enough for most remeshings of a moving front.
  constexpr Index kLeastRoom = 64;
  RoundState state{};
  state.points = front.surface.pointCount;
  state.halfEdges = 3 * front.surface.triangleCount;
  state_ = Upload(std::vector{state});
  MakeRoom(kLeastRoom + state.points / 2, kLeastRoom + state.points / 8);
}

EditContext EdgeEditor::View() {
  TriangleMesh& mesh = front_.surface;
  return {{mesh.points.Write(), mesh.spokes.Write(), mesh.corners.Write(), mesh.twins.Write()},
          frames_.Write()};
}

void EdgeEditor::MakeRoom(Index candidates, Index splits) {
  if (candidates > candidates_.Count()) {
    candidates_ = Buffer<Index>(candidates);
    proposals_ = Buffer<EditProposal>(candidates);
    places_ = Buffer<Vec3>(candidates);
  }
  const std::size_t points = front_.surface.pointCount;
  if (points + splits > claims_.Size()) {
    front_.MakeRoom(splits, CheckedIndex(2.0 * splits, "triangles"));
    Reserve(stamps_, points, points + splits);
    Reserve(frames_, points, frames_.Empty() ? 0 : points + splits);
    claims_ = Buffer<Word>::AllBitsSet(points + splits);
    splitTriangles_ = RankedBits(front_.surface.triangleCount + 2 * splits);
  }
  for (LaunchGraph& graph : front_.editRounds) {
    graph.Outdate();
  }
}

bool EdgeEditor::RunRound(EdgeOperation operation, const std::function<void()>& launches) {
  if (++round_ % kRoundsOfClaims == 0) {
    FillBytes(claims_.Write().Data(), 0xff, claims_.Size() * sizeof(Word));
  }
  for (;;) {
    const RoundReport report =
        report_.Await([&] { front_.editRounds[static_cast<int>(operation)].Run("edit edges", launches); });
    const bool hasGrown = report.points > front_.surface.pointCount;
    front_.surface.pointCount = report.points;
    front_.surface.triangleCount = report.halfEdges / 3;
    if (hasGrown && front_.surface.triangleCount > maxTriangles_) {
      RequireTriangles(CountLiveTriangles(front_.View()), maxTriangles_);
    }
    if (report.fits != 0) {
      return report.listed > 0;
    }
    const Index room = CheckedIndex(1.25 * report.listed, "edges");
    MakeRoom(room, operation == EdgeOperation::Split ? room : 0);
  }
}

void EdgeEditor::OpenRound(EdgeOperation operation) {
  const bool splits = operation == EdgeOperation::Split;
  if (splits) {
    splitTriangles_.Clear();
  }
  const Index maxCandidates = candidates_.Count();
  const Index maxPoints = claims_.Count();
  RoundState* const state = State();
  Signal<RoundReport>::Slot* const report = report_.Target();
  ForEach(
      "open a round", 1, GYRE_LAMBDA(Index) {
        const Index listed = state->listed;
        const bool fits = listed <= maxCandidates && (!splits || listed <= maxPoints - state->points);
        state->listed = 0;
        state->candidates = fits ? listed : 0;
        state->firstPoint = state->points;
        state->firstHalfEdge = state->halfEdges;
        if (fits) {
          state->seen[static_cast<int>(operation)] = ++state->round;
        }
        report->Send({listed, fits ? 1 : 0, state->points, state->halfEdges});
      });
}

void EdgeEditor::ChooseSpokes() {
  const TriangleMeshView mesh = View().mesh;
  const Span<const Index> stamps = stamps_.Read();
  const RoundState* const state = State();
  ForEachCounted(
      "choose spokes", {&state->points, claims_.Count()}, GYRE_LAMBDA(Index p) {
        if (stamps[p] == state->round) {
          ChooseLowestSpoke(mesh, p);
        }
      });
}

void EdgeEditor::Flip() {
  const TriangleMeshView mesh = View().mesh;
  const Span<const Index> halfEdges = candidates_.Read();
  const Span<const EditProposal> proposals = proposals_.Read();
  ForEachCounted(
      "flip edges", Candidates(), GYRE_LAMBDA(Index i) {
        if (proposals[i].priority != kNone) {
          FlipEdge(mesh, halfEdges[i]);
        }
      });
}

void EdgeEditor::Split() {
  const EditContext context = View();
  const PointAttributesView attributes = front_.PointAttributes();
  const Span<const Index> halfEdges = candidates_.Read();
  const Span<const EditProposal> proposals = proposals_.Read();
  const Span<const Vec3> places = places_.Read();
  const RankedBitsView splitTriangles = splitTriangles_.View();
  const Span<Index> stamps = stamps_.Write();
  const RoundState* const state = State();
  ForEachCounted(
      "split edges", Candidates(), GYRE_LAMBDA(Index i) {
        if (proposals[i].priority == kNone) {
          return;
        }
        const TriangleMeshView& mesh = context.mesh;
        const Index number = splitTriangles.RankOf(halfEdges[i] / 3);
        const Index middle = state->firstPoint + number;
        const Index triangle = state->firstHalfEdge / 3 + 2 * number;
        // On the boundary the second triangle stays empty.
        for (Index halfEdge = 3 * triangle + 3; halfEdge < 3 * triangle + 6; ++halfEdge) {
          mesh.corners[halfEdge] = mesh.twins[halfEdge] = kNone;
        }
        mesh.points[middle] = places[i];
        stamps[middle] = state->round;
        attributes.Blend(middle, mesh.From(halfEdges[i]), mesh.To(halfEdges[i]), proposals[i].share);
        SplitEdge(mesh, halfEdges[i], middle, triangle);
        if (!context.frames.Empty()) {
          context.frames[middle] = FrameAt(mesh, middle);
        }
      });
}

void EdgeEditor::Collapse() {
  const EditContext context = View();
  const PointAttributesView attributes = front_.PointAttributes();
  const Span<const Index> halfEdges = candidates_.Read();
  const Span<const EditProposal> proposals = proposals_.Read();
  const Span<const Vec3> places = places_.Read();
  ForEachCounted(
      "collapse edges", Candidates(), GYRE_LAMBDA(Index i) {
        if (proposals[i].priority == kNone) {
          return;
        }
        const Index kept = context.mesh.From(halfEdges[i]);
        context.mesh.points[kept] = places[i];
        attributes.Blend(kept, kept, context.mesh.To(halfEdges[i]), proposals[i].share);
        CollapseEdge(context.mesh, halfEdges[i]);
        if (!context.frames.Empty()) {
          context.frames[kept] = FrameAt(context.mesh, kept);
        }
      });
}

} // namespace gyre::GYRE_BACKEND
