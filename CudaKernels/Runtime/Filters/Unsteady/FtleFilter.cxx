#include "Core/Exec/Error.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Filters/Core/VelocityReader.h"
#include "Runtime/Input/Mesh/SamplePoints.h"
#include "Runtime/Output/Blanking.h"
#include "Runtime/Policy/FtlePolicy.h"
#include "Runtime/Time/FlowMapSweep.h"

#include <utility>

namespace gyre {
namespace {

/// The FTLE at the input's points, or at those of Samples. The windows of successive frames overlap, so while
/// time plays, one pass through the input's steps gives the next frames too.
class FtleFilter : public Described<MeshFilter, FTLEProperties> {
  static constexpr int kSamplePort = 1;

  /// The frames of the last pass.
  struct Pass {
    Version version;
    /// A hash of the samples' positions.
    std::uint64_t samples = 0;
    std::vector<FtleFrame> frames;
  };

  static int PortOfSamples(const Pipeline& pipeline) {
    return pipeline.Connections(kSamplePort) > 0 ? kSamplePort : 0;
  }

  double EstimateCoreSeconds(Pipeline& pipeline) override {
    constexpr double kSecondsPerSample = 5e-5;
    return MeshFilter::EstimateCoreSeconds(pipeline) +
           kSecondsPerSample * pipeline.Input(PortOfSamples(pipeline)).Count(Location::Points);
  }

  /// In the order of all the input's points.
  static HostColumn<double> ListPointStarts(const Data& input, const MeshWork& work) {
    constexpr std::size_t kWidth = kPointStartWidth;
    const HostArray starts = FindPointStarts(*work.mesh);
    std::vector<const double*> ofNode(input.nodes.size());
    for (const Block& block : work.blocks) {
      if (block.node != kNone) {
        ofNode[block.node] = starts.Values<double>() + kWidth * block.First(Location::Points);
      }
    }
    HostColumn<double> column(kWidth);
    for (std::size_t node = 0; node < ofNode.size(); ++node) {
      // Holding `starts` keeps its values alive.
      const auto fill = [starts, from = ofNode[node]](std::size_t first, std::size_t rows, double* out) {
        if (from != nullptr) {
          std::copy_n(from + kWidth * first, kWidth * rows, out);
        } else {
          std::fill_n(out, kWidth * rows, std::nan(""));
        }
      };
      column.Append(input.nodes[node]->Count(Location::Points), fill);
    }
    return column;
  }

  /// Null data stands for an input without cells.
  FlowStep LoadFlowStep(const MeshWork& work, double time, bool outlivesInput) {
    if (work.mesh == nullptr) {
      return {time, nullptr, nullptr};
    }
    if (work.mesh->Dimension() < 2) {
      throw Error("The input has only lines, in which no particle can move. Give it 2D or 3D cells.");
    }
    FlowOptions options;
    options.useBoundaryValues = properties.useBoundaryValues;
    options.withGradient = true;
    options.ownsValues = outlivesInput;
    options.isRelative = properties.frame == FTLEProperties::Frame::Relative;
    CheckFrame(work, options.isRelative);
    isSingle_ = work.field.isSingle;
    options.isSingle = ComputesInSingle(isSingle_);
    return {time, work.holder, LoadFlow(*work.mesh, MarshalField(work.field, work.blocks), {}, options)};
  }

  /// Starts a map for each frame, and gives those their results. The maps' times ascend in either direction.
  void Sweep(Pipeline& pipeline, const FlowMapSamples& samples, double duration, FlowTimeline& timeline,
             std::vector<FtleFrame>& frames) {
    // Where no time is left, so short a span gives the FTLE's limit: the greatest rate of strain.
    constexpr double kShortest = 1e-7;
    const double sense = duration < 0 ? -1 : 1;
    std::vector<FlowMapWindow> windows;
    for (const FtleFrame& frame : frames) {
      const double start = sense * frame.time;
      const double span =
          std::max({std::fabs(frame.span), kShortest * std::fabs(duration), 1e-14 * std::fabs(start)});
      windows.push_back({StartFlowMap(samples, start), start, start + span});
    }
    const double time = frames[0].time;
    const TimeSteps steps =
        ResolveInTime(pipeline.StepsOf(0), std::min(time, time + duration), std::max(time, time + duration),
                      VelocityReader(pipeline, 0, properties.vectors, Mask()));
    const auto load = [&](double at) {
      if (steps.IsUnsteady()) {
        pipeline.MoveInput(0, sense * at);
      }
      FlowStep step = LoadFlowStep(PrepareMesh(pipeline, properties.vectors), at, steps.IsUnsteady());
      if (!step.data) {
        throw Error(Text("The input has no mesh at time ", sense * at, ". Shorten IntegrationTime."));
      }
      return step;
    };
    SweepFlowMaps(windows, sense < 0 ? steps.Mirrored() : steps, timeline, load,
                  OptionsFrom(properties, duration));
    const double missing = PortOfSamples(pipeline) == 0 ? 0 : std::nan("");
    for (std::size_t i = 0; i < frames.size(); ++i) {
      frames[i].result =
          windows[i].map->Finish(windows[i].end - windows[i].start, missing, ResultType(isSingle_));
    }
  }

  /// Leaves no frame for an input without cells.
  void MakeFrames(Pipeline& pipeline, FlowMapSamples samples, double time, int wanted, Pass& pass) {
    const TimeSteps steps = pipeline.StepsOf(0);
    FlowTimeline timeline;
    double duration = properties.integrationTime;
    const bool isAtOwnPoints = PortOfSamples(pipeline) == 0;
    Run::Current().BeginRound(0, kShareBeforeSweep);
    MeshWork work =
        isAtOwnPoints || !steps.IsUnsteady() ? PrepareMesh(pipeline, properties.vectors) : MeshWork{};
    if (isAtOwnPoints && work.mesh != nullptr) {
      samples.starts = ListPointStarts(pipeline.Input(0), work);
    }
    if (!steps.IsUnsteady()) {
      const LoadedFlow* flow =
          timeline.Hold({0}, [&](double) { return LoadFlowStep(work, 0, false); })[0]->data.get();
      if (flow == nullptr) {
        return;
      }
      // Any time will do for a fluid at rest.
      const double crossing = FindCrossingTime(*flow);
      duration = duration != 0 ? duration : std::isfinite(crossing) ? crossing / 2 : 1;
    } else if (duration == 0) {
      duration = (steps.End() - steps.First()) / 2;
    }
    for (const double start :
         ChooseFrameTimes(steps, time, duration, wanted, static_cast<double>(samples.points.Rows()))) {
      pass.frames.push_back({start, CoveredSpan(steps, start, duration), {}});
    }
    // Its mesh would be a third beside those of the two time steps.
    work = {};
    Sweep(pipeline, samples, duration, timeline, pass.frames);
  }

  void Show(Pipeline& pipeline, const FtleResult& result) const {
    const int port = PortOfSamples(pipeline);
    const Data& samples = pipeline.Input(port);
    Output& output = pipeline.PassInput(port);
    const bool hides =
        port == kSamplePort && Ranks().Any(static_cast<std::size_t>(result.validCount) < result.isValid.rows);
    std::size_t first = 0;
    for (std::size_t node = 0; node < samples.nodes.size(); ++node) {
      const auto count = static_cast<std::size_t>(samples.nodes[node]->Count(Location::Points));
      if (count == 0) {
        continue;
      }
      Dataset& block = output.blocks[node];
      block.Put(Array::Of(result.exponents, "FTLE", GYRE_POINT_DATA, first, count),
                properties.activateResult ? GYRE_SCALARS : 0);
      block.Put(Array::Of(result.ends, "FlowMap", GYRE_POINT_DATA, first, count));
      block.Put(Array::Of(result.timesInMesh, "TimeInMesh", GYRE_POINT_DATA, first, count));
      if (hides) {
        HideInvalidPoints(*samples.nodes[node], result.isValid.Values<std::uint8_t>() + first, block);
      }
      first += count;
    }
  }

  void Execute(Pipeline& pipeline) override {
    const TimeSteps steps = pipeline.StepsOf(0);
    const double time =
        steps.IsUnsteady() ? std::clamp(pipeline.TimeToShow(steps.First()), steps.First(), steps.Last()) : 0;
    const int port = PortOfSamples(pipeline);
    CheckedIndex(pipeline.Input(port).Count(Location::Points), "samples");
    MeshIdentity identity;
    identity.AddNumber(MeshIdentity::kGeometry, Ranks().Rank());
    HostColumn<double> samples =
        ListPoints(pipeline.Input(port), port == 0 ? "the input" : "Samples", identity);
    const bool plays = steps.IsUnsteady() && !steps.IsContinuous();
    Pass pass{VersionOf(pipeline), plays ? Ranks().Sum(identity.Hash(MeshIdentity::kGeometry)) : 0, {}};

    // An error or an abort leaves no frames.
    Pass known = std::exchange(last_, {});
    const bool isSame = !Ranks().Any(!plays || known.frames.empty() || known.version != pass.version ||
                                     known.samples != pass.samples);
    const auto isNow = [time](const FtleFrame& frame) { return frame.time == time; };
    if (isSame && std::any_of(known.frames.begin(), known.frames.end(), isNow)) {
      pass = std::move(known);
    } else {
      const bool isNext = isSame && time == steps.After(known.frames.back().time);
      const int wanted = isNext ? 4 * static_cast<int>(known.frames.size()) : 1;
      known = {};
      MakeFrames(pipeline, {std::move(samples)}, time, wanted, pass);
    }
    if (pipeline.HasMoved(0)) {
      // Whatever else reads the input expects it at the pipeline's time.
      pipeline.MoveInput(0, time);
    }
    if (pass.frames.empty()) {
      pipeline.PassInput(port);
      return;
    }
    const FtleFrame& frame = *std::find_if(pass.frames.begin(), pass.frames.end(), isNow);
    WarnOfFrame(frame, properties);
    properties.lastIntegrationTime = frame.span;
    Show(pipeline, frame.result);
    last_ = plays ? std::move(pass) : Pass();
  }

  Pass last_;
  bool isSingle_ = false;
};

} // namespace

std::unique_ptr<Filter> NewFTLE() {
  return std::make_unique<FtleFilter>();
}

} // namespace gyre
