#pragma once

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace gyre::on_cpu {

/// Calls place(i, at) for each i below count, where `at` is its place in the stable order of digitOf(i). Each
/// thread places its own stretch. Returns where each digit ends.
template <class DigitOf, class Place>
std::vector<Index> CountingSort(std::size_t count, std::size_t digits, const DigitOf& digitOf,
                                const Place& place) {
  constexpr std::size_t kShortestStretch = 16384;
  const std::size_t stretch = std::max(kShortestStretch, DivideRoundingUp(count, Run::Current().Threads()));
  const std::size_t stretches = DivideRoundingUp(count, stretch);
  std::vector<Index> cursors(stretches * digits);
  RunChunks(count, stretch, [&, digitOf](std::size_t first, std::size_t last) {
    Index* const histogram = &cursors[first / stretch * digits];
    for (std::size_t i = first; i < last; ++i) {
      ++histogram[digitOf(i)];
    }
  });
  std::vector<Index> ends(digits);
  Index placed = 0;
  for (std::size_t digit = 0; digit < digits; ++digit) {
    for (std::size_t i = 0; i < stretches; ++i) {
      placed += std::exchange(cursors[i * digits + digit], placed);
    }
    ends[digit] = placed;
  }
  RunChunks(count, stretch, [&, digitOf, place](std::size_t first, std::size_t last) {
    Index* const cursor = &cursors[first / stretch * digits];
    for (std::size_t i = first; i < last; ++i) {
      place(i, cursor[digitOf(i)]++);
    }
  });
  return ends;
}

} // namespace gyre::on_cpu
