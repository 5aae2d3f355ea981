// Parallel particle tracing over a fixed decomposition of the data, in the hybrid scheme of Vetter and
// Olbrich. In each round, the lines that have left a rank travel while the others advance by one segment. So
// no line waits for a long one on another rank to end.
#include "Analysis/Streamlines/LineAssembler.h"
#include "Toolkit/Advection/Migration.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct Termination {
  Address owner;
  Index points;
  /// A Reason; wide so that the struct has no padding.
  Index reason;
};

/// How the work is cut to fit the device.
struct Batching {
  /// The CPU's scratch stays near its caches; a GPU's must keep all its threads busy.
  static constexpr std::size_t kMaxScratchRows = kOnGpu ? 1 << 24 : 1 << 20;
  static constexpr std::size_t kShortestSegment = 32;
  /// Lines are sorted again, and the user may abort, this often.
  static constexpr std::size_t kLongestSegment = 256;

  std::size_t recordBytes;
  std::size_t starts;
  std::size_t scratchRows;

  Batching(std::size_t room, std::size_t rowBytes)
      : recordBytes(room / 4),
        // The lines of all ranks may meet on one rank, which also holds a copy of those that leave.
        starts(std::clamp<std::size_t>(room / 8 / sizeof(ParticleState), 64, 1 << 21) / Ranks().Size() + 1),
        scratchRows(
            std::clamp(room / 8 / (sizeof(PathSample) + rowBytes), 64 * kShortestSegment, kMaxScratchRows)) {}
};

Buffer<ParticleState> MakeParticles(const std::vector<LineStart>& allStarts, Index first, Index count,
                                    const TraceOptions& options, const Box& bounds) {
  HostColumn<LineStart> column;
  column.AppendInPlace(count, allStarts.data() + first);
  const DeviceInput<LineStart> input(column);
  const Span<const LineStart> starts = input.Read();
  const bool isSteady = !options.interval;
  const double length = options.maxLength < 0 ? MaxAbs(bounds.high - bounds.low) : options.maxLength;
  const double end = isSteady ? length : options.interval->endTime;
  const double requestedStep = options.steps.initial;
  const Index rank = Ranks().Rank();
  return Tabulate<ParticleState>(
      "start lines", count, GYRE_LAMBDA(Index i) {
        const LineStart start = starts[i];
        ParticleState particle = ParticleState::AtSeed(
            {rank, first + i}, {start.position[0], start.position[1], start.position[2]}, start.time,
            start.direction, requestedStep, isSteady ? end : end - start.time);
        particle.couplingState.placement.copy = start.copy;
        return particle;
      });
}

std::vector<Termination> ListTerminations(Span<const ParticleState> particles) {
  const auto list = GYRE_LAMBDA(Index i, Emit<Termination> & emit) {
    const IntegratorState& state = particles[i].state;
    if (state.status == TraceStatus::Ended) {
      emit({particles[i].owner, state.points, static_cast<Index>(state.reason)});
    }
  };
  return Download(Expand<Termination>("list terminations", particles.Count(), list).items);
}

class Tracing {
public:
  Tracing(const DeviceFlow& flow, const std::vector<LineStart>& starts, const TraceOptions& options)
      : meshLocator_(flow.CellLocator()), starts_(starts), options_(options),
        params_(MakeTraceParameters(flow, options)), assembler_(flow, options),
        batching_(Run::Current().RoomLeft(), assembler_.RowBytes()),
        pointCounts_(CheckedIndex(static_cast<double>(starts.size()), "lines")), reasons_(starts.size()),
        foreignTerminations_(Ranks().Size()) {}

  TracedLines Finish() && {
    for (std::size_t next = 0; Ranks().Any(next < starts_.size());) {
      const std::size_t count = std::min(batching_.starts, starts_.size() - next);
      RunBatch(MakeParticles(starts_, static_cast<Index>(next), static_cast<Index>(count), options_,
                             meshLocator_.Bounds()));
      next += count;
    }
    scratch_ = {};
    for (const std::vector<Termination>& ofRank : Ranks().Exchange(std::move(foreignTerminations_))) {
      Note(ofRank);
    }
    TracedLines lines{{}, FirstRowsOf(pointCounts_, options_.onlyEnds ? 1 : 2), std::move(reasons_)};
    lines.columns = assembler_.Finish(lines.firstRows);
    return lines;
  }

private:
  void RunBatch(Buffer<ParticleState> particles) {
    FoldStarts(meshLocator_, params_, particles.Write());
    for (bool waits = true; Ranks().Any(waits);) {
      particles = MigrateParticles(meshLocator_, std::move(particles), [this](Span<ParticleState> here) {
        while (AdvanceBySegment(here) && Ranks().Size() == 1) {
        }
      });
      const std::vector<Termination> terminations = ListTerminations(particles.Read());
      Note(terminations);
      waits = terminations.size() < particles.Size();
    }
  }

  /// Returns whether any line was under way.
  bool AdvanceBySegment(Span<ParticleState> particles) {
    const Buffer<Index> order = ListUnderWay(particles, meshLocator_.Bounds());
    if (order.Empty()) {
      return false;
    }
    const std::size_t width = std::min(order.Size(), batching_.scratchRows / Batching::kShortestSegment);
    const std::size_t maxPoints = options_.onlyEnds ? 1 : options_.steps.maxSteps + std::size_t{1};
    const std::size_t length =
        std::min({batching_.scratchRows / width, Batching::kLongestSegment, maxPoints});
    if (scratch_.Size() < width * length) {
      scratch_ = {};
      scratch_ = Buffer<PathSample>(width * length);
    }
    for (std::size_t first = 0; first < order.Size(); first += width) {
      const Span<const Index> chosen = order.Read().Slice(first, std::min(width, order.Size() - first));
      assembler_.Keep(RunSegment(meshLocator_, params_, particles, chosen,
                                 scratch_.Write().Slice(0, chosen.Size() * length)),
                      batching_.recordBytes);
    }
    return true;
  }

  void Note(const std::vector<Termination>& terminations) {
    for (const Termination& termination : terminations) {
      if (termination.owner.rank == params_.rank) {
        pointCounts_[termination.owner.id] = termination.points;
        reasons_[termination.owner.id] = static_cast<Reason>(termination.reason);
      } else {
        foreignTerminations_[termination.owner.rank].push_back(termination);
      }
    }
  }

  const MeshLocator& meshLocator_;
  const std::vector<LineStart>& starts_;
  const TraceOptions& options_;
  TraceParameters params_;
  LineAssembler assembler_;
  Batching batching_;
  Buffer<PathSample> scratch_;
  std::vector<Index> pointCounts_;
  std::vector<Reason> reasons_;
  std::vector<std::vector<Termination>> foreignTerminations_;
};

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::TracedLines gyre::TraceFlowOn<gyre::GYRE_BACKEND::kThisDevice>(const LoadedFlow& flow,
                                                                     const std::vector<LineStart>& starts,
                                                                     const TraceOptions& options) {
  return GYRE_BACKEND::Tracing(GYRE_BACKEND::DeviceFlow::From(flow), starts, options).Finish();
}
