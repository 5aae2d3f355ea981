#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Toolkit/Surface/CurvatureArrays.h"

#include <vector>

/// A front as results on the host.
namespace gyre {

struct FrontMeasures {
  double time;
  double area;
  /// The volume of the closed components.
  double volume;
  /// The flow's flux through the closed components, integrated over all the time so far.
  double volumeFromDivergence;
  Index triangles;
  Index components;
};

struct FrontSurface {
  HostArray points;
  HostArray offsets;
  HostArray connectivity;
  CurvatureArrays curvatures;
  /// The carried point arrays, in the order in which they were given.
  std::vector<HostArray> carried;
};

} // namespace gyre
