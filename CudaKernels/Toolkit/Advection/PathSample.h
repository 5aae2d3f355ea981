#pragma once

#include "Mesh/Locate/Single/InnerWalk.h"

namespace gyre::GYRE_BACKEND {

/// A point of a line, before any array is sampled there. One from a step in single precision stays split:
/// joining it, and splitting it again, would take more double instructions than the step.
class PathSample {
public:
  PathSample() = default;
  GYRE_FN PathSample(const Vec3& position, double time, CellLocation where)
      : joined_(position), time_(time), where_(where) {}
  GYRE_FN PathSample(const SplitPoint& position, double time, CellLocation where)
      : split_(position), time_(time), where_{~where.cell, where.piece} {}

  GYRE_FN bool IsSplit() const { return where_.cell < 0; }
  GYRE_FN const SplitPoint& Split() const { return split_; }
  GYRE_FN Vec3 Position(const InSingle& space) const {
    return IsSplit() ? space.PositionOf(split_) : joined_;
  }
  GYRE_FN double Time() const { return time_; }
  GYRE_FN CellLocation Where() const { return {IsSplit() ? ~where_.cell : where_.cell, where_.piece}; }

private:
  union {
    Vec3 joined_;
    SplitPoint split_;
  };
  double time_;
  /// The cell's bits are inverted if the position is split.
  CellLocation where_;
};

} // namespace gyre::GYRE_BACKEND
