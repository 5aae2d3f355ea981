#pragma once

#include "Frames.h"
#include "Streamlines/Streamlines.h"

#include <vtkType.h>

class vtkAlgorithm;
class vtkInformation;
class vtkInformationVector;

/// For filters that go through time themselves.
namespace gyre {

struct CachedMesh;

class TimeSteps {
public:
  /// Those that an input offers; none for null.
  explicit TimeSteps(vtkInformation* input);

  bool IsUnsteady() const { return times_.size() > 1; }

  /// The rest is for an unsteady input.
  double First() const { return times_.front(); }
  double Last() const { return times_.back(); }
  /// The first step for an earlier time.
  double AtOrBefore(double time) const;
  /// Infinite after the last.
  double After(double time) const;
  /// The nearest step and its two neighbours, or at either end the next two; both, if there are only two.
  std::vector<double> Around(double time) const;

private:
  std::vector<double> times_;
};

/// A flow at one of its time steps.
struct FlowStep {
  double time = 0;
  std::shared_ptr<CachedMesh> mesh;
  /// Null where the input has no mesh.
  std::unique_ptr<LoadedFlow> flow;
};

/// Brings a filter's input to this time, while the filter executes. Collective.
void UpdateInputAt(vtkAlgorithm* filter, int port, double time);

/// It changes with the filter and all that is upstream, but not with the time.
vtkMTimeType PipelineTimeOf(vtkAlgorithm* filter);

/// As the time steps of every output. Frames that cannot be become one, and are for Execute() to refuse.
void OfferFrames(const Frames& frames, vtkInformationVector* outputs);

/// The time that the output which asks for an update wants.
std::optional<double> AskedTimeOf(vtkInformation* request, vtkInformationVector* outputs);

} // namespace gyre
