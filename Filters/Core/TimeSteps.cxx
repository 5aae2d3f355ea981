#include "Core/TimeSteps.h"

#include "Core/Exec/Error.h"

#include <vtkAlgorithm.h>
#include <vtkAlgorithmOutput.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

namespace gyre {

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace {

/// The fewest intervals in a range or a span of frames. Many usual counts of steps divide it.
constexpr int kMinIntervals = 120;
constexpr int kMaxIntervals = 1 << 29;

/// Sources say that a range has no end by the largest float or double.
bool IsEndless(double time) {
  return std::fabs(time) >= VTK_FLOAT_MAX;
}

} // namespace

TimeSteps::TimeSteps(vtkInformation* input) {
  if (input != nullptr && input->Has(Pipeline::TIME_STEPS()) != 0) {
    const double* first = input->Get(Pipeline::TIME_STEPS());
    times_.assign(first, first + input->Length(Pipeline::TIME_STEPS()));
  }
  if (input == nullptr || !times_.empty() || input->Length(Pipeline::TIME_RANGE()) != 2) {
    return;
  }
  const double* range = input->Get(Pipeline::TIME_RANGE());
  if (range[1] > range[0]) {
    times_ = {IsEndless(range[0]) ? std::min(0.0, range[1] - 1) : range[0], range[1]};
    samples_ = {First(), End(), kMinIntervals + 1};
  }
}

double TimeSteps::End() const {
  return IsEndless(Last()) ? First() + 1 : Last();
}

void TimeSteps::SampleAt(const Frames& frames) {
  if (!IsContinuous() || !(frames.end > frames.start)) {
    return;
  }
  // Halving keeps each frame's time to the last bit.
  samples_ = {frames.start, frames.end, std::max(frames.count, 2)};
  const double widest = std::min(frames.end - frames.start, Last() - First()) / kMinIntervals;
  while (Spacing() > widest && DoubleSamples()) {
  }
}

bool TimeSteps::DoubleSamples() {
  const bool canDouble = IsContinuous() && samples_.count <= kMaxIntervals;
  samples_.count += canDouble ? samples_.count - 1 : 0;
  return canDouble;
}

double TimeSteps::SampleBefore(double time) const {
  const double nearest = std::round((time - samples_.start) / Spacing());
  return samples_.TimeOf(nearest) > time ? nearest - 1 : nearest;
}

double TimeSteps::AtOrBefore(double time) const {
  if (IsContinuous() && time > First() && time < Last()) {
    return std::clamp(samples_.TimeOf(SampleBefore(time)), First(), time);
  }
  return *(std::upper_bound(times_.begin() + 1, times_.end(), time) - 1);
}

double TimeSteps::After(double time) const {
  if (IsContinuous() && time >= First() && time < Last()) {
    return std::clamp(samples_.TimeOf(SampleBefore(time) + 1), std::nextafter(time, Last()), Last());
  }
  const auto after = std::upper_bound(times_.begin(), times_.end(), time);
  return after == times_.end() ? std::numeric_limits<double>::infinity() : *after;
}

std::vector<double> TimeSteps::Around(double time, double share) const {
  if (IsContinuous()) {
    const double step = share * Spacing();
    const int first = time - step < First() ? 0 : (time + step > Last() ? -2 : -1);
    return {time + first * step, time + (first + 1) * step, time + (first + 2) * step};
  }
  const auto nearest = std::min_element(times_.begin(), times_.end(), [time](double a, double b) {
    return std::fabs(a - time) < std::fabs(b - time);
  });
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(times_.end() - times_.begin(), 3);
  const auto first = std::min(nearest - (nearest == times_.begin() ? 0 : 1), times_.end() - count);
  return {first, first + count};
}

void UpdateInputAt(vtkAlgorithm* filter, int port, double time) {
  // A reader may talk to its other ranks, so none may have left.
  Ranks().Agree();
  vtkAlgorithmOutput* connection = filter->GetInputConnection(port, 0);
  filter->GetInputInformation(port, 0)->Set(Pipeline::UPDATE_TIME_STEP(), time);
  if (connection->GetProducer()->GetExecutive()->Update(connection->GetIndex()) == 0) {
    throw Error(Text("The input failed at time ", time, "."));
  }
}

vtkMTimeType PipelineTimeOf(vtkAlgorithm* filter) {
  return Pipeline::SafeDownCast(filter->GetExecutive())->GetPipelineMTime();
}

void OfferFrames(const Frames& frames, vtkInformationVector* outputs) {
  const bool moves = frames.end > frames.start && std::isfinite(frames.end - frames.start) &&
                     frames.count <= Frames::kMaxCount;
  std::vector<double> times{std::isfinite(frames.start) ? frames.start : 0};
  for (int frame = 1; moves && frame < frames.count; ++frame) {
    times.push_back(frames.TimeOf(frame));
  }
  const double range[2] = {times.front(), times.back()};
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port) {
    vtkInformation* output = outputs->GetInformationObject(port);
    output->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
    output->Set(Pipeline::TIME_RANGE(), range, 2);
  }
}

std::optional<double> AskedTimeOf(vtkInformation* request, vtkInformationVector* outputs) {
  vtkInformation* asking =
      outputs->GetInformationObject(std::max(request->Get(Pipeline::FROM_OUTPUT_PORT()), 0));
  return asking->Has(Pipeline::UPDATE_TIME_STEP()) != 0
             ? std::optional(asking->Get(Pipeline::UPDATE_TIME_STEP()))
             : std::nullopt;
}

} // namespace gyre
