#include "Analysis/VortexCores/Lines.h"

#include "Core/Exec/Primitives/DisjointSets.h"
#include "Mesh/Topology/Skin/Sweep.h"

#include <numeric>

namespace gyre::GYRE_BACKEND {
namespace {

/// A line's direction is taken over this many cells to each side, since single segments zigzag with the
/// mesh. It is no round number, so that no regular grid's spans add up to it exactly.
constexpr double kTangentSpan = 1.937;
/// A direction over kTangentSpan would hide a short hook, so over this many cells the line must at least not
/// run backwards.
constexpr double kHookSpan = 0.237;

GYRE_FN Index LinkOf(Span<const CorePoint> corePoints, Index port) {
  return corePoints[port / 2].links[port % 2];
}

/// Calls visit(port) with the port by which the chain leaves each core point, until that returns false, the
/// chain ends, or it is back at the start. Returns the last port visited.
template <class Visit>
GYRE_FN Index Walk(Span<const CorePoint> corePoints, Index start, const Visit& visit) {
  for (Index port = start;;) {
    const Index arrival = LinkOf(corePoints, port);
    if (!visit(port) || arrival == kNone || (arrival ^ 1) == start) {
      return port;
    }
    port = arrival ^ 1;
  }
}

/// Whether the core point appears in the output. Of those that coincide, the last stands for all.
GYRE_FN bool IsPoint(Span<const CorePoint> corePoints, Index port) {
  return corePoints[port / 2].spans[port % 2] > 0 || LinkOf(corePoints, port) == kNone ||
         Wraps(corePoints, port);
}

/// Among core points that coincide the line may turn any way, as it does at a stagnation point.
GYRE_FN bool HasDirection(Span<const CorePoint> corePoints, Index i) {
  return corePoints[i].forward != kNone && IsPoint(corePoints, 2 * i) && IsPoint(corePoints, 2 * i + 1);
}

/// The position this many cells along the chain, unwrapped through any periodic faces on the way.
GYRE_FN Vec3 PositionAhead(Span<const CorePoint> corePoints, Span<const Rigid> transforms, Index start,
                           double cells) {
  double span = 0;
  Rigid toStart;
  Vec3 position{};
  Walk(corePoints, start, [&](Index port) {
    const CorePoint& corePoint = corePoints[port / 2];
    const bool isShort = span < cells;
    span += corePoint.spans[port % 2];
    position = toStart(corePoint.position);
    if (Wraps(corePoints, port)) {
      toStart = toStart * transforms[corePoint.coupling];
    }
    return isShort;
  });
  return position;
}

/// Starts at an end of the chain. A ring starts at a core point that is chosen by position, so that the
/// numbering does not matter, and behind a periodic face if it passes any.
GYRE_FN CoreLine FindStart(Span<const CorePoint> corePoints, Index corePoint) {
  Index lowest = 2 * corePoint;
  const Index last = Walk(corePoints, 2 * corePoint, [&](Index port) {
    const bool isLower =
        SweepView::KeyAt(corePoints[port / 2].position) < SweepView::KeyAt(corePoints[lowest / 2].position);
    const bool isBehindFace = Wraps(corePoints, port ^ 1);
    lowest = (isBehindFace == Wraps(corePoints, lowest ^ 1) ? isLower : isBehindFace) ? port : lowest;
    return true;
  });
  const bool isRing = LinkOf(corePoints, last) != kNone;
  return {isRing ? lowest : last ^ 1, 0, isRing && !Wraps(corePoints, lowest ^ 1), 0, 0, 0};
}

GYRE_FN CoreLine Trace(Span<const CorePoint> corePoints, Index first, const Vec3& referenceVelocity) {
  CoreLine line = FindStart(corePoints, first);
  double downstream = 0;
  double withVorticity = 0;
  std::uint64_t periods = 0;
  const Index last = Walk(corePoints, line.start, [&](Index port) {
    const CorePoint& corePoint = corePoints[port / 2];
    line.points += IsPoint(corePoints, port) ? 1 : 0;
    if (Wraps(corePoints, port)) {
      periods +=
          corePoint.coupling % 2 == 0 ? Scramble(corePoint.coupling) : -Scramble(corePoint.coupling ^ 1);
    } else if (const Index link = LinkOf(corePoints, port); link != kNone) {
      const CorePoint& next = corePoints[link / 2];
      const Vec3 step = next.position - corePoint.position;
      line.length += Norm(step);
      line.span += corePoint.spans[port % 2];
      line.roundness += Norm(step) * (corePoint.roundness + next.roundness) / 2;
      downstream += Dot(step, corePoint.velocity + next.velocity - referenceVelocity * 2.0);
      withVorticity += Dot(step, Vorticity(corePoint.gradient + next.gradient));
    }
    return true;
  });
  line.roundness = line.length > 0 ? line.roundness / line.length : 1;
  // The swirl's speed one cell from the core is the measure of whether anything flows along it.
  const bool flows = std::fabs(downstream) * line.span > 1e-3 * std::fabs(withVorticity) * line.length;
  const int mirrors = (corePoints[line.start / 2].place == CorePointPlace::OnMirror ? 1 : 0) +
                      (corePoints[last / 2].place == CorePointPlace::OnMirror ? 1 : 0);
  const bool isEndless =
      line.span > 0 && (mirrors == 2 || (periods != 0 && LinkOf(corePoints, last) != kNone));
  line.span = isEndless ? kInfinity : line.span * (1 + mirrors);
  if ((flows ? downstream : withVorticity) < 0) {
    line.start = (line.isClosed ? line.start : last) ^ 1;
  }
  return line;
}

/// Larger sizes come first. Mirror images tie but for round-off, so only the leading bits count.
GYRE_FN std::uint64_t SortKeyOf(double size) {
  const double awayFromRoundNumbers = size * 0.8414709848078965;
  std::uint64_t bits = 0;
  memcpy(&bits, &awayFromRoundNumbers, sizeof(bits));
  return ~bits >> 32;
}

/// The order depends on the cores alone, so every partition gives the same ids.
template <class SizeOf>
Cores List(Span<const CorePoint> corePoints, Span<const CoreLine> unsorted, const SizeOf& sizeOf) {
  Buffer<std::uint64_t> keys = Tabulate<std::uint64_t>(
      "key cores by place", unsorted.Count(),
      GYRE_LAMBDA(Index i) { return SweepView::KeyAt(corePoints[unsorted[i].start / 2].position); });
  const Buffer<Index> placeOrder = SortKeys(keys, SweepView::kKeyBits);
  const Span<const Index> byPlace = placeOrder.Read();
  keys = Tabulate<std::uint64_t>(
      "key cores by size", unsorted.Count(),
      GYRE_LAMBDA(Index i) { return SortKeyOf(sizeOf(unsorted[byPlace[i]])); });
  const Buffer<Index> sizeOrder = SortKeys(keys, 32);
  const Span<const Index> bySize = sizeOrder.Read();

  Cores cores;
  cores.lines = Tabulate<CoreLine>(
      "order cores", unsorted.Count(), GYRE_LAMBDA(Index i) { return unsorted[byPlace[bySize[i]]]; });
  const Span<const CoreLine> lines = cores.lines.Read();
  cores.keys = Tabulate<Tuple<std::uint64_t, 2>>(
      "keep keys of cores", Ranks().Size() > 1 ? lines.Count() : 0, GYRE_LAMBDA(Index i) {
        return Tuple<std::uint64_t, 2>{{SortKeyOf(sizeOf(lines[i])) & 0xffffffff,
                                        SweepView::KeyAt(corePoints[lines[i].start / 2].position)}};
      });
  Index total = 0;
  cores.ports.offsets = OffsetsFromCounts(
      "count core points", lines.Count(), GYRE_LAMBDA(Index i) { return lines[i].points; }, total);
  cores.ports.items = Buffer<Index>(total);
  const Span<const Index> offsets = cores.ports.offsets.Read();
  const Span<Index> ports = cores.ports.items.Write();
  ForEach(
      "list core points", lines.Count(), GYRE_LAMBDA(Index i) {
        Index at = offsets[i];
        Walk(corePoints, lines[i].start, [&](Index port) {
          if (IsPoint(corePoints, port)) {
            ports[at++] = port;
          }
          return true;
        });
        if (!lines[i].isClosed) { // So that a line starts on the boundary, and not just inside it.
          ports[offsets[i]] = lines[i].start;
        }
      });
  return cores;
}

} // namespace

Buffer<CorePoint> KeepAligned(Span<const CorePoint> corePoints, Span<const Rigid> transforms,
                              double maximumAngle, bool isSigned) {
  const double minCosine = std::cos(maximumAngle * kPi / 180);
  const auto isAligned = GYRE_LAMBDA(Index i) {
    const CorePoint& corePoint = corePoints[i];
    const Index forward = 2 * i + (corePoint.forward == 0 ? 0 : 1);
    const auto chordOver = [&](double cells) {
      return PositionAhead(corePoints, transforms, forward, cells) -
             PositionAhead(corePoints, transforms, forward ^ 1, cells);
    };
    const Vec3 chord = chordOver(kTangentSpan);
    const double minimum = minCosine * Norm(chord) * Norm(corePoint.axis);
    if (!isSigned || !HasDirection(corePoints, i)) {
      return std::fabs(Dot(chord, corePoint.axis)) >= minimum;
    }
    return Dot(chord, corePoint.axis) >= minimum && Dot(chordOver(kHookSpan), corePoint.axis) >= 0;
  };
  return KeepCorePoints("measure angles", corePoints, isAligned);
}

Buffer<CorePoint> DropLooseTwins(Span<const CorePoint> corePoints) {
  return KeepCorePoints(
      "drop loose twins", corePoints,
      GYRE_LAMBDA(Index i) { return corePoints[i].coupling == kNone || corePoints[i].links[0] != kNone; });
}

Buffer<CoreLine> TraceLines(Span<const CorePoint> corePoints, const Vec3& referenceVelocity) {
  const auto joinNeighbours = GYRE_LAMBDA(Index port, const DisjointSets& sets) {
    if (const Index link = LinkOf(corePoints, port); link > port) {
      sets.Join(port / 2, link / 2);
    }
  };
  const Buffer<Index> rootBuffer =
      ConnectedRoots("find chains", corePoints.Count(), 2 * corePoints.Count(), joinNeighbours);
  const Span<const Index> roots = rootBuffer.Read();
  const Buffer<Index> firstBuffer = Select(
      "select chains", corePoints.Count(), GYRE_LAMBDA(Index i) { return roots[i] == i; });
  const Span<const Index> firsts = firstBuffer.Read();
  return Tabulate<CoreLine>(
      "trace chains", firsts.Count(),
      GYRE_LAMBDA(Index i) { return Trace(corePoints, firsts[i], referenceVelocity); });
}

Buffer<Axis> ListTangents(Span<const CorePoint> corePoints, Span<const Rigid> transforms,
                          const Cores& cores) {
  const Span<const Index> ports = cores.ports.items.Read();
  return Tabulate<Axis>(
      "find tangents", ports.Count(), GYRE_LAMBDA(Index i) {
        const CorePoint& corePoint = corePoints[ports[i] / 2];
        const Vec3 chord = PositionAhead(corePoints, transforms, ports[i], kTangentSpan) -
                           PositionAhead(corePoints, transforms, ports[i] ^ 1, kTangentSpan);
        return Axis{corePoint.position,
                    SignedByVorticity(corePoint.gradient,
                                      Normalized(SquaredNorm(chord) > 0 ? chord : corePoint.axis))};
      });
}

Buffer<Index> ListUncrowded(Span<const CorePoint> corePoints, const Cores& cores) {
  constexpr double kPointsInCell = 32;
  const Span<const Index> offsets = cores.ports.offsets.Read();
  const Span<const Index> ports = cores.ports.items.Read();
  const auto list = GYRE_LAMBDA(Index core, Emit<Index> & emit) {
    const auto spanAfter = [&](Index i) { return corePoints[ports[i] / 2].spans[ports[i] % 2]; };
    double cells = 0;
    for (Index i = offsets[core]; i < offsets[core + 1]; ++i) {
      cells += spanAfter(i);
    }
    const bool isCrowded = offsets[core + 1] - offsets[core] > kPointsInCell * (cells + 0.5);
    double sinceLast = 1;
    for (Index i = offsets[core]; i < offsets[core + 1]; ++i) {
      if (!isCrowded || sinceLast * kPointsInCell >= 1) {
        emit(i);
        sinceLast = 0;
      }
      sinceLast += spanAfter(i);
    }
  };
  return Expand<Index>("thin out core points", Max(offsets.Count() - 1, 0), list).items;
}

Cores ListLines(Span<const CorePoint> corePoints, Span<const CoreLine> lines) {
  return List(
      corePoints, lines, GYRE_LAMBDA(const CoreLine& line) { return line.length; });
}

Buffer<Index> NumberCores(const Cores& cores, bool areSpread) {
  using Key = Tuple<std::uint64_t, 2>;
  std::vector<Index> numbers(cores.lines.Size());
  std::iota(numbers.begin(), numbers.end(), 0);
  if (areSpread) {
    const auto precedes = [](const Key& a, const Key& b) { return a[0] != b[0] ? a[0] < b[0] : a[1] < b[1]; };
    const std::vector<std::vector<Key>> all = Ranks().AllGatherLists(Download(cores.keys));
    const int here = Ranks().Rank();
    for (int rank = 0; rank < Ranks().Size(); ++rank) {
      const std::vector<Key>& keys = all[rank];
      for (std::size_t i = 0; rank != here && !keys.empty() && i < numbers.size(); ++i) {
        const auto end = rank < here ? std::upper_bound(keys.begin(), keys.end(), all[here][i], precedes)
                                     : std::lower_bound(keys.begin(), keys.end(), all[here][i], precedes);
        numbers[i] += static_cast<Index>(end - keys.begin());
      }
    }
  }
  return Upload(numbers);
}

Cores ListCentres(Span<const CorePoint> corePoints) {
  const Buffer<CoreLine> centres = Tabulate<CoreLine>(
      "make centres", corePoints.Count(),
      GYRE_LAMBDA(Index i) { return CoreLine{2 * i, 1, false, 0, 0, corePoints[i].roundness}; });
  return List(
      corePoints, centres.Read(),
      GYRE_LAMBDA(const CoreLine& line) { return corePoints[line.start / 2].strength; });
}

} // namespace gyre::GYRE_BACKEND
