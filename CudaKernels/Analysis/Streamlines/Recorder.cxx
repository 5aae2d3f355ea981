#include "Analysis/Streamlines/Recorder.h"

#include "Core/Exec/Memory/DeviceResult.h"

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
    if (isLabel || share == 0 || share == 1) {
      return Read(share < 0.5 ? earlier : later, row);
    }
    return Read(earlier, row) + (Read(later, row) - Read(earlier, row)) * share;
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
};

template <class Walker>
GYRE_FN Vec3 SampleChannel(const Walker& walker, const typename Walker::Cursor& cursor, const Vec3& point,
                           const Channel& channel, double share) {
  Index row = cursor.where.cell;
  Vec3 sum{};
  if (channel.location == Location::Points) {
    double heaviest = -1;
    walker.ForEachWeight(cursor, point, [&](Index p, double weight) {
      sum += channel.At(p, share) * weight;
      row = weight > heaviest ? p : row;
      heaviest = Max(heaviest, weight);
    });
  }
  return channel.location == Location::Cells || channel.isLabel ? channel.At(row, share) : sum;
}

template <class Walker>
void SampleSegment(const Walker& walker, const PathSegment& segment, const Sampling& sampling) {
  const Span<const PathSample> pathSamples = segment.pathSamples.Read();
  const Span<const Placement> placements = segment.placements.Read();
  const auto sample = GYRE_LAMBDA(const Stretch& stretch, Index k) {
    Index row = sampling.firstRowOfSegment + stretch.row + k;
    if (!sampling.firstRows.Empty()) {
      row = sampling.firstRows[stretch.line] + stretch.firstPoint + k;
      if (row >= sampling.firstRows[stretch.line + 1]) {
        return;
      }
    }
    const PathSample pathSample = pathSamples[stretch.row + k];
    const typename Walker::Cursor cursor = walker.Open(pathSample.where);
    const double share = sampling.blend.IsSteady() ? 0 : sampling.blend.ShareAt(pathSample.time);
    const Placement* placement = placements.Empty() ? nullptr : &placements[stretch.row + k];
    const Vec3 position =
        placement == nullptr ? pathSample.position : placement->toWorld(pathSample.position);
    sampling.times.Set(row, 0, pathSample.time);
    if (sampling.copies) {
      sampling.copies.Set(row, 0, placement->copy);
    }
    GYRE_UNROLL
    for (int i = 0; i < 3; ++i) {
      sampling.positions.Set(row, i, position[i]);
    }
    for (const Channel channel : sampling.channels) {
      Vec3 value = SampleChannel(walker, cursor, pathSample.position, channel, share);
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

Recorder::Recorder(const DeviceFlow& flow, const TraceOptions& options)
    : flow_(flow), later_(options.interval ? DeviceFlow::From(*options.interval->later) : flow),
      blend_(TimeBlend::Of(options.interval)), layout_{{{}, options.positionType, 0, 3},
                                                       {{}, ScalarType::Float64, 0, 1}} {
  const BoundaryModel& boundaries = flow.Ground().Boundaries();
  layout_.push_back({{}, ScalarType::Float64, 0, boundaries.IsPeriodic() && options.wraps ? 1 : 0});
  rowBytes_ = boundaries.Repeats() ? sizeof(Placement) : 0;
  for (const FlowColumn& column : flow.Columns()) {
    layout_.push_back({{}, column.resultType.value_or(options.resultType), 0, column.width});
  }
  for (const HostArray& column : layout_) {
    rowBytes_ += column.RowBytes();
  }
}

void Recorder::Keep(PathSegment segment, std::size_t budget) {
  const std::size_t rows = segment.pathSamples.Size();
  allRows_ = CheckedIndex(static_cast<double>(allRows_ + rows), "points of lines");
  if ((keptRows_ + rows) * (sizeof(PathSample) + rowBytes_) > budget) {
    Flush();
  }
  keptRows_ += rows;
  RequireHostMemory(keptRows_ * rowBytes_);
  if (rows > 0) {
    legs_.push_back(std::move(segment));
  }
}

void Recorder::Deliver(std::vector<HostArray>& columns, Span<const Index> firstRows) {
  std::vector<DeviceResult> results(columns.begin(), columns.end());
  std::vector<Channel> channels;
  for (std::size_t i = 0; !legs_.empty() && i < flow_.Columns().size(); ++i) {
    const FlowColumn& column = flow_.Columns()[i];
    for (int first = 0; first < column.width; first += 3) {
      channels.push_back({column.values + first, later_.Columns()[i].values + first, column.width,
                          std::min(3, column.width - first), column.location, column.isLabel,
                          results[TracedLines::kVelocity + i].Reals().From(first)});
    }
  }
  const Buffer<Channel> channelBuffer = Upload(channels);
  Sampling sampling{results[TracedLines::kPositions].Reals(),
                    results[TracedLines::kTimes].Reals(),
                    columns[TracedLines::kCopies] ? results[TracedLines::kCopies].Reals() : RealRows(),
                    channelBuffer.Read(),
                    blend_,
                    firstRows,
                    0};
  for (PathSegment& segment : legs_) {
    flow_.Ground().WithWalker([&](const auto& walker) { SampleSegment(walker, segment, sampling); });
    sampling.firstRowOfSegment += segment.pathSamples.Count();
    segment = {};
  }
  legs_.clear();
  keptRows_ = 0;
  for (DeviceResult& result : results) {
    result.Deliver();
  }
}

void Recorder::Flush() {
  if (legs_.empty()) {
    return;
  }
  Part part{{}, layout_};
  Index firstRowOfSegment = 0;
  for (const PathSegment& segment : legs_) {
    for (Stretch stretch : Download(segment.stretches)) {
      stretch.row += firstRowOfSegment;
      part.stretches.push_back(stretch);
    }
    firstRowOfSegment += segment.pathSamples.Count();
  }
  for (HostArray& column : part.columns) {
    column.rows = keptRows_;
    column.memory.reset(AllocateHost(column.rows * column.RowBytes()), FreeHost);
  }
  Deliver(part.columns, {});
  parts_.push_back(std::move(part));
}

std::vector<HostArray> Recorder::Finish(const std::vector<Index>& firstRows) {
  if (!parts_.empty() || Ranks().Size() > 1) {
    Flush();
    return JoinParts(parts_, layout_, firstRows);
  }
  std::vector<HostArray> columns = layout_;
  for (HostArray& column : columns) {
    column = column ? Run::Current().AllocateResult(firstRows.back(), column.width, column.type) : column;
  }
  Deliver(columns, Upload(firstRows).Read());
  return columns;
}

} // namespace gyre::GYRE_BACKEND
