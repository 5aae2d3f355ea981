#include "Analysis/VortexCores/Linking.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// How far the cell reaches from its first corner.
GYRE_FN double RadiusOf(const MeshView& mesh, const Cell& cell) {
  double squared = 0;
  for (int k = 1; k < cell.CornerCount(); ++k) {
    squared = Max(squared, SquaredNorm(mesh.Position(cell[k]) - mesh.Position(cell[0])));
  }
  return std::sqrt(squared);
}

/// The step's length over the cell's extent in its direction.
GYRE_FN double SpanOf(const MeshView& mesh, const Cell& cell, const Vec3& step) {
  const Vec3 origin = mesh.Position(cell[0]);
  double low = 0;
  double high = 0;
  for (int k = 1; k < cell.CornerCount(); ++k) {
    const Vec3 offset = mesh.Position(cell[k]) - origin;
    low = Min(low, Dot(offset, step));
    high = Max(high, Dot(offset, step));
  }
  // A core that all but meets a node crosses many faces there, and those tiny steps count as none.
  const double squared = SquaredNorm(step);
  return squared > 1e-4 * (high - low) && Norm(step) > 3e-9 * RadiusOf(mesh, cell)
             ? Min(squared / (high - low), 1.0)
             : 0;
}

/// Pairs up the ports that open into one cell, by greedy matching and then 2-opt swaps.
struct Pairing {
  Span<CorePoint> corePoints;
  Span<const Crossing> crossings;
  Span<const Index> ports;
  /// More than any distance in the cell.
  double size;

  GYRE_FN Index& Link(Index port) const { return corePoints[port / 2].links[port % 2]; }

  GYRE_FN void Join(Index a, Index b) const {
    Link(a) = b;
    Link(b) = a;
  }

  /// The cost is low for two core points that lie along each other's axis and swirl the same way, one leading
  /// in and one out.
  GYRE_FN double Cost(Index portA, Index portB) const {
    const CorePoint& a = corePoints[portA / 2];
    const CorePoint& b = corePoints[portB / 2];
    const Vec3 step = b.position - a.position;
    const Vec3 headingA = HeadingOf(a, crossings[portA / 2]);
    const Vec3 headingB = HeadingOf(b, crossings[portB / 2]);
    const double distance = Norm(step) / 8 + Norm(Cross(step, headingA)) + Norm(Cross(step, headingB));
    const bool agree = Dot(headingA, headingB) > 0;
    const bool collide = agree && a.forward != kNone && b.forward != kNone &&
                         (a.forward == portA % 2) == (b.forward == portB % 2);
    return distance * (Dot(a.axis, b.axis) < 0 ? 4 : 1) + (collide ? size : 0);
  }

  GYRE_FN void JoinCheapest() const {
    Index best[2] = {kNone, kNone};
    double minimum = kInfinity;
    for (Index i = 0; i < ports.Count(); ++i) {
      for (Index j = 0; j < i && Link(ports[i]) == kNone; ++j) {
        const double cost = Link(ports[j]) == kNone ? Cost(ports[i], ports[j]) : kInfinity;
        if (cost < minimum) {
          minimum = cost;
          best[0] = ports[i];
          best[1] = ports[j];
        }
      }
    }
    if (best[0] != kNone) {
      Join(best[0], best[1]);
    }
  }

  /// Trades partners between two pairs where that is cheaper, as when a core leaves a cell and comes back.
  GYRE_FN bool SwapPartners() const {
    for (const Index a : ports) {
      for (const Index c : ports) {
        const Index b = Link(a);
        const Index d = Link(c);
        if (a != c && b != c && b != kNone && d != kNone &&
            Cost(a, c) + Cost(b, d) < 0.999 * (Cost(a, b) + Cost(c, d))) {
          Join(a, c);
          Join(b, d);
          return true;
        }
      }
    }
    return false;
  }

  GYRE_FN void JoinAll() const {
    if (ports.Count() == 2) {
      Join(ports[0], ports[1]);
      return;
    }
    for (Index pair = 0; pair < ports.Count() / 2; ++pair) {
      JoinCheapest();
    }
    for (Index trade = 0; trade < ports.Count() && SwapPartners(); ++trade) {
    }
  }
};

/// Both cells on a seam find the same crossing, and its two core points are called twins. This links each to
/// its twin, the nearest where there are several, and returns whether any lies on a seam.
bool LinkTwins(Span<CorePoint> corePoints, Span<const Rigid> transforms) {
  const Buffer<Index> seamBuffer = Select(
      "select core points on seams", corePoints.Count(),
      GYRE_LAMBDA(Index i) { return corePoints[i].seam != 0; });
  const Span<const Index> onSeams = seamBuffer.Read();
  if (onSeams.Empty()) {
    return false;
  }
  Buffer<std::uint64_t> keyBuffer = Tabulate<std::uint64_t>(
      "key core points", onSeams.Count(), GYRE_LAMBDA(Index i) { return corePoints[onSeams[i]].seam; });
  const Buffer<Index> orderBuffer = SortKeys(keyBuffer, 64);
  const Span<const std::uint64_t> keys = keyBuffer.Read();
  const Span<const Index> order = orderBuffer.Read();
  ForEach(
      "link across seams", keys.Count(), GYRE_LAMBDA(Index first) {
        if (first > 0 && keys[first - 1] == keys[first]) {
          return;
        }
        for (Index i = first; i < keys.Count() && keys[i] == keys[first]; ++i) {
          CorePoint& corePoint = corePoints[onSeams[order[i]]];
          Index twin = kNone;
          double nearest = kInfinity;
          for (Index j = i + 1; corePoint.links[1] == kNone && j < keys.Count() && keys[j] == keys[first];
               ++j) {
            const CorePoint& other = corePoints[onSeams[order[j]]];
            const bool isSeam = corePoint.coupling == kNone;
            const bool isOpposite =
                isSeam ? other.cell != corePoint.cell || other.sources[0].rank != corePoint.sources[0].rank
                       : other.coupling != corePoint.coupling;
            const double squared =
                SquaredNorm((isSeam ? other.position : transforms[corePoint.coupling](other.position)) -
                            corePoint.position);
            if (isOpposite && other.links[1] == kNone && squared < nearest) {
              nearest = squared;
              twin = onSeams[order[j]];
            }
          }
          if (twin != kNone) {
            corePoint.links[1] = 2 * twin + 1;
            corePoints[twin].links[1] = 2 * onSeams[order[i]] + 1;
          }
        }
      });
  return true;
}

/// Merges each pair of twins, so that the chains are those of the undivided mesh.
Buffer<CorePoint> FuseTwins(Span<const CorePoint> corePoints) {
  const auto twinOf = GYRE_LAMBDA(Index i) {
    return corePoints[i].seam != 0 && corePoints[i].coupling == kNone && corePoints[i].links[1] != kNone
               ? corePoints[i].links[1] / 2
               : i;
  };
  const Buffer<CorePoint> fused = Tabulate<CorePoint>(
      "fuse twins", corePoints.Count(), GYRE_LAMBDA(Index i) {
        CorePoint corePoint = corePoints[i];
        if (const Index twin = twinOf(i); twin != i) {
          corePoint.links[1] = corePoints[twin].links[0];
          corePoint.spans[1] = corePoints[twin].spans[0];
          corePoint.sources[1] = corePoints[twin].sources[0];
          if (SquaredNorm(corePoints[twin].continuation) > 0) {
            corePoint.continuation = corePoints[twin].continuation;
            corePoint.looseSide = 1;
          }
        }
        for (Index& link : corePoint.links) {
          link = link != kNone && twinOf(link / 2) < link / 2 ? 2 * twinOf(link / 2) + 1 : link;
        }
        return corePoint;
      });
  return KeepCorePoints(
      "drop twins", fused.Read(), GYRE_LAMBDA(Index i) { return twinOf(i) >= i; });
}

} // namespace

void LinkInCells(const MeshView& mesh, const Crossings& crossings, Span<CorePoint> corePoints) {
  const Span<const Crossing> all = crossings.all.Read();
  const Span<const Index> cells = crossings.cells.Read();
  const ListsView<Index> portsOfCell = crossings.portsOfCell.Read();
  ForEach(
      "link core points in cells", cells.Count(), GYRE_LAMBDA(Index i) {
        const Cell cell = mesh.CellAt(cells[i]);
        const Pairing pairing{corePoints, all, portsOfCell[i], 8 * RadiusOf(mesh, cell)};
        pairing.JoinAll();
        for (const Index port : pairing.ports) {
          if (const Index other = pairing.Link(port); other != kNone) {
            const Vec3 step =
                corePoints[Max(port, other) / 2].position - corePoints[Min(port, other) / 2].position;
            corePoints[port / 2].spans[port % 2] = SpanOf(mesh, cell, step);
          }
        }
      });
}

Buffer<CorePoint> JoinTwins(Buffer<CorePoint> own, Span<const Rigid> transforms) {
  return LinkTwins(own.Write(), transforms) ? FuseTwins(own.Read()) : std::move(own);
}

} // namespace gyre::GYRE_BACKEND
