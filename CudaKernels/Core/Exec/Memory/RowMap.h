#pragma once

#include "Core/Exec/Primitives/Algorithms.h"

namespace gyre::GYRE_BACKEND {

/// Puts rows in another order. Those past its end stay where they are, so an empty one changes nothing. One
/// that repeats rows is longer than the values that it picks from, and has no inverse.
struct RowMap {
  Span<const Index> rows;

  GYRE_FN Index operator()(Index row) const { return row < rows.Count() ? rows[row] : row; }
  GYRE_HOST_FN bool IsIdentity() const { return rows.Empty(); }

  /// Prefetches, on the CPU, a row that a loop at this row will soon reach.
  GYRE_HOST_FN void Prefetch(const void* values, std::size_t rowBytes, std::size_t row) const {
#ifndef __CUDACC__
    constexpr std::size_t kRowsAhead = 24;
    if (row + kRowsAhead < rows.Size()) {
      const char* const start = static_cast<const char*>(values) + rows[row + kRowsAhead] * rowBytes;
      gyre::Prefetch(start);
      gyre::Prefetch(start + rowBytes - 1);
    }
#endif
  }
};

inline Buffer<Index> InverseOf(RowMap map) {
  Buffer<Index> inverseBuffer(map.rows.Size());
  const Span<Index> inverse = inverseBuffer.Write();
  ForEach(
      "invert an order", inverse.Count(), GYRE_LAMBDA(Index row) { inverse[map.rows[row]] = row; });
  return inverseBuffer;
}

inline void Rename(Span<Index> ids, RowMap map) {
  ForEach(
      "rename ids", map.IsIdentity() ? 0 : ids.Count(), GYRE_LAMBDA(Index i) { ids[i] = map(ids[i]); });
}

/// The indices that pass the test, in the order of the rows that the map gives them.
template <class Test>
Buffer<Index> SelectInOrder(const char* label, Index count, RowMap map, const Test& test) {
  const Buffer<Index> inverse = InverseOf(map);
  const RowMap indexAt{inverse.Read()};
  Buffer<Index> selection = Select(
      label, count, GYRE_LAMBDA(Index row) { return test(indexAt(row)); });
  Rename(selection.Write(), indexAt);
  return selection;
}

/// Row i of the result is row map(i) of the values.
template <class T>
Buffer<T> Permuted(Span<const T> values, RowMap map, std::size_t width = 1) {
  Buffer<T> result(values.Empty() ? 0 : std::max(values.Size(), map.rows.Size() * width));
  const Span<T> out = result.Write();
  ForEach(
      "reorder rows", static_cast<Index>(result.Size() / width), GYRE_LAMBDA(Index row) {
        map.Prefetch(values.Data(), width * sizeof(T), row);
        const T* const from = &values[map(row) * width];
        T* const to = &out[row * width];
        // A vector of doubles, or a tetrahedron's ids.
        constexpr int kUsualWidth = sizeof(T) == sizeof(double) ? 3 : 4;
        ForEachUnrolled<kUsualWidth>(static_cast<int>(width), [&](int i) { to[i] = from[i]; });
      });
  return result;
}

template <class T>
void Permute(Buffer<T>& values, RowMap map) {
  if (!map.IsIdentity()) {
    values = Permuted(values.Read(), map);
  }
}

template <class T>
void Permute(DeviceInput<T>& values, RowMap map, std::size_t width) {
  if (!map.IsIdentity()) {
    values = DeviceInput<T>(Permuted(values.Read(), map, width));
  }
}

} // namespace gyre::GYRE_BACKEND
