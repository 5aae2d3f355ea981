#include "Core/FieldRate.h"

#include "Core/FieldSnapshot.h"
#include "Input/TimeSampling.h"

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

/// A step other than the current one.
struct OtherStep {
  double interval;
  /// In the derivative through all steps.
  double weight;
  std::vector<double> vectors;
};

/// Where some step has a hole, the nearest that has none gives a difference of first order.
std::vector<double> RatesOf(std::vector<double> values, std::vector<OtherStep> others) {
  std::sort(others.begin(), others.end(), [](const OtherStep& a, const OtherStep& b) {
    return std::fabs(a.interval) < std::fabs(b.interval);
  });
  for (std::size_t i = 0; i < values.size(); ++i) {
    // The weights add up to zero, so differences from the current step do, and steady flow gives exactly 0.
    double rate = 0;
    for (const OtherStep& other : others) {
      rate += other.weight * (other.vectors[i] - values[i]);
    }
    for (auto other = others.begin(); other != others.end() && !std::isfinite(rate); ++other) {
      rate = (other->vectors[i] - values[i]) / other->interval;
    }
    values[i] = rate;
  }
  return values;
}

} // namespace

std::optional<FieldInput> FieldRate::AsInput(const std::vector<Block>& blocks) const {
  if (!location) {
    return std::nullopt;
  }
  FieldInput input{*location, HostColumn<double>(3), HostColumn<std::uint8_t>()};
  for (const Block& block : blocks) {
    if (const auto first = firstRows.find(block.flatIndex); first != firstRows.end()) {
      input.values.AppendInPlace(block.Count(*location), values.data() + std::size_t{3} * first->second);
    } else {
      input.values.AppendConstant(block.Count(*location), 0);
    }
  }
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
  const std::vector<Block> blocks = ListBlocks(filter->GetInputDataObject(0, 0));
  if (!Ranks().Any(!blocks.empty())) {
    return {};
  }
  const FieldSelection field =
      SelectField(blocks, filter->GetInputArrayInformation(0), property, FieldKind::Vector);
  Snapshot current = TakeSnapshot(field, blocks, maskName);

  std::vector<OtherStep> others;
  bool hasMeshChanged = false;
  try {
    // A derivative needs closer samples than a value does.
    constexpr double kShareOfSpacing = 0.25;
    const std::vector<double> times =
        ResolveInTime(filter, 0, steps, now, now, maskName).Around(now, kShareOfSpacing);
    for (std::size_t k = 0; k < times.size() && !hasMeshChanged; ++k) {
      if (times[k] == now) {
        continue;
      }
      UpdateInputAt(filter, 0, times[k]);
      const std::vector<Block> then = ListBlocks(filter->GetInputDataObject(0, 0));
      const bool hasField =
          FindField(then, field.name, field.location, property, FieldKind::Vector).components > 0;
      Snapshot other =
          hasField ? TakeSnapshot(field, then, maskName)
                   : Snapshot{std::vector<double>(current.vectors.size(), std::nan("")), current.fingerprint};
      hasMeshChanged = !other.HasMeshOf(current);
      others.push_back({times[k] - now, SlopeWeight(times, k, now), std::move(other.vectors)});
    }
  } catch (...) {
    request->Set(Pipeline::UPDATE_TIME_STEP(), asked);
    throw;
  }
  UpdateInputAt(filter, 0, asked);
  if (hasMeshChanged) {
    return {std::nullopt, {}, true};
  }
  return {field.location, RatesOf(std::move(current.vectors), std::move(others)), false,
          std::move(current.firstRows)};
}

} // namespace gyre
