#include "Core/PipelineTime.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"

#include <vtkAlgorithm.h>
#include <vtkAlgorithmOutput.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace gyre {

using Pipeline = vtkStreamingDemandDrivenPipeline;

TimeSteps TimeStepsOf(vtkInformation* input) {
  if (input != nullptr && input->Length(Pipeline::TIME_STEPS()) > 0) {
    const double* first = input->Get(Pipeline::TIME_STEPS());
    return TimeSteps(std::vector<double>(first, first + input->Length(Pipeline::TIME_STEPS())));
  }
  if (input == nullptr || input->Length(Pipeline::TIME_RANGE()) != 2) {
    return TimeSteps();
  }
  const double* range = input->Get(Pipeline::TIME_RANGE());
  return TimeSteps::Continuous(range[0], range[1]);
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
  return RequestedTimeOf(
      outputs->GetInformationObject(std::max(request->Get(Pipeline::FROM_OUTPUT_PORT()), 0)));
}

std::optional<double> RequestedTimeOf(vtkInformation* port) {
  return port->Has(Pipeline::UPDATE_TIME_STEP()) != 0 ? std::optional(port->Get(Pipeline::UPDATE_TIME_STEP()))
                                                      : std::nullopt;
}

} // namespace gyre
