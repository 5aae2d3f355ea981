#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// A particle alternates between a lean kernel, which takes the plain steps, and a general one. Each change
/// costs a launch, so the general one keeps a particle for twice as long each time that it comes back soon.
struct Handover {
  /// The number of steps from which on the lean kernel has it.
  Index step = 0;
  Index patience = 0;

  /// For a particle that the lean kernel gives up after this many steps in all.
  GYRE_FN void GiveUpAt(Index steps) {
    constexpr Index kSoon = 16;
    constexpr Index kMaxPatience = 64;
    patience = steps - step >= kSoon ? 1 : Min(Max(2 * patience, 1), Index{kMaxPatience});
    step = Min(steps, kMaxIndex - patience) + patience;
  }
};

/// The user may abort this often.
constexpr int kStepsInLaunch = 256;
/// For ForEachLong().
constexpr int kCostOfStep = 8;

} // namespace gyre::GYRE_BACKEND
