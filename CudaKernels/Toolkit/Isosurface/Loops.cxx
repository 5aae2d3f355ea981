#include "Toolkit/Isosurface/Loops.h"

#include "Core/Exec/Primitives/SortList.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// How many levels a node is above.
using Band = std::uint16_t;
constexpr Band kNoBand = 0xffff;

struct Cut {
  Index cell;
  Index level;
};

struct BandRange {
  int low = kNoBand;
  int high = 0;

  GYRE_FN bool IsCut() const { return low < high && high != kNoBand; }
};

GYRE_FN BandRange BandsOf(const ConformingView& nodes, Span<const Band> bands, Index c) {
  BandRange range;
  const auto take = [&](Index node) {
    range = {Min<int>(range.low, bands[node]), Max<int>(range.high, bands[node])};
  };
  if (const Span<const Index> stream = nodes.StreamOf(c); !stream.Empty()) {
    ForEachStreamId(stream, take);
  } else if (nodes.mesh.IsMesh(c)) {
    const Cell cell = nodes.mesh.CellAt(c);
    ForEachUnrolled<4>(cell.CornerCount(), [&](int k) { take(cell[k]); });
  }
  return range;
}

Buffer<Index> SelectCutCells(const ConformingView& nodes, Span<const Band> bands) {
  const MeshView& mesh = nodes.mesh;
  if (mesh.uniformShape != Shape::Tetrahedron || !mesh.offsets.Empty() || !mesh.roles.Empty() ||
      !mesh.grids.Empty() || !nodes.streams.Empty()) {
    return Select(
        "select cut cells", mesh.cellCount,
        GYRE_LAMBDA(Index c) { return BandsOf(nodes, bands, c).IsCut(); });
  }
  // This pass is most of a slice's work.
  const Span<const Index> ids = mesh.connectivity;
  const std::size_t stride = mesh.uniformSize;
  return Select(
      "select cut tetrahedra", mesh.cellCount, GYRE_LAMBDA(Index c) {
        const Index* own = &ids[c * stride];
        const int first = bands[own[0]];
        return ((first ^ bands[own[1]]) | (first ^ bands[own[2]]) | (first ^ bands[own[3]])) != 0;
      });
}

Buffer<Cut> ListCuts(const ConformingView& nodes, RowMap inputCell, Span<const Band> bands,
                     Index levelCount) {
  const Buffer<Index> cellBuffer = SelectCutCells(nodes, bands);
  const Span<const Index> cells = cellBuffer.Read();
  const auto produce = GYRE_LAMBDA(Index i, Emit<Cut> & emit) {
    const BandRange range = BandsOf(nodes, bands, cells[i]);
    for (int level = range.low; range.IsCut() && level < range.high; ++level) {
      emit({cells[i], level});
    }
  };
  Buffer<Cut> cuts = Expand<Cut>("list cuts", cells.Count(), produce).items;
  if (levelCount == 1 && inputCell.IsIdentity()) {
    return cuts;
  }
  const int cellBits = inputCell.IsIdentity() ? 0 : BitsFor(nodes.mesh.cellCount);
  const auto keyOf = GYRE_LAMBDA(const Cut& cut) {
    return static_cast<std::uint64_t>(cut.level) << cellBits | (cellBits == 0 ? 0 : inputCell(cut.cell));
  };
  return SortBy(cuts.Read(), cellBits + BitsFor(levelCount), keyOf).items;
}

struct Segment {
  Crossing from;
  /// Its upper node is kNone once the segment is part of a loop.
  Crossing to;

  GYRE_FN bool operator>(const Segment& other) const { return from.Key() > other.from.Key(); }
};

/// Where one cut's loops go. Each crossing has a mark, which is not 0 at the start of a loop.
struct LoopSink {
  static constexpr std::uint8_t kStart = 1;
  static constexpr std::uint8_t kAmbiguous = 2;

  Span<Crossing> crossings;
  Span<std::uint8_t> marks;
  Index count = 0;

  GYRE_FN void Add(Crossing crossing, std::uint8_t mark) {
    if (count < crossings.Count()) {
      crossings[count] = crossing;
      marks[count] = mark;
    }
    ++count;
  }
};

struct LoopTracer {
  ConformingView nodes;
  LevelField field;
  Span<const Band> bands;
  bool keepsWholeCells;

  GYRE_FN bool IsAbove(Index node, Index level) const { return bands[node] > level; }

  GYRE_FN bool IsPlainTetrahedron(Index c) const {
    return !keepsWholeCells && c < nodes.mesh.listedCellCount &&
           nodes.mesh.ListedShapeOf(c) == Shape::Tetrahedron && nodes.StreamOf(c).Empty();
  }

  GYRE_FN int CornersAbove(Cut cut) const {
    const Span<const Index> ids = nodes.mesh.ListedPointsOf(cut.cell);
    int bits = 0;
    ForEachUnrolled<4>(4, [&](int k) { bits |= IsAbove(ids[k], cut.level) ? 1 << k : 0; });
    return bits;
  }

  /// It follows from the bands alone, so that no rounding can make Trace() disagree.
  GYRE_FN Index CountCrossings(Cut cut) const {
    if (IsPlainTetrahedron(cut.cell)) {
      constexpr int kTwoOfFourBits = 0x1668;
      return 3 + (kTwoOfFourBits >> CornersAbove(cut) & 1);
    }
    Index count = 0;
    nodes.ForEachOutline(cut.cell, [&](const Face& face) {
      count += keepsWholeCells ? face.size : CountRises(face, cut.level);
    });
    return nodes.mesh.dimension == 2 && !keepsWholeCells ? 2 * count : count;
  }

  /// `segments` is scratch, with room for one a crossing.
  GYRE_FN void Trace(Cut cut, Span<Segment> segments, LoopSink sink) const {
    if (IsPlainTetrahedron(cut.cell)) {
      TraceTetrahedron(cut, sink);
    } else if (keepsWholeCells) {
      CopyOutlines(cut.cell, sink);
    } else {
      TraceFaces(cut, segments, sink);
    }
  }

  GYRE_FN void TraceTetrahedron(Cut cut, LoopSink& sink) const {
    // For each set of corners above the level, an even permutation of the corners: the one that is alone on
    // its side comes first, or else the two above.
    const int bits = CornersAbove(cut);
    const char* order =
        &"....01231032012320130231120330213021031213202013230110320123"[std::size_t{4} * bits];
    const Span<const Index> ids = nodes.mesh.ListedPointsOf(cut.cell);
    const auto at = [&](int k) { return nodes.welded.NodeOf(ids[order[k] - '0']); };
    const Index a = at(0);
    const Index b = at(1);
    Index c = at(2);
    Index d = at(3);
    const Vec3 origin = nodes.mesh.points[ids[0]];
    const Mat3 edges{{nodes.mesh.points[ids[1]] - origin, nodes.mesh.points[ids[2]] - origin,
                      nodes.mesh.points[ids[3]] - origin}};
    const bool isAloneBelow = !IsAbove(a, cut.level);
    // A flat tetrahedron is taken to be wound as VTK asks.
    const double size = MaxAbs(edges);
    if ((Determinant(edges) < -1e-14 * size * size * size) != isAloneBelow) {
      Swap(c, d);
    }
    const auto add = [&](Index from, Index to) {
      sink.Add(isAloneBelow ? Crossing{to, from} : Crossing{from, to},
               sink.count == 0 ? LoopSink::kStart : 0);
    };
    if (sink.crossings.Count() == 3) {
      add(a, b);
    } else {
      add(b, c);
    }
    add(a, c);
    add(a, d);
    if (sink.crossings.Count() == 4) {
      add(b, d);
    }
  }

  GYRE_FN bool IsInverted(Index c) const {
    return nodes.mesh.dimension == 3 && HandednessOf(nodes.mesh, nodes.mesh.CellAt(c)) < 0;
  }

  GYRE_COLD_FN void CopyOutlines(Index c, LoopSink sink) const {
    const bool isInverted = IsInverted(c);
    nodes.ForEachOutline(c, [&](const Face& face) {
      for (int i = 0; i < face.size; ++i) {
        const Index node = nodes.welded.NodeOf(face[isInverted ? face.size - 1 - i : i]);
        sink.Add({node, node}, i == 0 ? LoopSink::kStart : 0);
      }
    });
  }

  GYRE_FN int CountRises(const Face& face, Index level) const {
    int rises = 0;
    bool wasAbove = IsAbove(face[face.size - 1], level);
    for (int i = 0; i < face.size; ++i) {
      const bool isAbove = IsAbove(face[i], level);
      rises += isAbove && !wasAbove ? 1 : 0;
      wasAbove = isAbove;
    }
    return rises;
  }

  /// Calls visit(segment, isAbove) for each stretch of a face's outline between two crossings. The segment
  /// that would cut it off runs from the rising crossing to the falling one.
  template <class Visit>
  GYRE_FN void ForEachStretch(const Face& face, Index level, const Visit& visit) const {
    Crossing last{kNone, kNone};
    // It goes around until it meets the first crossing again.
    for (int i = 0, end = face.size; i < end; ++i) {
      const int corner = i < face.size ? i : i - face.size;
      const bool rises = IsAbove(face.Next(corner), level);
      if (rises != IsAbove(face[corner], level)) {
        const Index from = nodes.welded.NodeOf(face[corner]);
        const Index to = nodes.welded.NodeOf(face.Next(corner));
        const Crossing here = rises ? Crossing{to, from} : Crossing{from, to};
        if (last.above == kNone) {
          end += i + 1;
        } else {
          visit(rises ? Segment{here, last} : Segment{last, here}, !rises);
        }
        last = here;
      }
    }
  }

  /// With four crossings or more, a face may cut off its upper stretches or its lower ones. The choice with
  /// the shorter longest segment wins. For a plane through a concave face, that is the one inside the face.
  GYRE_COLD_FN bool CutsOffAbove(const Face& face, Index level) const {
    double longest[2] = {};
    ForEachStretch(face, level, [&](const Segment& segment, bool isAbove) {
      const double length = SquaredNorm(PositionOn(nodes, segment.from, field.ShareOf(segment.from, level)) -
                                        PositionOn(nodes, segment.to, field.ShareOf(segment.to, level)));
      longest[isAbove ? 1 : 0] = Max(longest[isAbove ? 1 : 0], length);
    });
    // A tie, as at a symmetric saddle, must not fall to rounding.
    return longest[1] <= 1.000001 * longest[0];
  }

  GYRE_COLD_FN void TraceFaces(Cut cut, Span<Segment> segments, LoopSink sink) const {
    const bool isInverted = IsInverted(cut.cell);
    std::uint8_t mark = LoopSink::kStart;
    Index count = 0;
    nodes.ForEachOutline(cut.cell, [&](const Face& face) {
      const int rises = CountRises(face, cut.level);
      mark |= rises > 1 ? LoopSink::kAmbiguous : 0;
      if (rises > 0) {
        const bool cutsOffAbove = rises == 1 || CutsOffAbove(face, cut.level);
        ForEachStretch(face, cut.level, [&](const Segment& segment, bool isAbove) {
          if (isAbove == cutsOffAbove) {
            segments[count++] = isInverted ? Segment{segment.to, segment.from} : segment;
          }
        });
      }
    });
    if (nodes.mesh.dimension == 3) {
      Link(segments, mark, sink);
      return;
    }
    for (const Segment& segment : segments.Slice(0, count)) {
      sink.Add(segment.from, LoopSink::kStart);
      if (nodes.mesh.dimension == 2) {
        sink.Add(segment.to, 0);
      }
    }
  }

  /// A segment that starts here and is in no loop yet, or kNone. A collapsed face has one that ends where it
  /// starts, and that goes first.
  GYRE_FN static Index FindLoose(Span<const Segment> sorted, Crossing start) {
    Index found = kNone;
    for (Index i = FirstAtOrAfter(sorted, start.Key(), [](const Segment& each) { return each.from.Key(); });
         i < sorted.Count() && sorted[i].from.Key() == start.Key(); ++i) {
      if (sorted[i].to.above != kNone && (found == kNone || sorted[i].to.Key() == start.Key())) {
        found = i;
      }
    }
    return found;
  }

  GYRE_FN static void Link(Span<Segment> segments, std::uint8_t mark, LoopSink& sink) {
    if (segments.Empty()) {
      return;
    }
    // The first loop starts on the first face, so that the nodes' numbers do not decide its triangles.
    const Crossing first = segments[0].from;
    SortInPlace(segments.Data(), segments.Count());
    for (Index start = -1; sink.count < segments.Count() && start < segments.Count(); ++start) {
      std::uint8_t next = mark;
      for (Index i = FindLoose(segments, start < 0 ? first : segments[start].from); i != kNone; next = 0) {
        const Crossing to = segments[i].to;
        sink.Add(segments[i].from, next);
        segments[i].to.above = kNone;
        i = FindLoose(segments, to);
      }
    }
  }
};

Buffer<Band> FindBands(Span<const double> values, Span<const double> thresholds) {
  return Tabulate<Band>(
      "place nodes between levels", values.Count(), GYRE_LAMBDA(Index node) {
        const double value = values[node];
        const Index passed =
            FirstAtOrAfter(thresholds, 1, [value](double each) { return each > value ? 1 : 0; });
        return std::isfinite(value) ? static_cast<Band>(passed) : kNoBand;
      });
}

} // namespace

Loops TraceLoops(const ConformingView& nodes, RowMap inputCell, const LevelField& field,
                 Span<const double> thresholds, bool keepsWholeCells) {
  const Buffer<Band> bands = FindBands(field.values, thresholds);
  const Buffer<Cut> cutBuffer = ListCuts(nodes, inputCell, bands.Read(), thresholds.Count());
  const Span<const Cut> cuts = cutBuffer.Read();
  const LoopTracer tracer{nodes, field, bands.Read(), keepsWholeCells};
  Index total = 0;
  const Buffer<Index> offsetBuffer = OffsetsFromCounts(
      "count crossings", cuts.Count(), GYRE_LAMBDA(Index i) { return tracer.CountCrossings(cuts[i]); },
      total);
  const Span<const Index> offsets = offsetBuffer.Read();

  Loops loops{{}, Buffer<Crossing>(total)};
  Buffer<std::uint8_t> markBuffer(total);
  Buffer<Segment> segmentBuffer(total);
  const Span<Crossing> crossings = loops.crossings.Write();
  const Span<std::uint8_t> marks = markBuffer.Write();
  const Span<Segment> segments = segmentBuffer.Write();
  ForEachLong(
      "trace loops", cuts.Count(), 8, GYRE_LAMBDA(Index i) {
        const Index size = offsets[i + 1] - offsets[i];
        tracer.Trace(cuts[i], segments.Slice(offsets[i], size),
                     {crossings.Slice(offsets[i], size), marks.Slice(offsets[i], size)});
      });
  const auto produce = GYRE_LAMBDA(Index i, Emit<Loop> & emit) {
    for (Index first = offsets[i], end = first + 1; end <= offsets[i + 1]; ++end) {
      if (end == offsets[i + 1] || marks[end] != 0) {
        emit({cuts[i].cell, cuts[i].level, first, end - first,
              (marks[first] & LoopSink::kAmbiguous) != 0 ? 1 : 0});
        first = end;
      }
    }
  };
  loops.all = Expand<Loop>("list loops", cuts.Count(), produce).items;
  return loops;
}

} // namespace gyre::GYRE_BACKEND
