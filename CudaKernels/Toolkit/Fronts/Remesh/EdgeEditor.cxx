#include "Toolkit/Fronts/Remesh/EdgeEditor.h"

namespace gyre::GYRE_BACKEND {

void RequireTriangles(double count, Index limit) {
  if (count > limit) {
    throw Error(Text("The front needs more than ", limit,
                     " triangles, the limit that MaximumTriangles sets. ",
                     "Raise EdgeLength or MaximumTriangles, or stop at an earlier time."));
  }
}

void EdgeEditor::ChooseSpokes() {
  const TriangleMeshView mesh = front_.View();
  const Span<const Index> stamps = stamps_.Read();
  const Index round = round_;
  ForEach(
      "choose spokes", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        if (stamps[p] == round) {
          ChooseLowestSpoke(mesh, p);
        }
      });
}

void EdgeEditor::Flip(Span<const Index> halfEdges, Span<const EditProposal> proposals) {
  const TriangleMeshView mesh = front_.View();
  ForEach(
      "flip edges", halfEdges.Count(), GYRE_LAMBDA(Index i) {
        if (proposals[i].priority != kNone) {
          FlipEdge(mesh, halfEdges[i]);
        }
      });
}

void EdgeEditor::Split(Span<const Index> halfEdges, Span<const EditProposal> proposals,
                       Span<const Vec3> places) {
  const TriangleMeshView before = front_.View();
  const Index firstPoint = before.PointCount();
  const Index firstTriangle = before.TriangleCount();
  Index count = 0;
  const Buffer<Index> numberBuffer = OffsetsFromCounts(
      "count splits", halfEdges.Count(),
      GYRE_LAMBDA(Index i) { return proposals[i].priority == kNone ? 0 : 1; }, count);
  if (firstTriangle + 2.0 * count > maxTriangles_) {
    const auto isLive = GYRE_LAMBDA(Index t) {
      return before.From(3 * t) != kNone;
    };
    RequireTriangles(CountIf("count triangles", firstTriangle, isLive) + 2.0 * count, maxTriangles_);
  }
  front_.Grow(count, 2 * count);
  Reserve(stamps_, firstPoint, static_cast<std::size_t>(firstPoint) + count);
  Reserve(frames_, firstPoint, frames_.Empty() ? 0 : static_cast<std::size_t>(firstPoint) + count);

  const EditContext context = View();
  const PointAttributesView attributes = front_.PointAttributes();
  const Span<const Index> numbers = numberBuffer.Read();
  const Span<Index> stamps = stamps_.Write();
  const Index round = round_;
  ForEach(
      "split edges", halfEdges.Count(), GYRE_LAMBDA(Index i) {
        if (proposals[i].priority == kNone) {
          return;
        }
        const TriangleMeshView& mesh = context.mesh;
        const Index middle = firstPoint + numbers[i];
        const Index triangle = firstTriangle + 2 * numbers[i];
        // On the boundary the second triangle stays empty.
        for (Index halfEdge = 3 * triangle + 3; halfEdge < 3 * triangle + 6; ++halfEdge) {
          mesh.corners[halfEdge] = mesh.twins[halfEdge] = kNone;
        }
        mesh.points[middle] = places[i];
        stamps[middle] = round;
        attributes.Blend(middle, mesh.From(halfEdges[i]), mesh.To(halfEdges[i]), proposals[i].share);
        SplitEdge(mesh, halfEdges[i], middle, triangle);
        if (!context.frames.Empty()) {
          context.frames[middle] = FrameAt(mesh, middle);
        }
      });
}

void EdgeEditor::Collapse(Span<const Index> halfEdges, Span<const EditProposal> proposals,
                          Span<const Vec3> places) {
  const EditContext context = View();
  const PointAttributesView attributes = front_.PointAttributes();
  ForEach(
      "collapse edges", halfEdges.Count(), GYRE_LAMBDA(Index i) {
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
