#include "Runtime/Data/ArrayColumns.h"

#include "Core/Exec/Compiler.h"

namespace gyre {
namespace {

template <class T>
void NarrowIds(const T* ids, std::size_t count, std::int64_t bound, Index base, Index* out) {
  // Ids of other types are compared as doubles, which no value can wrap.
  using Id = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
  const auto narrow = [=](std::size_t i) {
    const auto id = static_cast<Id>(ids[i]); // NOLINT(bugprone-signed-char-misuse): it is a number
    out[i] = static_cast<Index>(id >= 0 && id < static_cast<Id>(bound) ? id + base : kNone);
  };
  // The processor's own prefetching stops at the end of each page, which halves the rate of reading.
  constexpr std::size_t kStretch = 256 / sizeof(T);
  constexpr std::uintptr_t kBytesAhead = 4096;
  std::size_t first = 0;
  for (; first + kStretch <= count; first += kStretch) {
    for (std::uintptr_t line = 0; line < 256; line += 64) {
      const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(ids + first) + kBytesAhead + line;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the array.
      Prefetch(reinterpret_cast<const void*>(ahead));
    }
    for (std::size_t i = first; i < first + kStretch; ++i) {
      narrow(i);
    }
  }
  for (; first < count; ++first) {
    narrow(first);
  }
}

#ifdef GYRE_AVX2_FUNCTIONS
/// Most of a new mesh's bytes pass through here, and SSE2 cannot compare 64-bit lanes.
GYRE_ATTRIBUTES(flatten, target("avx2"))
void NarrowIdsWide(const std::int64_t* ids, std::size_t count, std::int64_t bound, Index base, Index* out) {
  NarrowIds(ids, count, bound, base, out);
}

void NarrowIds(const std::int64_t* ids, std::size_t count, std::int64_t bound, Index base, Index* out) {
  (HasAvx2() ? NarrowIdsWide : NarrowIds<std::int64_t>)(ids, count, bound, base, out);
}
#endif

} // namespace

void AppendReals(HostColumn<double>& column, const Array& array, std::size_t rows) {
  const int width = column.Width();
  if (array.values != nullptr && array.type == GYRE_FLOAT64 && array.components == width) {
    column.AppendInPlace(rows, static_cast<const double*>(array.values));
    return;
  }
  column.Append(rows, [&array, width](std::size_t first, std::size_t count, double* out) {
    array.ReadReals(first, count, width, out);
  });
}

void AppendIds(HostColumn<Index>& column, const Array& array, std::size_t rows, std::size_t bound,
               Index base) {
  column.Append(rows, [&array, bound, base](std::size_t first, std::size_t count, Index* out) {
    array.WithRows(first, count, [&](const auto* ids) {
      NarrowIds(ids, count, static_cast<std::int64_t>(bound), base, out);
    });
  });
}

void AppendLookedUp(HostColumn<std::uint8_t>& column, const Array& array, std::size_t rows,
                    const std::array<std::uint8_t, 256>& table) {
  column.Append(rows, [&array, table](std::size_t first, std::size_t count, std::uint8_t* out) {
    array.WithRows(first, count, [&](const auto* values) {
      std::transform(values, values + count, out,
                     [&](auto value) { return table[static_cast<std::int64_t>(value) & 0xff]; });
    });
  });
}

} // namespace gyre
