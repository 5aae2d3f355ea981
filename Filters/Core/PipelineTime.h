#pragma once

#include "Runtime/Time/TimeSteps.h"

#include <vtkType.h>

#include <optional>

class vtkAlgorithm;
class vtkInformation;
class vtkInformationVector;

/// Time in VTK's pipeline, for filters that step through it themselves.
namespace gyre {

/// A null input is steady.
TimeSteps TimeStepsOf(vtkInformation* input);

/// Brings a filter's input to this time, while the filter executes. Collective.
void UpdateInputAt(vtkAlgorithm* filter, int port, double time);

/// A modification time that changes with the filter and all that is upstream, but not with the requested
/// time.
vtkMTimeType PipelineTimeOf(vtkAlgorithm* filter);

/// Offers the frames as the time steps of every output. Invalid frames become a single one, and Execute()
/// refuses them.
void OfferFrames(const Frames& frames, vtkInformationVector* outputs);

/// The time that the output which asks for an update wants.
std::optional<double> AskedTimeOf(vtkInformation* request, vtkInformationVector* outputs);

/// The time that this request for an input or an output has, if any.
std::optional<double> RequestedTimeOf(vtkInformation* port);

} // namespace gyre
