#include "Analysis/Streamlines/LineAssembler.h"

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Locate/Single/FilteredWalker.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Up to three components of an array, and where their samples go.
struct Channel {
  const double* earlier;
  const double* later;
  int width;
  int components;
  Location location;
  bool isLabel;
  RealRows out;

  GYRE_FN Vec3 At(Index row, double share) const {
    // At a time step the other one is not read, so its NaN cannot spread. A label takes the nearer step.
    if (isLabel || share == 0 || share == 1) {
      return Read(share < 0.5 ? earlier : later, row);
    }
    return TimeBlend::Between(Read(earlier, row), Read(later, row), share);
  }

  GYRE_FN Vec3 Read(const double* values, Index row) const {
    const double* first = values + static_cast<std::size_t>(row) * width;
    return {first[0], components > 1 ? first[1] : 0, components > 2 ? first[2] : 0};
  }
};

struct Sampling {
  RealRows positions;
  RealRows times;
  RealRows copies;
  Span<const Channel> channels;
  TimeBlend blend;
  Span<const Index> firstRows;
  Index firstRowOfSegment;
  /// What split positions are relative to.
  InSingle space{};
  SplitPoint origin{};
  /// The velocity, where it and the positions need no double precision at all.
  const Vec3f* singleVelocity = nullptr;
};

/// Writes the position and the velocity, unless they need double precision. Returns whether it has.
template <class Single>
GYRE_FN bool SampleInSingle(const FilteredWalker<Single>& walker, const typename Single::Cursor& cursor,
                            const PathSample& sample, const Sampling& sampling, Index row) {
  if (sampling.singleVelocity == nullptr || !sample.IsSplit() ||
      !walker.single.HoldsStrictly(cursor, sample.Split())) {
    return false;
  }
  Vec3f velocity{};
  walker.single.ForEachWeight(cursor, sample.Split(), [&](Index p, float weight) {
    velocity += sampling.singleVelocity[p] * weight;
  });
  const SplitPoint position = sampling.origin + sample.Split();
  const RealRows velocities = sampling.channels[0].out;
  GYRE_UNROLL
  for (int i = 0; i < 3; ++i) {
    sampling.positions.SetSingle(row, i, position.high[i] + position.low[i]);
    velocities.SetSingle(row, i, velocity[i]);
  }
  return true;
}

template <class Walker, class Cursor>
GYRE_FN bool SampleInSingle(const Walker& /*walker*/, const Cursor& /*cursor*/, const PathSample& /*sample*/,
                            const Sampling& /*sampling*/, Index /*row*/) {
  return false;
}

/// A label is not interpolated: it takes the value at the point of greatest weight.
template <class Walker>
GYRE_FN Vec3 SampleChannel(const Walker& walker, const typename Walker::Cursor& cursor, const Vec3& point,
                           const Channel& channel, double share) {
  if (channel.location == Location::Cells) {
    return channel.At(cursor.where.cell, share);
  }
  Index row = kNone;
  double heaviest = -1;
  Vec3 sum{};
  walker.ForEachWeight(cursor, point, [&](Index p, double weight) {
    if (channel.isLabel) {
      row = weight > heaviest || row == kNone ? p : row;
      heaviest = Max(heaviest, weight);
    } else {
      sum += channel.At(p, share) * weight;
    }
  });
  return channel.isLabel ? channel.At(row, share) : sum;
}

template <class Walker>
void SampleSegment(const Walker& walker, const PathSegment& segment, const Sampling& sampling) {
  const Span<const PathSample> pathSamples = segment.pathSamples.Read();
  const Span<const Placement> placements = segment.placements.Read();
  const auto sample = GYRE_LAMBDA(const PathFragment& fragment, Index k) {
    Index row = sampling.firstRowOfSegment + fragment.row + k;
    if (!sampling.firstRows.Empty()) {
      row = sampling.firstRows[fragment.line] + fragment.firstPoint + k;
      if (row >= sampling.firstRows[fragment.line + 1]) {
        return;
      }
    }
    const PathSample pathSample = pathSamples[fragment.row + k];
    const typename Walker::Cursor cursor = walker.Open(pathSample.Where());
    const Placement* placement = placements.Empty() ? nullptr : &placements[fragment.row + k];
    sampling.times.Set(row, 0, pathSample.Time());
    if (sampling.copies && placement != nullptr) {
      sampling.copies.Set(row, 0, placement->copy);
    }
    const Index done = SampleInSingle(walker, cursor, pathSample, sampling, row) ? 1 : 0;
    if (done == sampling.channels.Count()) {
      return;
    }
    const double share = sampling.blend.ShareAt(pathSample.Time());
    const Vec3 inMesh = pathSample.Position(sampling.space);
    const Vec3 position = placement == nullptr ? inMesh : placement->toWorld(inMesh);
    GYRE_UNROLL
    for (int i = 0; i < 3 && done == 0; ++i) {
      sampling.positions.Set(row, i, position[i]);
    }
    for (Index c = done; c < sampling.channels.Count(); ++c) {
      // The stores below could change the original, for all the compiler knows.
      const Channel channel = sampling.channels[c];
      Vec3 value = SampleChannel(walker, cursor, inMesh, channel, share);
      if (placement != nullptr && channel.width == 3 && !channel.isLabel) {
        value = Transformed(placement->toWorld, value);
      }
      GYRE_UNROLL
      for (int i = 0; i < 3; ++i) {
        if (i < channel.components) {
          channel.out.Set(row, i, value[i]);
        }
      }
    }
  };
  segment.ForEachPathSample("sample along lines", sample);
}

} // namespace

LineAssembler::LineAssembler(const DeviceFlow& flow, const TraceOptions& options)
    : levels_(flow, options.interval), layout_{{{}, options.positionType, 0, 3},
                                               {{}, ScalarType::Float64, 0, 1}} {
  const BoundaryModel& boundaries = flow.CellLocator().Boundaries();
  layout_.push_back({{}, ScalarType::Float64, 0, boundaries.IsPeriodic() && options.wraps ? 1 : 0});
  rowBytes_ = boundaries.Repeats() ? sizeof(Placement) : 0;
  for (const FlowColumn& column : flow.Columns()) {
    layout_.push_back({{}, column.resultType.value_or(options.resultType), 0, column.width});
  }
  for (const HostArray& column : layout_) {
    rowBytes_ += column.RowBytes();
  }
}

void LineAssembler::Keep(PathSegment segment, std::size_t budget) {
  const std::size_t rows = segment.pathSamples.Size();
  allRows_ = CheckedIndex(static_cast<double>(allRows_ + rows), "points of lines");
  if ((keptRows_ + rows) * (sizeof(PathSample) + rowBytes_) > budget) {
    Flush();
  }
  keptRows_ += rows;
  RequireHostMemory(keptRows_ * rowBytes_);
  if (rows > 0) {
    segments_.push_back(std::move(segment));
  }
}

void LineAssembler::Deliver(std::vector<HostArray>& columns, Span<const Index> firstRows) {
  std::vector<DeviceResult> results(columns.begin(), columns.end());
  std::vector<Channel> channels;
  for (std::size_t i = 0; !segments_.empty() && i < levels_.earlier.Columns().size(); ++i) {
    const FlowColumn& column = levels_.earlier.Columns()[i];
    for (int first = 0; first < column.width; first += 3) {
      channels.push_back({column.values + first, levels_.later.Columns()[i].values + first, column.width,
                          std::min(3, column.width - first), column.location, column.isLabel,
                          results[TracedLines::kVelocity + i].Reals().From(first)});
    }
  }
  const Buffer<Channel> channelBuffer = Upload(channels);
  Sampling sampling{results[TracedLines::kPositions].Reals(),
                    results[TracedLines::kTimes].Reals(),
                    columns[TracedLines::kCopies] ? results[TracedLines::kCopies].Reals() : RealRows(),
                    channelBuffer.Read(),
                    levels_.blend,
                    firstRows,
                    0};
  const MeshLocator& locator = levels_.earlier.CellLocator();
  if (const SplitMesh* coordinates = levels_.SplitCoordinates()) {
    sampling.space = coordinates->Space();
    sampling.origin = SplitPoint::Of(sampling.space.origin);
    if (levels_.blend.perTime == 0 && !locator.Boundaries().Repeats() && sampling.positions.IsSingle() &&
        results[TracedLines::kVelocity].Reals().IsSingle()) {
      sampling.singleVelocity = levels_.earlier.SingleVelocity().Data();
    }
  }
  // An array that stays in double precision keeps its digits.
  const auto isDouble = [](const Channel& channel) {
    return channel.location == Location::Points && !channel.isLabel && !channel.out.IsSingle();
  };
  const SplitMesh* split =
      std::any_of(channels.begin(), channels.end(), isDouble) ? nullptr : levels_.SplitCoordinates();
  for (PathSegment& segment : segments_) {
    WithFilteredWalker(split, locator, [&](const auto& walker) { SampleSegment(walker, segment, sampling); });
    sampling.firstRowOfSegment += segment.pathSamples.Count();
    segment = {};
  }
  segments_.clear();
  keptRows_ = 0;
  for (DeviceResult& result : results) {
    result.Deliver();
  }
}

void LineAssembler::Flush() {
  if (segments_.empty()) {
    return;
  }
  LineChunk chunk{{}, layout_};
  Index firstRowOfSegment = 0;
  for (const PathSegment& segment : segments_) {
    for (PathFragment fragment : Download(segment.fragments)) {
      fragment.row += firstRowOfSegment;
      chunk.fragments.push_back(fragment);
    }
    firstRowOfSegment += segment.pathSamples.Count();
  }
  for (HostArray& column : chunk.columns) {
    column.rows = keptRows_;
    column.memory.reset(AllocateHost(column.rows * column.RowBytes()), FreeHost);
  }
  Deliver(chunk.columns, {});
  chunks_.push_back(std::move(chunk));
}

std::vector<HostArray> LineAssembler::Finish(const std::vector<Index>& firstRows) {
  if (!chunks_.empty() || Ranks().Size() > 1) {
    Flush();
    return JoinChunks(chunks_, layout_, firstRows);
  }
  std::vector<HostArray> columns = layout_;
  for (HostArray& column : columns) {
    column = column ? Run::Current().AllocateResult(firstRows.back(), column.width, column.type) : column;
  }
  // A segment's samples lie all over the columns, so its first chunk would take every page fault.
  if (!kOnGpu) {
    std::for_each(columns.begin(), columns.end(), TouchPages);
  }
  Deliver(columns, Upload(firstRows).Read());
  return columns;
}

} // namespace gyre::GYRE_BACKEND
