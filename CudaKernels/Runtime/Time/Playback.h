#pragma once

#include "Runtime/Time/Frames.h"
#include "Simulations/Solvers/Simulation.h"

#include <deque>

namespace gyre {

struct PlaybackRow {
  double time;
  std::int64_t steps;
  std::vector<Measure> measures;
};

struct PlaybackView {
  ImageContents contents;
  /// The measures at each frame so far, and last those at the time of the contents.
  std::vector<PlaybackRow> rows;
  /// The time steps taken since the last view.
  std::int64_t steps;
};

/// Advances a simulation from frame to frame. Its time steps end on the frames, and a copy of the state goes
/// to any time in between. So the state at a time does not depend on which times were asked for before.
class Playback {
public:
  /// `stepFactor` scales the stable step. With `goesBack`, it keeps as many earlier frames as it can afford.
  Playback(const FlowProblem& problem, const Frames& frames, double stepFactor, bool goesBack = false);

  bool CanReach(double time) const { return time >= (earlier_.empty() ? now_ : earlier_.front()).time; }
  PlaybackView GoTo(double time, ScalarType resultType);

private:
  struct Moment {
    std::unique_ptr<Simulation> simulation;
    double time = 0;
    std::int64_t steps = 0;

    Moment Copy() const { return {simulation->Copy(), time, steps}; }
    void StepTo(double end);
    PlaybackRow Row() const;
  };

  void Rewind(double time);
  /// Where the next step towards a frame ends.
  double EndOfStep(double frame) const;
  void KeepFrame();

  Frames frames_;
  double stepFactor_;
  std::size_t maxEarlier_;
  Moment now_;
  /// The frames just before. Filters that look a step or two ahead come back to them, and would otherwise
  /// restart the simulation at every frame.
  std::deque<Moment> earlier_;
  std::vector<PlaybackRow> rows_;
};

} // namespace gyre
