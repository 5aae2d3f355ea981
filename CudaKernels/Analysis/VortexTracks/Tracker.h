#pragma once

#include "Analysis/VortexTracks/Overlaps.h"

namespace gyre {

enum class TrackEvent : std::uint8_t { None, Birth, End, Merge, Split };

/// One vortex at one time step.
struct TrackRow {
  int track;
  double time;
  on_cpu::Vec3 position;
  double circulation;
  double radius;
  TrackEvent event;
  /// The track that has merged into this one, or that this one has split from; otherwise kNone.
  int other;
  /// Whether it has come through a periodic face since its last row.
  bool hasWrapped;
};

/// Gives the vortices of successive time steps lasting ids. What it says of a step depends on no later one.
/// docs/unsteady.md describes the method. Every rank matches all vortices, while a core's points stay with
/// its rank.
class Tracker {
public:
  /// Takes the vortices that this rank holds. Collective.
  void AddStep(std::vector<Vortex> own, const std::vector<on_cpu::Rigid>& periods);

  std::size_t StepCount() const { return firstRows_.size() - 1; }
  /// For each core of a step, on whatever rank.
  std::vector<int> TracksAt(std::size_t step) const;
  /// The rows up to a step, by time. A track that has gone by then has End in its last row, unless it has
  /// merged or that row has another event. Only the first rank has rows.
  std::vector<TrackRow> RowsUpTo(std::size_t step) const;

private:
  struct Track {
    /// As it was last seen, for as long as it may go on.
    Vortex last;
    std::size_t lastStep;
    /// The step at which it had become part of another; 0 if it has not.
    std::size_t mergedAt = 0;
  };

  std::vector<Track> tracks_;
  /// The tracks that may go on.
  std::vector<int> open_;
  /// The track of each row.
  std::vector<int> ids_;
  std::vector<TrackRow> rows_;
  std::vector<std::size_t> firstRows_{0};
};

} // namespace gyre
