#pragma once

#include "Analysis/Streamlines/Streamlines.h"

namespace gyre {

/// How the fluid turns about the lines: what a ribbon needs.
struct Twist {
  /// The streamwise vorticity, and its integral over time.
  HostArray angularVelocity;
  HostArray rotation;
  /// Normals that are parallel-transported along the line, and then turned by that rotation.
  HostArray normals;
};

/// The lines must have the column of vorticity.
Twist MeasureTwist(const TracedLines& lines);

} // namespace gyre
