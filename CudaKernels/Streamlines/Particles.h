#pragma once

#include "Streamlines/Parts.h"

#include <array>

namespace gyre {

using Seed = std::array<double, 3>;

/// Lines, and the seed from which each came.
struct SeededLines {
  TracedLines lines;
  std::vector<Index> seeds;
};

/// Particles from this rank's seeds, followed from one interval of time to the next. They are kept on the
/// host and found anew each time, so the mesh and the device may change. A copy shares the points so far.
class Particles {
public:
  /// With no releases, one particle leaves each seed and draws its pathline. Otherwise that many more leave
  /// in each interval, and together are the seed's streakline.
  Particles(std::vector<Seed> seeds, double startTime, int releases);

  double Time() const { return time_; }
  /// The seeds that lay outside the mesh at the start.
  std::int64_t CountOutside() const { return outside_; }

  /// Moves them on to the end of the options' interval. Collective.
  void Advance(const LoadedFlow& earlier, TraceOptions options);

  /// A streakline runs from the seed to the oldest particle, and breaks where particles have left. Lines of
  /// fewer than `leastPoints` get no rows. Times are ages. Collective.
  SeededLines Lines(Index leastPoints) const;

private:
  struct Particle {
    double releaseTime;
    Index points;
    /// Reason::Length for as long as it moves on.
    Reason reason;
  };

  void Release(double time);

  std::vector<Seed> seeds_;
  double time_;
  int releases_;
  std::int64_t outside_ = kNone;
  /// Release after release.
  std::vector<Particle> particles_;
  /// Of the particles that move on, and their numbers.
  std::vector<LineStart> starts_;
  std::vector<Index> moving_;
  std::vector<Part> parts_;
};

} // namespace gyre
