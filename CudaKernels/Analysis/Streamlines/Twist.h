#pragma once

#include "Analysis/Streamlines/Streamlines.h"

namespace gyre {

/// How the fluid turns about the lines: what a ribbon needs.
struct Twist {
  /// The vorticity along the line, and its integral over time.
  HostArray angularVelocity;
  HostArray rotation;
  /// Normals that slide along the line, turned by that rotation.
  HostArray normals;
};

/// For lines that have vorticity.
Twist MeasureTwist(const TracedLines& lines);

} // namespace gyre
