#pragma once

#include "Runtime/Filters/Core/Filter.h"
#include "Runtime/Policy/Scenarios.h"
#include "Runtime/Time/Playback.h"

namespace gyre {

/// The base of the sources that run a simulation up to the time that is asked for. Output 0 is an image,
/// output 1 a table of measures at each frame so far, and output 2 a tracked front. The state stays on the
/// device: a later time goes on from it, and an earlier time or a changed property starts again. The first
/// rank does all the work, and the others' outputs are empty.
class Solver : public Filter {
public:
  OutputPlan PlanOutputs(const Pipeline& pipeline) const override;

protected:
  explicit Solver(SolverProperties& properties) : Filter(properties), properties_(properties) {}

  /// Throws Error for an impossible property.
  virtual Scenario Describe() const = 0;
  virtual int OutputCount() const { return 2; }

  void Execute(Pipeline& pipeline) override;
  double EstimateCoreSeconds(Pipeline& pipeline) override;
  bool SharesWorkAmongRanks() const override { return false; }

private:
  struct Checkpoint {
    Playback playback;
    Version version;
    int gpuIndex;
  };

  Frames ChooseFrames(const Scenario& scenario) const;

  SolverProperties& properties_;
  std::unique_ptr<Checkpoint> checkpoint_;
};

} // namespace gyre
