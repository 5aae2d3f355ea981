#pragma once

#include "Toolkit/Walls/FluidProperty.h"
#include "Toolkit/Walls/PatchUse.h"

namespace gyre {

/// A triangle of a surface that cuts the mesh, or a segment of a line that cuts a 2D mesh.
struct Cutter {
  double corners[3][3];
  /// The relative spacing of its coordinates' type.
  double roundoff;
  Index cornerCount;
  Index surface;
};

struct FlowRateRequest {
  FieldInput velocity;
  /// The factor that makes a velocity of it.
  FluidProperty velocityScale;
  FluidProperty density;
  /// The arrays to average.
  std::vector<FieldInput> arrays;
  std::vector<PatchUse> uses;
  /// Whether to look for openings among the faces without a patch.
  bool searchesBareFaces = false;
  /// Those of all ranks.
  std::vector<Cutter> cutters;
  Index surfaceCount = 0;
};

struct FlowThrough {
  double area = 0;
  double volume = 0;
  double mass = 0;
  /// The mean of its unit normals.
  std::array<double, 3> normal{};
  /// The components of all arrays, end to end. A mean by flux is NaN where no net mass passes.
  std::vector<double> areaMeans;
  std::vector<double> fluxMeans;
};

/// The same on all ranks.
struct FlowRates {
  std::vector<FlowThrough> ofPatches;
  /// The openings without a patch, from the greatest inflow to the greatest outflow.
  std::vector<FlowThrough> ofOpenings;
  std::vector<FlowThrough> ofSurfaces;
};

template <Device>
FlowRates ComputeFlowRatesOn(Mesh& mesh, const FlowRateRequest& request);
template <>
FlowRates ComputeFlowRatesOn<Device::Cpu>(Mesh& mesh, const FlowRateRequest& request);
template <>
FlowRates ComputeFlowRatesOn<Device::Cuda>(Mesh& mesh, const FlowRateRequest& request);

/// For a mesh of two or three dimensions. Collective.
inline FlowRates ComputeFlowRates(Mesh& mesh, const FlowRateRequest& request) {
  return Dispatch([&](auto device) { return ComputeFlowRatesOn<device>(mesh, request); });
}

} // namespace gyre
