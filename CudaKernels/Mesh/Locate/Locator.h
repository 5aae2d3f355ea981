#pragma once

#include "Mesh/Locate/CellBvh.h"
#include "Mesh/Locate/Slivers.h"
#include "Mesh/Locate/Walk/GridWalker.h"
#include "Mesh/Locate/Walk/SolidWalker.h"
#include "Mesh/Locate/Walk/SurfaceWalker.h"
#include "Mesh/Topology/Skin/MergeCandidates.h"

namespace gyre::GYRE_BACKEND {

/// A query for the locator: which cell contains a point, or which lies behind a face, perhaps across a gap.
struct Probe {
  Vec3 point{};
  /// From the point on the face to the far side of the widest gap allowed; zero for a user's point.
  Vec3 reach{};
  /// The share of `reach` that just clears the face.
  double clearance = 0;
  /// The width of the widest gap allowed, normal to the face.
  double width = 0;
  /// How many places along `reach` are tried, the far end last.
  std::int32_t stops = 1;
  /// 1 if the probe enters through a periodic face, where no wall can block it. Wide, so that there is no
  /// padding.
  std::int32_t isThroughPair = 0;

  GYRE_HOST_FN Vec3 Near() const { return point + reach * clearance; }
  GYRE_HOST_FN Box Bounds() const { return Box::Around(Near()) + Box::Around(point + reach); }
};

/// Point location in the cells of this rank: a BVH gives the candidates, and a walker tests each.
struct Locator {
  CellBvhView tree;
  BvhView gridBvh;
  SliversView slivers;
  Box bounds;
  SolidWalker<false> solids;
  SurfaceWalker surfaces;
  GridWalker grids;
  /// Whether `grids` is the walker, so that a location needs no simplex of its cell.
  bool indexesDirectly;

  /// Rules out a probe from a face by the bounds. A 2D mesh never does, since a point above a crease may lie
  /// outside them.
  GYRE_FN bool MayFind(const Probe& probe) const {
    return solids.mesh.dimension == 2 || bounds.Overlaps(probe.Bounds());
  }

  /// A cell across the gap counts as missed by its distance, so that the nearest wins on whichever rank.
  GYRE_FN Found Find(const Probe& probe) const {
    const Found nearby = FindNear(probe);
    return nearby.Exists() ? nearby : probe.clearance == 0 ? FindBesideSliver(probe.point) : FindFar(probe);
  }

  GYRE_FN Found FindNear(const Probe& probe) const {
    return RejectBehindWall(probe, FindPoint(probe.Near(), {0, probe.clearance * Norm(probe.reach), 0}));
  }

  GYRE_FN Found FindFar(const Probe& probe) const {
    const double length = Norm(probe.reach);
    Found found;
    for (int stop = 1; stop <= probe.stops && !found.Exists(); ++stop) {
      const double share = static_cast<double>(stop) / probe.stops;
      // The far end may lie in the crack between two of the cells behind the face.
      const LocateTolerance tolerance = stop < probe.stops ? LocateTolerance{0, probe.clearance * length, 0}
                                                           : LocateTolerance{0.5 * probe.width, length, 0};
      found = RejectBehindWall(probe, FindPoint(probe.point + probe.reach * share, tolerance));
      found.miss += share * length;
    }
    return found;
  }

  /// The probe for the cell behind the face through which a walk left cell c. `gap` is a share of the cell's
  /// shortest edge.
  GYRE_COLD_FN Probe ProbeBehind(Index c, Exit exit, Vec3 heading, double gap) const {
    // The probe keeps the walk's direction only if the cosine of its angle to the face's normal is at least
    // this.
    constexpr double kMinSteepness = 0.1;
    constexpr double kMaxStops = 16;
    const MeshView& mesh = solids.mesh;
    const Cell cell = mesh.CellAt(c);
    const double edge = ShortestEdge(mesh, cell);
    const double clear = 1e-9 * edge + 16 * RoundingAt(exit.point, edge) + 4 * exit.blur;
    const double width = Max(ReachOf(mesh, cell, gap), 2 * clear);
    // Past a corner of a surface, anything but the shortest way out would miss the cell behind the edge.
    const Vec3 direction = mesh.dimension == 2 ? exit.outward : Normalized(heading);
    const double steepness = Dot(direction, exit.outward);
    const Vec3 sideways = (direction - exit.outward * steepness) / Max(steepness, kMinSteepness);
    // What lies behind a face lies beside its cell. A longer slant would carry a line along inside a thin
    // solid.
    const Box box = BoundsOf(mesh, cell, cell.CornerCount());
    const double slant = Min(width, 0.5 * Norm(box.high - box.low) / Max(Norm(sideways), 1.0));
    const Vec3 reach = exit.outward * width + sideways * slant;
    // The gap is mostly narrower than the widest allowed, and the nearest cell counts.
    const auto stops = static_cast<std::int32_t>(Min(kMaxStops, 1 + 2 * Norm(reach) / edge));
    return {exit.point, reach, clear / width, width, stops};
  }

private:
  GYRE_COLD_FN Found FindBesideSliver(Vec3 point) const {
    Found best;
    slivers.tree.ForEachOverlap({point, point}, [&](Index i) {
      const Sliver& sliver = slivers.all[i];
      const Found found = FindInCell(static_cast<Index>(sliver.cell), point, {sliver.width, sliver.width, 0});
      best = found.Beats(best) ? found : best;
    });
    return best;
  }

  /// Rejects a location that could only be reached through a wall. The wall may be a face of the far cell
  /// alone.
  GYRE_FN Found RejectBehindWall(const Probe& probe, const Found& found) const {
    const bool mayBeWalled = found.Exists() && probe.clearance > 0 && probe.isThroughPair == 0 &&
                             !solids.faceNeighbours.contacts.boundariesAtPoint.Empty();
    return mayBeWalled && IsBehindWall(found, probe.point - probe.reach) ? Found{} : found;
  }

  GYRE_COLD_FN bool IsBehindWall(Found found, Vec3 outside) const {
    const auto meetsWall = [&](const auto& walker) {
      auto cursor = walker.Open(found.where);
      Exit exit;
      return !walker.Walk(cursor, found.point, outside, exit) &&
             walker.faceNeighbours.IsWall(cursor.where.cell, exit.face);
    };
    if (indexesDirectly) {
      return meetsWall(grids);
    }
    return solids.mesh.dimension == 3 ? meetsWall(solids) : meetsWall(surfaces);
  }

  struct ToleranceOf {
    const MeshView& mesh;
    Vec3 point;
    /// Zero for a user's point.
    LocateTolerance behindFace;

    GYRE_FN LocateTolerance operator()(double cellLength) const {
      return behindFace.above == 0 ? SeedTolerance(mesh, point, cellLength) : behindFace;
    }
  };

  GYRE_COLD_FN Found FindInCell(Index c, Vec3 point, LocateTolerance behindFace) const {
    const ToleranceOf toleranceAt{solids.mesh, point, behindFace};
    return solids.mesh.dimension == 3 ? solids.FindIn(c, point, toleranceAt)
                                      : surfaces.FindIn(c, point, toleranceAt);
  }

  GYRE_COLD_FN Found FindPoint(Vec3 point, LocateTolerance behindFace) const {
    const MeshView& mesh = solids.mesh;
    Found best;
    const auto consider = [&](const Found& found) { best = found.Beats(best) ? found : best; };
    if (!IsFinite(point)) {
      return best;
    }
    tree.ForEachCandidate(point, [&](Index c) {
      if (PaddedBounds(mesh, c).Overlaps({point, point})) {
        consider(FindInCell(c, point, behindFace));
      }
    });
    gridBvh.ForEachOverlap({point, point}, [&](Index g) {
      const Found found = grids.FindIn(mesh.grids[g], point, ToleranceOf{mesh, point, behindFace});
      consider(indexesDirectly || !found.Exists() ? found : FindInCell(found.where.cell, point, behindFace));
    });
    return best;
  }
};

} // namespace gyre::GYRE_BACKEND
