#include "FieldRate.h"

#include "FieldSelection.h"
#include "TimeSteps.h"

#include <vtkAlgorithm.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

namespace gyre {
namespace {

/// The slope at `time` of the polynomial that is 1 at times[k] and 0 at the others.
double SlopeWeight(const std::vector<double>& times, std::size_t k, double time) {
  double slope = 0;
  for (std::size_t m = 0; m < times.size(); ++m) {
    double term = m == k ? 0 : 1 / (times[k] - times[m]);
    for (std::size_t j = 0; j < times.size(); ++j) {
      term *= j == k || j == m ? 1 : (time - times[j]) / (times[k] - times[j]);
    }
    slope += term;
  }
  return slope;
}

/// The blocks' sizes, and some of their points. Readers make new arrays for each step, so those cannot tell.
std::vector<double> FingerprintOf(const std::vector<Block>& blocks) {
  constexpr vtkIdType kSampledPoints = 4093;
  std::vector<double> print;
  for (const Block& block : blocks) {
    const vtkIdType points = block.Count(Location::Points);
    print.insert(print.end(),
                 {static_cast<double>(points), static_cast<double>(block.Count(Location::Cells))});
    for (vtkIdType p = 0; p < points; p += 1 + points / kSampledPoints) {
      print.resize(print.size() + 3);
      block.data->GetPoint(p, &print[print.size() - 3]);
    }
  }
  return print;
}

std::vector<double> ReadWhole(const HostColumn<double>& column) {
  std::vector<double> values(column.Rows() * column.Width());
  column.Read(0, column.Rows(), values.data());
  return values;
}

/// One time step's vectors, NaN where they are masked out.
struct Snapshot {
  Location location = Location::Points;
  std::vector<double> vectors;
  std::vector<double> fingerprint;
};

Snapshot TakeSnapshot(vtkAlgorithm* filter, const char* property, const std::string& maskName) {
  std::vector<Block> blocks = ListBlocks(filter->GetInputDataObject(0, 0));
  if (!Ranks().Any(!blocks.empty())) {
    return {};
  }
  const FieldSelection field =
      SelectField(blocks, filter->GetInputArrayInformation(0), property, FieldKind::Vector);
  DropBlocksWithout(field, blocks);
  NumberBlocks(blocks);
  Snapshot snapshot{field.location, ReadWhole(MarshalField(field, blocks).values), FingerprintOf(blocks)};
  const FieldSelection mask = FindField(blocks, maskName, field.location, "ValidMask", FieldKind::Scalar);
  for (const Block& block : blocks) {
    vtkDataArray* valid = mask.In(block);
    for (vtkIdType row = 0; valid != nullptr && row < block.Count(field.location); ++row) {
      if (!(std::fabs(valid->GetComponent(row, 0)) > 0)) {
        snapshot.vectors[3 * (block.First(field.location) + row)] = std::nan("");
      }
    }
  }
  return snapshot;
}

} // namespace

std::optional<FieldInput> FieldRate::AsInput() const {
  if (!location) {
    return std::nullopt;
  }
  FieldInput input{*location, HostColumn<double>(3), HostColumn<std::uint8_t>()};
  input.values.AppendInPlace(values.size() / 3, values.data());
  return input;
}

FieldRate DifferentiateInTime(vtkAlgorithm* filter, const char* property, const std::string& maskName) {
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* request = filter->GetInputInformation(0, 0);
  const TimeSteps steps(request);
  if (!steps.IsUnsteady()) {
    return {};
  }
  const double asked = request->Has(Pipeline::UPDATE_TIME_STEP()) != 0
                           ? request->Get(Pipeline::UPDATE_TIME_STEP())
                           : steps.First();
  // A reader may answer with a step near the time asked for. Ranks without data may not say which.
  vtkInformation* stamp = filter->GetInputDataObject(0, 0)->GetInformation();
  const double given =
      stamp->Has(vtkDataObject::DATA_TIME_STEP()) != 0 ? stamp->Get(vtkDataObject::DATA_TIME_STEP()) : asked;
  const double now = std::clamp(Ranks().AllGather(given)[0], steps.First(), steps.Last());
  const Snapshot current = TakeSnapshot(filter, property, maskName);

  FieldRate rate{current.location, std::vector<double>(current.vectors.size())};
  const std::vector<double> times = steps.Around(now);
  try {
    for (std::size_t k = 0; k < times.size() && !rate.hasMeshChanged; ++k) {
      // The weights add up to zero, so differences from the current step do, and steady flow gives exactly 0.
      if (times[k] == now) {
        continue;
      }
      UpdateInputAt(filter, 0, times[k]);
      const Snapshot other = TakeSnapshot(filter, property, maskName);
      rate.hasMeshChanged =
          Ranks().Any(other.fingerprint != current.fingerprint || other.location != current.location);
      const double weight = SlopeWeight(times, k, now);
      for (std::size_t i = 0; i < rate.values.size() && !rate.hasMeshChanged; ++i) {
        rate.values[i] += weight * (other.vectors[i] - current.vectors[i]);
      }
    }
  } catch (...) {
    request->Set(Pipeline::UPDATE_TIME_STEP(), asked);
    throw;
  }
  UpdateInputAt(filter, 0, asked);
  return rate.hasMeshChanged ? FieldRate{std::nullopt, {}, true} : rate;
}

} // namespace gyre
