#include "Analysis/VortexCores/Stitching.h"

#include "Mesh/Locate/Bvh.h"
#include "Mesh/Locate/CoveringCells.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN double DiagonalOfCell(const MeshView& mesh, Index c) {
  const Box box = BoundsOf(mesh, mesh.CellAt(c), mesh.CellAt(c).CornerCount());
  return Norm(box.high - box.low);
}

void MarkCoveredCorePoints(const MeshView& mesh, Span<CorePoint> corePoints) {
  // The probe is moved towards the cell's middle, so that a finer neighbour behind the face does not count.
  constexpr double kInset = 1e-3;
  const Index rank = Ranks().Rank();
  const Buffer<CoverProbe> probes = Tabulate<CoverProbe>(
      "probe core points", corePoints.Count(), GYRE_LAMBDA(Index i) {
        const CorePoint& corePoint = corePoints[i];
        const Cell cell = mesh.CellAt(corePoint.cell);
        return CoverProbe{corePoint.position +
                              (VertexMean(mesh, cell, cell.CornerCount()) - corePoint.position) * kInset,
                          PrecedenceOf(mesh, rank, corePoint.cell),
                          {rank, corePoint.cell}};
      });
  const Buffer<Cover> coverBuffer = FindCovers(mesh, Neighbourhood(mesh), probes.Read());
  const Span<const Cover> covers = coverBuffer.Read();
  ForEach(
      "mark covered core points", corePoints.Count(), GYRE_LAMBDA(Index i) {
        CorePoint& corePoint = corePoints[i];
        corePoint.isCovered = covers[i].Exists() ? 1 : 0;
        for (int side = 0; side < 2; ++side) {
          if (const Index link = corePoint.links[side]; link != kNone && covers[link / 2].Exists()) {
            const Vec3 step = corePoints[link / 2].position - corePoint.position;
            corePoint.looseSide = side;
            corePoint.continuation = Normalized(step) * (1.5 * DiagonalOfCell(mesh, corePoint.cell));
          }
        }
      });
}

struct EndSearch {
  Span<CorePoint> corePoints;
  Span<const Index> ends;
  Span<const Rigid> transforms;
  BvhView tree;

  GYRE_FN bool IsLoose(Index i) const {
    return corePoints[ends[i]].links[corePoints[ends[i]].looseSide] == kNone;
  }

  /// The transform that brings the other end into this one's copy of the mesh.
  GYRE_FN Rigid TransformOf(const CorePoint& corePoint) const {
    return corePoint.coupling == kNone ? Rigid() : transforms[corePoint.coupling];
  }

  GYRE_FN Index FindNearest(Index i) const {
    const CorePoint& corePoint = corePoints[ends[i]];
    const Rigid transform = TransformOf(corePoint);
    Index nearest = kNone;
    double minimum = kInfinity;
    tree.ForEachOverlap(
        Box::Around(transform.Inverted()(corePoint.position), Norm(corePoint.continuation)), [&](Index j) {
          const CorePoint& other = corePoints[ends[j]];
          const double squared = SquaredNorm(transform(other.position) - corePoint.position);
          const bool fits =
              IsLoose(j) &&
              other.coupling == (corePoint.coupling == kNone ? kNone : corePoint.coupling ^ 1) &&
              Dot(corePoint.continuation, transform.linear * other.continuation) < 0 &&
              Dot(corePoint.axis, transform.linear * other.axis) >= 0 &&
              squared <= Max(SquaredNorm(corePoint.continuation), SquaredNorm(other.continuation));
          if (fits && (squared < minimum || (squared == minimum && j < nearest))) {
            minimum = squared;
            nearest = j;
          }
        });
    return nearest;
  }
};

} // namespace

void MarkLooseEnds(const DeviceMesh& deviceMesh, Span<const Crossing> crossings, Span<CorePoint> corePoints) {
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const MortarsView mortars = deviceMesh.FaceMortars().Read();
  // In a sheet, or around an axis, a crossing is a whole core.
  const bool hasLines =
      deviceMesh.FaceMortars().exist && mesh.dimension == 3 && !deviceMesh.Boundaries().revolution.Exists();
  ForEach(
      "mark core points on mortars", hasLines ? corePoints.Count() : 0, GYRE_LAMBDA(Index i) {
        const Crossing& crossing = crossings[i];
        const Index contact =
            crossing.point == kNone ? contacts.Find(crossing.cells[0], crossing.face) : kNone;
        if (contact != kNone && contacts.all[contact].mortar != kNone) {
          corePoints[i].looseSide = 1;
          corePoints[i].coupling = contacts.all[contact].coupling;
          // The line's own direction is added to the normal, since the next part may begin on a face at right
          // angles.
          const Index before = corePoints[i].links[0];
          const Vec3 step =
              before == kNone ? Vec3{} : corePoints[i].position - corePoints[before / 2].position;
          const Vec3 normal = mortars.faces[contacts.all[contact].mortar].normal;
          corePoints[i].continuation =
              Normalized(normal + Normalized(step)) * DiagonalOfCell(mesh, corePoints[i].cell);
        }
      });
  if (deviceMesh.HasOverlaps()) {
    MarkCoveredCorePoints(mesh, corePoints);
  }
}

void StitchLooseEnds(Span<CorePoint> corePoints, Span<const Rigid> transforms) {
  const Buffer<Index> endBuffer = Select(
      "select loose ends", corePoints.Count(),
      GYRE_LAMBDA(Index i) { return SquaredNorm(corePoints[i].continuation) > 0; });
  const Span<const Index> ends = endBuffer.Read();
  const auto boxOf = GYRE_LAMBDA(Index i) {
    return Box::Around(corePoints[ends[i]].position, Norm(corePoints[ends[i]].continuation));
  };
  const Bvh tree = BuildBvh(Tabulate<Box>("bound loose ends", ends.Count(), boxOf).Read());
  const EndSearch search{corePoints, ends, transforms, tree.Read()};
  // An end whose nearest was taken gets another turn.
  for (int round = 0; round < (ends.Empty() ? 0 : 3); ++round) {
    const Buffer<Index> nearestBuffer = Tabulate<Index>(
        "find nearest ends", ends.Count(),
        GYRE_LAMBDA(Index i) { return search.IsLoose(i) ? search.FindNearest(i) : kNone; });
    const Span<const Index> nearest = nearestBuffer.Read();
    ForEach(
        "stitch ends", ends.Count(), GYRE_LAMBDA(Index i) {
          if (nearest[i] == kNone || nearest[nearest[i]] != i) {
            return;
          }
          CorePoint& corePoint = corePoints[ends[i]];
          const CorePoint& other = corePoints[ends[nearest[i]]];
          // A step along the interface is no part of the core: the two ends are then one point.
          const Vec3 along = Normalized(Normalized(corePoint.continuation) - Normalized(other.continuation));
          const double span = 2 * Dot(other.position - corePoint.position, along) /
                              Max(Norm(corePoint.continuation), Norm(other.continuation));
          corePoint.links[corePoint.looseSide] = 2 * ends[nearest[i]] + other.looseSide;
          corePoint.spans[corePoint.looseSide] =
              corePoint.coupling == kNone && span > 0.2 ? Min(span, 1.0) : 0;
        });
  }
}

} // namespace gyre::GYRE_BACKEND
