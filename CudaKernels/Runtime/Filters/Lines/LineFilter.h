#pragma once

#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Output/LineOutput.h"
#include "Runtime/Policy/LinePolicy.h"

namespace gyre {

/// The base of the filters that follow a velocity from the points of input 1. Every line is whole on one
/// rank, and the ranks share the seeds evenly.
class LineFilter : public MeshFilter {
public:
  /// A seed source runs before the filter does, and would take the machine's memory for an absurd request.
  void PlanInputs(const Pipeline& pipeline, GyreInputPlan* plans) override;

protected:
  static constexpr int kSeedPort = 1;

  explicit LineFilter(LineFilterProperties& properties) : MeshFilter(properties), properties_(properties) {}

  double EstimateCoreSeconds(Pipeline& pipeline) override;

  /// Throws Error for an impossible property, or number of seeds.
  TraceOptions ChooseOptions() const;
  bool IsRelative() const { return properties_.frame == LineFilterProperties::Frame::Relative; }
  /// As PrepareMesh(), but there is no mesh either where its cells are lines.
  MeshWork PrepareFlowMesh(Pipeline& pipeline);
  /// Chooses the arrays to carry. Collective, as is the next.
  LineNames ChooseNames(const MeshWork& work, bool withVorticity) const;
  std::unique_ptr<LoadedFlow> LoadFlowOf(const MeshWork& work, const LineNames& names,
                                         FlowOptions options) const;

private:
  LineFilterProperties& properties_;
  std::string seedRefusal_;
};

} // namespace gyre
