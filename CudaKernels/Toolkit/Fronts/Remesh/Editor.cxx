#include "Toolkit/Fronts/Remesh/Editor.h"

namespace gyre::GYRE_BACKEND {

void RequireTriangles(double count, Index limit) {
  if (count > limit) {
    throw Error(Text("The front needs more than ", limit,
                     " triangles, the limit that MaximumTriangles sets. ",
                     "Raise EdgeLength or MaximumTriangles, or stop at an earlier time."));
  }
}

void Editor::ChooseSpokes() {
  const TriangleMeshView mesh = front_.View();
  const Span<const Index> stamps = stamps_.Read();
  const Index round = round_;
  ForEach(
      "choose spokes", mesh.PointCount(), GYRE_LAMBDA(Index p) {
        if (stamps[p] == round) {
          Index lowest = mesh.spokes[p];
          mesh.ForEachSpoke(p, [&](Index side) { lowest = Min(lowest, side); });
          mesh.spokes[p] = lowest;
        }
      });
}

void Editor::Flip(Span<const Index> sides, Span<const Verdict> verdicts) {
  const TriangleMeshView mesh = front_.View();
  ForEach(
      "flip edges", sides.Count(), GYRE_LAMBDA(Index i) {
        if (verdicts[i].rank != kNone) {
          FlipEdge(mesh, sides[i]);
        }
      });
}

void Editor::Split(Span<const Index> sides, Span<const Verdict> verdicts, Span<const Vec3> places) {
  const TriangleMeshView before = front_.View();
  const Index firstPoint = before.PointCount();
  const Index firstTriangle = before.TriangleCount();
  Index count = 0;
  const Buffer<Index> numberBuffer = OffsetsFromCounts(
      "count splits", sides.Count(), GYRE_LAMBDA(Index i) { return verdicts[i].rank == kNone ? 0 : 1; },
      count);
  if (firstTriangle + 2.0 * count > maxTriangles_) {
    const auto isLive = GYRE_LAMBDA(Index t) {
      return before.From(3 * t) != kNone;
    };
    RequireTriangles(CountIf("count triangles", firstTriangle, isLive) + 2.0 * count, maxTriangles_);
  }
  front_.Grow(count, 2 * count);
  Reserve(stamps_, firstPoint, static_cast<std::size_t>(firstPoint) + count);
  Reserve(frames_, firstPoint, frames_.Empty() ? 0 : static_cast<std::size_t>(firstPoint) + count);

  const Workpiece work = Work();
  const PointAttributesView attributes = front_.PointAttributes();
  const Span<const Index> numbers = numberBuffer.Read();
  const Span<Index> stamps = stamps_.Write();
  const Index round = round_;
  ForEach(
      "split edges", sides.Count(), GYRE_LAMBDA(Index i) {
        if (verdicts[i].rank == kNone) {
          return;
        }
        const TriangleMeshView& mesh = work.mesh;
        const Index middle = firstPoint + numbers[i];
        const Index triangle = firstTriangle + 2 * numbers[i];
        // On a rim the second stays empty.
        for (Index side = 3 * triangle + 3; side < 3 * triangle + 6; ++side) {
          mesh.corners[side] = mesh.twins[side] = kNone;
        }
        mesh.points[middle] = places[i];
        stamps[middle] = round;
        attributes.Blend(middle, mesh.From(sides[i]), mesh.To(sides[i]), verdicts[i].share);
        SplitEdge(mesh, sides[i], middle, triangle);
        if (!work.frames.Empty()) {
          work.frames[middle] = FrameAt(mesh, middle);
        }
      });
}

void Editor::Collapse(Span<const Index> sides, Span<const Verdict> verdicts, Span<const Vec3> places) {
  const Workpiece work = Work();
  const PointAttributesView attributes = front_.PointAttributes();
  ForEach(
      "collapse edges", sides.Count(), GYRE_LAMBDA(Index i) {
        if (verdicts[i].rank == kNone) {
          return;
        }
        const Index kept = work.mesh.From(sides[i]);
        work.mesh.points[kept] = places[i];
        attributes.Blend(kept, kept, work.mesh.To(sides[i]), verdicts[i].share);
        CollapseEdge(work.mesh, sides[i]);
        if (!work.frames.Empty()) {
          work.frames[kept] = FrameAt(work.mesh, kept);
        }
      });
}

} // namespace gyre::GYRE_BACKEND
