#pragma once

#include "Runtime/Time/TimeSteps.h"

#include <vtkType.h>

#include <optional>

class vtkAlgorithm;
class vtkInformation;
class vtkInformationVector;

/// Time in VTK's pipeline, for filters that step through it themselves.
namespace gyre {

/// Null is a steady input.
TimeSteps TimeStepsOf(vtkInformation* input);

/// Brings a filter's input to this time, while the filter executes. Collective.
void UpdateInputAt(vtkAlgorithm* filter, int port, double time);

/// It changes with the filter and all that is upstream, but not with the time.
vtkMTimeType PipelineTimeOf(vtkAlgorithm* filter);

/// As the time steps of every output. Frames that cannot be become one, and are for Execute() to refuse.
void OfferFrames(const Frames& frames, vtkInformationVector* outputs);

/// The time that the output which asks for an update wants.
std::optional<double> AskedTimeOf(vtkInformation* request, vtkInformationVector* outputs);

/// The time that this request for an input or an output has, if any.
std::optional<double> RequestedTimeOf(vtkInformation* port);

} // namespace gyre
