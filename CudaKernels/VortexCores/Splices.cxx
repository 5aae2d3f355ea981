#include "VortexCores/Splices.h"

#include "Mesh/Locate/Bvh.h"
#include "Mesh/Locate/CoveringCells.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN double DiagonalOfCell(const MeshView& mesh, Index c) {
  const Box box = BoundsOf(mesh, mesh.CellAt(c), mesh.CellAt(c).CornerCount());
  return Norm(box.high - box.low);
}

void MarkCoveredBeads(const MeshView& mesh, Span<Bead> beads) {
  // Towards the cell's middle, so that a finer neighbour behind the face does not count.
  constexpr double kInset = 1e-3;
  const Index rank = Ranks().Rank();
  const Buffer<CoverProbe> probes = Tabulate<CoverProbe>(
      "probe beads", beads.Count(), GYRE_LAMBDA(Index i) {
        const Bead& bead = beads[i];
        const Cell cell = mesh.CellAt(bead.cell);
        return CoverProbe{bead.position +
                              (VertexMean(mesh, cell, cell.CornerCount()) - bead.position) * kInset,
                          PrecedenceOf(mesh, rank, bead.cell),
                          {rank, bead.cell}};
      });
  const Buffer<Cover> coverBuffer = FindCovers(mesh, Neighbourhood(mesh), probes.Read());
  const Span<const Cover> covers = coverBuffer.Read();
  ForEach(
      "mark covered beads", beads.Count(), GYRE_LAMBDA(Index i) {
        Bead& bead = beads[i];
        bead.isCovered = covers[i].Exists() ? 1 : 0;
        for (int side = 0; side < 2; ++side) {
          if (const Index link = bead.links[side]; link != kNone && covers[link / 2].Exists()) {
            const Vec3 step = beads[link / 2].position - bead.position;
            bead.looseSide = side;
            bead.onwards = Normalized(step) * (1.5 * DiagonalOfCell(mesh, bead.cell));
          }
        }
      });
}

struct EndSearch {
  Span<Bead> beads;
  Span<const Index> ends;
  Span<const Rigid> transforms;
  BvhView tree;

  GYRE_FN bool IsLoose(Index i) const { return beads[ends[i]].links[beads[ends[i]].looseSide] == kNone; }

  /// The other end as this one sees it.
  GYRE_FN Rigid TransformOf(const Bead& bead) const {
    return bead.coupling == kNone ? Rigid() : transforms[bead.coupling];
  }

  GYRE_FN Index FindNearest(Index i) const {
    const Bead& bead = beads[ends[i]];
    const Rigid transform = TransformOf(bead);
    Index nearest = kNone;
    double least = kInfinity;
    tree.ForEachOverlap(Box::Around(transform.Inverted()(bead.position), Norm(bead.onwards)), [&](Index j) {
      const Bead& other = beads[ends[j]];
      const double squared = SquaredNorm(transform(other.position) - bead.position);
      const bool fits = IsLoose(j) &&
                        other.coupling == (bead.coupling == kNone ? kNone : bead.coupling ^ 1) &&
                        Dot(bead.onwards, transform.linear * other.onwards) < 0 &&
                        Dot(bead.axis, transform.linear * other.axis) >= 0 &&
                        squared <= Max(SquaredNorm(bead.onwards), SquaredNorm(other.onwards));
      if (fits && (squared < least || (squared == least && j < nearest))) {
        least = squared;
        nearest = j;
      }
    });
    return nearest;
  }
};

} // namespace

void MarkLooseEnds(const DeviceMesh& deviceMesh, Span<const Crossing> crossings, Span<Bead> beads) {
  const MeshView mesh = deviceMesh.View();
  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const MortarsView mortars = deviceMesh.FaceMortars().Read();
  // In a sheet, or around an axis, a crossing is a whole core.
  const bool hasLines =
      deviceMesh.FaceMortars().exist && mesh.dimension == 3 && !deviceMesh.Boundaries().revolution.Exists();
  ForEach(
      "mark beads on mortars", hasLines ? beads.Count() : 0, GYRE_LAMBDA(Index i) {
        const Crossing& crossing = crossings[i];
        const Index contact =
            crossing.point == kNone ? contacts.Find(crossing.cells[0], crossing.face) : kNone;
        if (contact != kNone && contacts.all[contact].mortar != kNone) {
          beads[i].looseSide = 1;
          beads[i].coupling = contacts.all[contact].coupling;
          // With the line's own direction, since the next part may begin on a face at right angles.
          const Index before = beads[i].links[0];
          const Vec3 step = before == kNone ? Vec3{} : beads[i].position - beads[before / 2].position;
          const Vec3 normal = mortars.faces[contacts.all[contact].mortar].normal;
          beads[i].onwards = Normalized(normal + Normalized(step)) * DiagonalOfCell(mesh, beads[i].cell);
        }
      });
  if (deviceMesh.HasOverlaps()) {
    MarkCoveredBeads(mesh, beads);
  }
}

void SpliceEnds(Span<Bead> beads, Span<const Rigid> transforms) {
  const Buffer<Index> endBuffer = Select(
      "select loose ends", beads.Count(), GYRE_LAMBDA(Index i) { return SquaredNorm(beads[i].onwards) > 0; });
  const Span<const Index> ends = endBuffer.Read();
  const auto boxOf = GYRE_LAMBDA(Index i) {
    return Box::Around(beads[ends[i]].position, Norm(beads[ends[i]].onwards));
  };
  const Bvh tree = BuildBvh(Tabulate<Box>("bound loose ends", ends.Count(), boxOf).Read());
  const EndSearch search{beads, ends, transforms, tree.Read()};
  // An end whose nearest was taken gets another turn.
  for (int round = 0; round < (ends.Empty() ? 0 : 3); ++round) {
    const Buffer<Index> nearestBuffer = Tabulate<Index>(
        "find nearest ends", ends.Count(),
        GYRE_LAMBDA(Index i) { return search.IsLoose(i) ? search.FindNearest(i) : kNone; });
    const Span<const Index> nearest = nearestBuffer.Read();
    ForEach(
        "splice ends", ends.Count(), GYRE_LAMBDA(Index i) {
          if (nearest[i] == kNone || nearest[nearest[i]] != i) {
            return;
          }
          Bead& bead = beads[ends[i]];
          const Bead& other = beads[ends[nearest[i]]];
          // A step along the interface is no part of the core: the two ends are then one point.
          const Vec3 along = Normalized(Normalized(bead.onwards) - Normalized(other.onwards));
          const double span =
              2 * Dot(other.position - bead.position, along) / Max(Norm(bead.onwards), Norm(other.onwards));
          bead.links[bead.looseSide] = 2 * ends[nearest[i]] + other.looseSide;
          bead.spans[bead.looseSide] = bead.coupling == kNone && span > 0.2 ? Min(span, 1.0) : 0;
        });
  }
}

} // namespace gyre::GYRE_BACKEND
