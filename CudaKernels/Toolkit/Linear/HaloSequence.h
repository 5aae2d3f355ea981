#pragma once

#include "Toolkit/Linear/Halo.h"

#include <exception>

namespace gyre::GYRE_BACKEND {

/// to[i] = from[picks[i]]
void PickValues(const char* label, Span<const double> from, Span<const Index> picks, Span<double> to);

/// The memory for swapping one layout's ghosts again and again.
class GhostChannel {
public:
  explicit GhostChannel(const Halo& layout);

  bool IsDistributed() const { return layout_.IsDistributed(); }
  void Pack(Span<const double> values);
  const std::vector<Message>& Messages() const { return route_.Messages(); }
  void Unpack(Span<double> values);

private:
  const Halo& layout_;
  Buffer<double> served_;
  Buffer<double> answers_;
  GatherPlan::Route route_;
};

/// A fixed sequence of local steps and halo swaps, such as a multigrid cycle, in which a rank talks to its
/// neighbours alone.
///
/// These swaps carry no status. A rank whose step throws therefore skips its further steps, but goes on
/// swapping, and throws in RequireWell(). The others compute on stale values, and meet the failure at their
/// next collective operation. So all that may throw belongs in Do(), and no value may decide which swaps
/// follow.
class HaloSequence {
public:
  /// Collective, so that no rank enters a sequence that another has failed to reach.
  void Begin(const Halo& layout);

  template <class Step>
  void Do(const Step& step) {
    if (failure_) {
      return;
    }
    try {
      step();
    } catch (...) {
      failure_ = std::current_exception();
    }
  }

  /// As Halo::Fill().
  void Fill(GhostChannel& channel, Span<double> values);

  /// Throws what a step threw. Call it before a collective operation, and at the end.
  void RequireWell();

private:
  std::exception_ptr failure_;
};

} // namespace gyre::GYRE_BACKEND
