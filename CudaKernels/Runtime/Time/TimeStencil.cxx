#include "Runtime/Time/TimeStencil.h"

#include "Runtime/Update.h"

namespace gyre {
namespace {

/// The slope at `time` of the Lagrange polynomial that is 1 at times[k] and 0 at the others.
double SlopeWeight(const std::vector<double>& times, std::size_t k, double time) {
  double slope = 0;
  for (std::size_t m = 0; m < times.size(); ++m) {
    double term = m == k ? 0 : 1 / (times[k] - times[m]);
    for (std::size_t j = 0; j < times.size(); ++j) {
      term *= j == k || j == m ? 1 : (time - times[j]) / (times[k] - times[j]);
    }
    slope += term;
  }
  return slope;
}

} // namespace

LoadedStencil::LoadedStencil(const TimeSteps& steps, double now, const std::optional<VelocityStep>& current,
                             const StepReader& read) {
  // A derivative needs closer samples than a value does.
  constexpr double kShareOfSpacing = 0.25;
  SnapshotTaker taker;
  TimeStencil stencil;
  stencil.current = timeline_.Hold({now}, [&](double) { return taker.Take(now, current); })[0]->data.get();
  if (stencil.current == nullptr) {
    return;
  }
  const std::vector<double> times =
      ResolveInTime(steps, now, now, read, SampleUse::Derivative).Around(now, kShareOfSpacing);
  std::vector<double> wanted = times;
  wanted.push_back(now);
  const auto held = timeline_.Hold(wanted, [&](double time) { return taker.Take(time, read(time)); });
  if (taker.HasTopologyChanged()) {
    Warn("The mesh changes its cells between time steps, so the pressure leaves out the time derivative. "
         "Resample the flow onto a fixed mesh, or turn IncludeTimeDerivative off.");
    return;
  }
  for (std::size_t k = 0; k < times.size(); ++k) {
    if (times[k] != now) {
      stencil.terms.push_back({held[k]->data.get(), times[k] - now, SlopeWeight(times, k, now)});
    }
  }
  std::stable_sort(stencil.terms.begin(), stencil.terms.end(),
                   [](const auto& a, const auto& b) { return std::fabs(a.offset) < std::fabs(b.offset); });
  stencil_ = std::move(stencil);
}

} // namespace gyre
