#pragma once

#include "Analysis/Streamlines/LineChunks.h"
#include "Analysis/Streamlines/SeedShare.h"

namespace gyre {

/// Throws Error for more seeds than can be traced. The count is a double, so that it cannot wrap.
void RequireRoomForSeeds(double count, const char* what, const char* wayOut);

/// Lines, and the seed from which each came.
struct SeededLines {
  TracedLines lines;
  std::vector<Index> seeds;
};

/// Pathlines or streaklines from this rank's seeds, followed from one interval of time to the next. The
/// particles are kept on the host and located anew each time, so the mesh and the device may change. A copy
/// shares the points traced so far.
class Particles {
public:
  /// With no releases, one particle leaves each seed and draws its pathline. Otherwise that many more leave
  /// in each interval, and together are the seed's streakline.
  Particles(std::vector<Seed> seeds, double startTime, int releases);

  double Time() const { return time_; }
  /// The seeds that lay outside the mesh at the start.
  std::int64_t CountOutside() const { return outside_; }

  /// Advects the particles to the end of the last interval. A particle that leaves the mesh of one interval,
  /// or that is not in it, goes on in the next. Collective.
  void Advance(const std::vector<FlowInterval>& flowIntervals, TraceOptions options);

  /// A streakline runs from the seed to the oldest particle, and breaks where particles have left. Lines of
  /// fewer than `minPoints` get no rows. Times are ages. Collective.
  SeededLines Lines(Index minPoints) const;

private:
  struct Particle {
    double releaseTime;
    Index points;
    /// Reason::Length for as long as it moves on.
    Reason reason;
  };

  /// Particles, and where they go on from.
  struct Group {
    std::vector<Index> numbers;
    std::vector<LineStart> starts;

    void Add(Index number, const LineStart& start) {
      numbers.push_back(number);
      starts.push_back(start);
    }
  };

  void Release(double time);
  /// Records a traced group. The particles that reach `end` join moving_, and those that another interval may
  /// take further are returned.
  Group Follow(const Group& group, const TracedLines& traced, const Interval& interval, double end);

  std::vector<Seed> seeds_;
  double time_;
  int releases_;
  std::int64_t outside_ = kNone;
  /// The particles in the order of their release, and within one release in the order of the seeds.
  std::vector<Particle> particles_;
  Group moving_;
  std::vector<LineChunk> chunks_;
};

} // namespace gyre
