#include "Runtime/Time/Playback.h"

#include "Core/Exec/Error.h"
#include "Core/Math/EvenSteps.h"

namespace gyre {
namespace {

constexpr double kShareOfStart = 0.05;
constexpr double kShareOfSteps = 0.9;

[[noreturn]] void ThrowBlownUp(double time) {
  throw Error(Text("The solution has blown up by time ", time,
                   ". Choose milder parameters, a higher Resolution or a lower StepFactor."));
}

std::size_t FramesToKeep(const FlowProblem& problem, bool goesBack) {
  constexpr double kMaxPointsKept = 1 << 23;
  const auto affordable = static_cast<std::size_t>(kMaxPointsKept / ShapeOf(problem).PointCount());
  return affordable < 2 ? 0 : goesBack ? affordable : 2;
}

void ShowProgress(double fraction) {
  Run::Current().BeginRound(fraction, fraction);
  Run::Current().BeginStage(1);
}

} // namespace

void Playback::Moment::StepTo(double end) {
  simulation->Step(end - time);
  time = end;
  ++steps;
}

PlaybackRow Playback::Moment::Row() const {
  PlaybackRow row{time, steps, simulation->Measures()};
  for (const Measure& measure : row.measures) {
    if (!std::isfinite(measure.value)) {
      ThrowBlownUp(time);
    }
  }
  return row;
}

Playback::Playback(const FlowProblem& problem, const Frames& frames, double stepFactor, bool goesBack)
    : frames_(frames), stepFactor_(stepFactor), maxEarlier_(FramesToKeep(problem, goesBack)) {
  ShowProgress(kShareOfStart);
  now_.simulation = StartSimulation(problem);
  rows_.push_back(now_.Row());
}

void Playback::Rewind(double time) {
  for (; now_.time > time; earlier_.pop_back()) {
    now_ = std::move(earlier_.back());
  }
  while (rows_.back().time > now_.time) {
    rows_.pop_back();
  }
}

double Playback::EndOfStep(double frame) const {
  constexpr double kMaxSteps = 1e9;
  const double longest = stepFactor_ * now_.simulation->StableStep();
  if (!(longest > 0)) {
    ThrowBlownUp(now_.time);
  }
  if (frames_.end > kMaxSteps * longest) {
    throw Error(Text("This would take ", frames_.end / longest, " steps of ", longest,
                     ". Lower EndTime or Resolution, or check StepFactor and the parameters."));
  }
  return EndOfEvenStep(now_.time, frame, longest);
}

void Playback::KeepFrame() {
  if (earlier_.size() == maxEarlier_) {
    earlier_.pop_front();
  }
  earlier_.push_back(now_.Copy());
}

PlaybackView Playback::GoTo(double time, ScalarType resultType) {
  Rewind(time);
  const double startTime = now_.time;
  const std::int64_t startSteps = now_.steps;
  while (now_.time < time) {
    ShowProgress(kShareOfStart + kShareOfSteps * (now_.time - startTime) / (time - startTime));
    const double frame = frames_.TimeOf(static_cast<double>(rows_.size()));
    const double end = EndOfStep(frame);
    if (end > time) {
      break;
    }
    if (now_.time == rows_.back().time &&
        time <= frames_.TimeOf(static_cast<double>(rows_.size() + maxEarlier_ - 1))) {
      KeepFrame();
    }
    now_.StepTo(end);
    if (end == frame) {
      rows_.push_back(now_.Row());
    }
  }
  ShowProgress(kShareOfStart + kShareOfSteps);

  Moment copy;
  if (now_.time < time) {
    copy = now_.Copy();
    copy.StepTo(time);
  }
  const Moment& shown = copy.simulation ? copy : now_;
  std::vector<PlaybackRow> rows = rows_;
  if (rows.back().time < time) {
    rows.push_back(shown.Row());
  }
  return {shown.simulation->Deliver(resultType), std::move(rows), shown.steps - startSteps};
}

} // namespace gyre
