#pragma once

#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Policy/VortexCoresPolicy.h"

namespace gyre {

/// The base of the filters that find vortex cores. Each core is whole on one rank.
class CoreFilter : public MeshFilter {
protected:
  struct FoundCores {
    MeshWork work;
    VortexCoreResult result;
  };

  explicit CoreFilter(CoreFilterProperties& properties) : MeshFilter(properties), properties_(properties) {}

  /// In the input as it is now. There is nothing where that has no 2D or 3D cells. Collective.
  std::optional<FoundCores> FindCores(Pipeline& pipeline, VortexCoreOptions options);
  /// One polyline for each core, or one vertex in 2D, with the input's arrays. Collective.
  static void FillCores(const FoundCores& cores, Dataset& output);

private:
  CoreFilterProperties& properties_;
};

} // namespace gyre
