#pragma once

#include "Core/Exec/Launch/Gang.h"

/// Loops whose length an earlier kernel has left on the device, so that the host need not wait for it. A GPU
/// starts a fixed number of threads, which stride over the items.
namespace gyre::GYRE_BACKEND {

struct DeviceCount {
  /// It must not change during the loop.
  const Index* value;
  /// A bound that the host knows.
  Index most;
};

/// As ForEach().
template <class Body>
void ForEachCounted(const char* label, DeviceCount count, const Body& body) {
#ifdef __CUDACC__
  constexpr Index kThreadsOnProcessor = 2048;
  const Index threads =
      std::min(count.most, ContextOf(Run::Current().GpuIndex()).processors * kThreadsOnProcessor);
  ForEach(
      label, threads, GYRE_LAMBDA(Index thread) {
        for (std::int64_t i = thread, end = *count.value; i < end; i += threads) {
          body(static_cast<Index>(i));
        }
      });
#else
  ForEach(label, *count.value, body);
#endif
}

/// As ForEachInGangs(). Where the items are few, they get a warp each, as in ForEachDivergent().
template <class Crew, class Body>
void ForEachCountedInGangs(const char* label, DeviceCount count, int cost, const Body& body) {
#ifdef __CUDACC__
  constexpr Index kWarp = 32;
  constexpr Index kThreadsOnProcessor = 512;
  const Index crews = ContextOf(Run::Current().GpuIndex()).processors * kThreadsOnProcessor / Crew::kSize;
  for (Index first = 0, last = 0; first < count.most; first = last) {
    last = first + CallsInNextLaunch(count.most - first, cost * Crew::kSize);
    ForEachInGangs<Crew>(
        label, crews, 1, GYRE_LAMBDA(Index crew, Crew gang) {
          const Index items = Min(*count.value, last) - first;
          Index spread = 1;
          while (spread * Crew::kSize < kWarp && items <= crews / (4 * spread)) {
            spread *= 2;
          }
          for (Index i = crew / spread; crew % spread == 0 && i < items; i += crews / spread) {
            body(first + i, gang);
          }
        });
  }
#else
  ForEachInGangs<Crew>(label, *count.value, cost, body);
#endif
}

} // namespace gyre::GYRE_BACKEND
