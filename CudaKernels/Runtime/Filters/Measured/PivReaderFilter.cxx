#include "Core/Exec/Error.h"
#include "Properties/PIVReader.h"
#include "Runtime/Filters/Core/Filter.h"
#include "Runtime/Filters/Measured/TableOutput.h"
#include "Runtime/Input/MeasuredFacts.h"
#include "Runtime/Input/VectorTables/Series.h"
#include "Runtime/NodeShare.h"

#include <utility>

namespace gyre {
namespace {

struct Frame {
  tables::VectorTable table;
  /// Nothing for scattered points.
  std::optional<tables::GriddedRows> placed;
};

/// What the first file says of the whole series. A pipeline asks for it before any update.
struct Survey {
  /// The properties' revision, and the file's size and time.
  std::tuple<std::uint64_t, std::uintmax_t, std::filesystem::file_time_type> version;
  tables::Series series;
  std::optional<tables::Grid> grid{};
  /// Why the file cannot be read.
  std::string fault{};
  /// It is kept only until the next update.
  std::optional<Frame> first{};
};

/// Reads tables of vectors, as PIV programs export them.
class PivReaderFilter : public Described<Filter, PIVReaderProperties> {
  /// Puts the file's name before the cause of a failure.
  template <class Work>
  static auto InFile(const std::string& path, const Work& work) {
    try {
      return work();
    } catch (const Error& cause) {
      throw Error(Text("Cannot read ", path, ". ", cause.what()));
    }
  }

  tables::VectorTable ReadTable(const std::string& path) const {
    return tables::ReadVectorTable(std::filesystem::u8path(path),
                                   {properties.columns, properties.lengthUnit, properties.velocityUnit});
  }

  void ReadFirstFile(Survey& survey) const {
    Communicator serial;
    RunOptions options;
    options.threads = FindNodeShare(serial).threads;
    options.threads = properties.numberOfThreads > 0 ? std::min(properties.numberOfThreads, options.threads)
                                                     : options.threads;
    const Run run(options);
    try {
      InFile(survey.series.paths[0], [&] {
        Frame& first = survey.first.emplace(Frame{ReadTable(survey.series.paths[0]), {}});
        first.placed = tables::FindGrid(first.table);
        survey.grid = first.placed ? std::optional(first.placed->grid) : std::nullopt;
      });
    } catch (const Error& cause) {
      survey.fault = cause.what();
    }
  }

  Survey& Surveyed(const Pipeline& pipeline) const {
    const std::uint64_t revision = VersionOf(pipeline).first;
    const bool hasSeries = survey_ && std::get<0>(survey_->version) == revision;
    tables::Series series = hasSeries ? survey_->series : tables::OrderSeries(properties.fileName);
    const std::filesystem::path first = std::filesystem::u8path(series.paths.empty() ? "" : series.paths[0]);
    std::error_code ignored;
    const std::tuple version{revision, std::filesystem::file_size(first, ignored),
                             std::filesystem::last_write_time(first, ignored)};
    if (!survey_ || survey_->version != version) {
      survey_.reset();
      Survey survey{version, std::move(series)};
      if (survey.series.paths.empty()) {
        survey.fault = "FileName is empty. Set it to a table of vectors, or to a series of them.";
      } else {
        ReadFirstFile(survey);
      }
      survey_ = std::move(survey);
    }
    return *survey_;
  }

  OutputPlan PlanOutputs(const Pipeline& pipeline) const override {
    const Survey& survey = Surveyed(pipeline);
    OutputPlan plan{{}, GYRE_UNSTRUCTURED, GYRE_SPLITS_IN_PIECES};
    if (survey.grid) {
      plan = {{},
              survey.grid->IsImage() ? GYRE_IMAGE : GYRE_RECTILINEAR,
              GYRE_SPLITS_IN_EXTENTS,
              LatticeOf(*survey.grid)};
    }
    const double interval = properties.frameInterval > 0 && properties.frameInterval < kLargestNumber
                                ? properties.frameInterval
                                : 1;
    for (std::size_t i = 0; survey.series.frames.size() > 1 && i < survey.series.frames.size(); ++i) {
      plan.times.push_back(survey.series.frames[i] * interval);
    }
    return plan;
  }

  double EstimateCoreSeconds(Pipeline& /*pipeline*/) override { return 0; }

  Frame ReadFrame(Survey& survey, std::size_t step) const {
    std::optional<Frame> first = std::exchange(survey.first, std::nullopt);
    if (first && step == 0) {
      return std::move(*first);
    }
    first.reset();
    Frame frame{ReadTable(survey.series.paths[step]), {}};
    if (survey.grid) {
      frame.placed = tables::PlaceOnGrid(frame.table, *survey.grid);
    }
    return frame;
  }

  void Execute(Pipeline& pipeline) override {
    const std::vector<double> times = PlanOutputs(pipeline).times;
    Survey& survey = *survey_;
    if (!survey.fault.empty()) {
      throw Error(survey.fault);
    }
    if (!survey.grid && pipeline.Host().piece > 0) {
      return;
    }
    // The last step that is not later, but for rounding.
    const double asked = pipeline.AskedTime().value_or(0) * (1 + 1e-9);
    const std::size_t step =
        std::max<std::ptrdiff_t>(std::upper_bound(times.begin(), times.end(), asked) - times.begin(), 1) - 1;
    const std::string& path = survey.series.paths[step];
    Run::Current().BeginStage(0.5);
    const Frame frame = InFile(path, [&] { return ReadFrame(survey, step); });
    Run::Current().BeginStage(1);
    Output& output = pipeline.Out();
    InFile(path, [&] {
      frame.placed
          ? FillGridded(frame.table, *frame.placed, pipeline.Host().extent, ResultType(false), output)
          : FillScattered(frame.table, ResultType(false), output);
    });
    if (std::count(frame.table.isValid.begin(), frame.table.isValid.end(), 1) == 0) {
      Warn(Text(
          "No vector in ", path,
          " is valid. If its flags mean the opposite, name that column 'valid' or 'invalid' in Columns."));
    }
    if (times.empty()) {
      return;
    }
    output.time = times[step];
    if (properties.frameInterval == 0 && frame.table.velocityUnit.isPerSecond && !output.blocks.empty()) {
      output.blocks[0].Put(Array::Of(std::vector<std::int32_t>{1}, kCountsFramesArray, GYRE_FIELD_DATA));
    }
  }

  mutable std::optional<Survey> survey_;
};

} // namespace

std::unique_ptr<Filter> NewPIVReader() {
  return std::make_unique<PivReaderFilter>();
}

} // namespace gyre
