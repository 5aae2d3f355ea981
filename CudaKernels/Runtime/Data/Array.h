#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Runtime/Interface/gyre.h"

#include <string>
#include <vector>

namespace gyre {

constexpr const char* kGhostArray = "vtkGhostType";

/// The bits of a ghost array.
namespace ghost {
constexpr std::uint8_t kDuplicate = 1;
constexpr std::uint8_t kHiddenPoint = 2;
constexpr std::uint8_t kRefinedCell = 8;
constexpr std::uint8_t kHiddenCell = 32;
} // namespace ghost

constexpr GyrePlace PlaceOf(Location location) {
  return location == Location::Points ? GYRE_POINT_DATA : GYRE_CELL_DATA;
}

/// Calls visit(T()) for a numeric type, and returns whether it is one.
template <class Visit>
bool VisitType(GyreType type, const Visit& visit) {
  const auto as = [&](auto zero) {
    visit(zero);
    return true;
  };
  using Long = std::conditional_t<sizeof(long) == sizeof(std::int64_t), std::int64_t, std::int32_t>;
  switch (type) {
  case GYRE_CHAR:
  case GYRE_INT8: return as(std::int8_t{});
  case GYRE_UINT8: return as(std::uint8_t{});
  case GYRE_INT16: return as(std::int16_t{});
  case GYRE_UINT16: return as(std::uint16_t{});
  case GYRE_INT32: return as(std::int32_t{});
  case GYRE_UINT32: return as(std::uint32_t{});
  case GYRE_FLOAT32: return as(float{});
  case GYRE_FLOAT64: return as(double{});
  case GYRE_ID:
  case GYRE_INT64: return as(std::int64_t{});
  case GYRE_UINT64: return as(std::uint64_t{});
  default: return type == GYRE_LONG ? as(Long{}) : type == GYRE_ULONG && as(std::make_unsigned_t<Long>{});
  }
}

/// 0 for what is no number.
std::size_t SizeOf(GyreType type);

constexpr bool IsReal(GyreType type) {
  return type == GYRE_FLOAT32 || type == GYRE_FLOAT64;
}

/// An array of an input or an output. GyreArray explains its members.
struct Array {
  /// Empty where it has none.
  std::string name;
  GyrePlace place = GYRE_POINT_DATA;
  GyreType type = GYRE_VOID;
  std::int64_t rows = 0;
  int components = 1;
  int roles = 0;
  std::uint64_t stamp = 0;
  const void* values = nullptr;
  GyreReadRows read = nullptr;
  void* source = nullptr;
  /// What `values` points into, unless the front end owns that.
  std::shared_ptr<void> memory;
  /// The values of GYRE_TEXT.
  std::vector<std::string> texts;

  /// Its values are not set.
  static Array Allocate(std::string name, GyrePlace place, GyreType type, std::int64_t rows,
                        int components = 1);
  /// Some rows of a result, without a copy.
  static Array Of(const HostArray& result, std::string name, GyrePlace place, std::size_t first,
                  std::size_t rows);
  static Array Of(const HostArray& result, std::string name, GyrePlace place);
  static Array Of(const std::vector<double>& numbers, std::string name, GyrePlace place, int components = 1);
  static Array Of(const std::vector<std::int32_t>& numbers, std::string name, GyrePlace place);
  static Array Of(std::vector<std::string> texts, std::string name, GyrePlace place);

  /// A copy that depends on no front end.
  Array Detached() const;

  std::size_t RowBytes() const { return components * SizeOf(type); }

  /// For an array that Allocate() made.
  template <class T>
  T* Writable() const {
    return static_cast<T*>(memory.get());
  }

  /// Copies some rows, in their own type. Any thread may call it, and what follows.
  void ReadRows(std::size_t first, std::size_t count, void* out) const;

  /// Calls use(const T*) with some rows of a numeric array, in their own type.
  template <class Use>
  void WithRows(std::size_t first, std::size_t count, const Use& use) const {
    VisitType(type, [&](auto zero) {
      using T = decltype(zero);
      std::vector<T> copy(values == nullptr ? count * components : 0);
      ReadRows(first, copy.empty() ? 0 : count, copy.data());
      use(values == nullptr ? copy.data() : static_cast<const T*>(values) + first * components);
    });
  }

  /// Writes `width` numbers for each row, with zeros for any components that the array lacks.
  void ReadReals(std::size_t first, std::size_t count, int width, double* out) const;
  double At(std::int64_t row, int component = 0) const;
};

} // namespace gyre
