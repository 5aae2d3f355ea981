#pragma once

#include "Analysis/WallLoads/WallLoads.h"
#include "Core/Math/Vec.h"
#include "Runtime/Data/Dataset.h"

namespace gyre {

/// Time means of the wall shear stress. Each face keeps them in its own frame, so they turn with a wall that
/// turns.
class ShearHistory {
public:
  /// The weights of all steps add up to 1. Collective.
  void Add(const WallLoads& step, double weight);

  /// Adds the means and the oscillatory shear index (He and Ku 1996) to the walls of the step that is shown.
  /// Returns false, and adds nothing, if the steps had different faces. Collective.
  bool Fill(const WallLoads& shown, Dataset& walls) const;

private:
  struct Sums {
    on_cpu::Vec3 shear;
    double magnitude;
  };

  bool Fits(const WallLoads& step) const;

  std::vector<Sums> faces_;
  bool isStarted_ = false;
  bool isBroken_ = false;
};

} // namespace gyre
