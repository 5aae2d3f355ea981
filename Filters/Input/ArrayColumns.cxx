#include "Input/ArrayColumns.h"

#include <vtkDataArray.h>

namespace gyre {
namespace {

vtkIdType TupleId(std::size_t row) {
  return static_cast<vtkIdType>(row);
}

template <class T>
void AppendWidened(HostColumn<double>& column, const T* values, std::size_t rows) {
  const std::size_t width = column.Width();
  column.Append(rows, [=](std::size_t first, std::size_t count, double* out) {
    std::copy_n(values + first * width, count * width, out);
  });
}

// Most of a new mesh's bytes pass through NarrowIds(). It gets an AVX2 clone, since SSE2 cannot compare
// 64-bit lanes.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
#define GYRE_WITH_WIDE_VECTORS __attribute__((target_clones("default", "avx2")))
#else
#define GYRE_WITH_WIDE_VECTORS
#endif

template <class T>
GYRE_WITH_WIDE_VECTORS void NarrowIds(const T* ids, std::size_t count, std::int64_t bound, Index base,
                                      Index* out) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::int64_t id = ids[i];
    out[i] = static_cast<Index>(id >= 0 && id < bound ? id + base : kNone);
  }
}

template <class T>
void AppendNarrowed(HostColumn<Index>& column, const void* values, std::size_t rows, std::int64_t bound,
                    Index base) {
  column.Append(rows, [=](std::size_t first, std::size_t count, Index* out) {
    NarrowIds(static_cast<const T*>(values) + first, count, bound, base, out);
  });
}

} // namespace

const void* ContiguousValues(vtkDataArray* array) {
  return array->HasStandardMemoryLayout() && array->GetDataType() != VTK_BIT ? array->GetVoidPointer(0)
                                                                             : nullptr;
}

void AppendReals(HostColumn<double>& column, vtkDataArray* array, std::size_t rows) {
  const void* values = array->GetNumberOfComponents() == column.Width() ? ContiguousValues(array) : nullptr;
  if (values != nullptr && array->GetDataType() == VTK_DOUBLE) {
    column.AppendInPlace(rows, static_cast<const double*>(values));
    return;
  }
  if (values != nullptr) {
    switch (array->GetDataType()) {
      vtkTemplateMacro(AppendWidened(column, static_cast<const VTK_TT*>(values), rows); return );
    default: break;
    }
  }
  const std::size_t width = column.Width();
  column.Append(rows, [=](std::size_t first, std::size_t count, double* out) {
    std::fill_n(out, count * width, 0.0);
    for (std::size_t row = 0; row < count; ++row) {
      array->GetTuple(TupleId(first + row), out + row * width);
    }
  });
}

void AppendIds(HostColumn<Index>& column, vtkDataArray* array, std::size_t rows, std::size_t bound,
               Index base) {
  const void* values = ContiguousValues(array);
  const auto limit = static_cast<std::int64_t>(bound);
  if (values != nullptr && array->GetDataTypeSize() == sizeof(std::int64_t)) {
    AppendNarrowed<std::int64_t>(column, values, rows, limit, base);
  } else if (values != nullptr && array->GetDataTypeSize() == sizeof(std::int32_t)) {
    AppendNarrowed<std::int32_t>(column, values, rows, limit, base);
  } else {
    column.Append(rows, [=](std::size_t first, std::size_t count, Index* out) {
      for (std::size_t row = 0; row < count; ++row) {
        const auto id = static_cast<std::int64_t>(array->GetComponent(TupleId(first + row), 0));
        NarrowIds(&id, 1, limit, base, out + row);
      }
    });
  }
}

void AppendLookedUp(HostColumn<std::uint8_t>& column, vtkDataArray* array, std::size_t rows,
                    const std::array<std::uint8_t, 256>& table) {
  const auto* bytes =
      static_cast<const std::uint8_t*>(array->GetDataTypeSize() == 1 ? ContiguousValues(array) : nullptr);
  column.Append(rows, [=](std::size_t first, std::size_t count, std::uint8_t* out) {
    if (bytes != nullptr) {
      std::transform(bytes + first, bytes + first + count, out,
                     [&](std::uint8_t value) { return table[value]; });
      return;
    }
    for (std::size_t row = 0; row < count; ++row) {
      out[row] = table[static_cast<int>(array->GetComponent(TupleId(first + row), 0)) & 0xff];
    }
  });
}

} // namespace gyre
