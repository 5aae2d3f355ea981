#pragma once

#include "Core/Exec/Memory/HostMemory.h"

namespace gyre {

/// One row a point.
struct CurvatureArrays {
  HostArray normals;
  HostArray mean;
  HostArray gauss;
  HostArray minimum;
  HostArray maximum;
};

} // namespace gyre
