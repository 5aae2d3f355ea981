#include "Runtime/Data/ArrayColumns.h"

#include "Core/Exec/Compiler.h"

namespace gyre {
namespace {

template <class T>
void NarrowIds(const T* ids, std::size_t count, std::int64_t bound, Index base, Index* out) {
  // Ids of other types are compared as doubles, which no value can wrap.
  using Id = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
  for (std::size_t i = 0; i < count; ++i) {
    const auto id = static_cast<Id>(ids[i]); // NOLINT(bugprone-signed-char-misuse): it is a number
    out[i] = static_cast<Index>(id >= 0 && id < static_cast<Id>(bound) ? id + base : kNone);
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
