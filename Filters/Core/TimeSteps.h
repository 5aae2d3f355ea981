#pragma once

#include "Input/Frames.h"
#include "Toolkit/Advection/Flow.h"

#include <vtkType.h>

class vtkAlgorithm;
class vtkInformation;
class vtkInformationVector;

/// For filters that go through time themselves.
namespace gyre {

struct CachedMesh;

/// The times at which an input is read: its time steps, or even samples where it has a range and no steps.
class TimeSteps {
public:
  /// None for null.
  explicit TimeSteps(vtkInformation* input);

  bool IsUnsteady() const { return times_.size() > 1; }

  /// Whether it can be read at any time of its range.
  bool IsContinuous() const { return samples_.count > 0; }

  /// These two leave time steps alone. The samples become the frames and enough times between them.
  void SampleAt(const Frames& frames);
  /// Returns false where there can be no more.
  bool DoubleSamples();

  /// The rest is for an unsteady input.
  double First() const { return times_.front(); }
  double Last() const { return times_.back(); }
  /// The last, or one unit of time after the first where the range has no end.
  double End() const;
  /// A time that is a sample's but for rounding becomes exactly that.
  double Snapped(double time) const { return IsContinuous() ? samples_.Snapped(time) : time; }
  /// The first step for an earlier time.
  double AtOrBefore(double time) const;
  /// Infinite after the last.
  double After(double time) const;
  /// The nearest step and its two neighbours, or at either end the next two; both, if there are only two.
  /// Of a continuous input: the time itself and two more, this share of the samples' spacing apart.
  std::vector<double> Around(double time, double share) const;

private:
  double Spacing() const { return (samples_.end - samples_.start) / (samples_.count - 1); }
  /// The number of the last sample at or before the time.
  double SampleBefore(double time) const;

  /// The ends of a continuous input's range.
  std::vector<double> times_;
  /// They go on beyond both their ends.
  Frames samples_{0, 0, 0};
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
