#include "Runtime/Data/Array.h"

#include "Core/Exec/Error.h"

#include <algorithm>
#include <cstring>

namespace gyre {
namespace {

GyreType TypeOf(ScalarType type) {
  switch (type) {
  case ScalarType::Float32: return GYRE_FLOAT32;
  case ScalarType::Float64: return GYRE_FLOAT64;
  case ScalarType::Int32: return GYRE_INT32;
  case ScalarType::Int64: return GYRE_ID;
  default: return GYRE_UINT8;
  }
}

/// The top bit sets these apart from a front end's stamps. Updates run one at a time, so it needs no lock.
std::uint64_t NewStamp() {
  static std::uint64_t last = std::uint64_t{1} << 63;
  return ++last;
}

} // namespace

std::size_t SizeOf(GyreType type) {
  std::size_t size = 0;
  VisitType(type, [&](auto zero) { size = sizeof(zero); });
  return size;
}

Array Array::Allocate(std::string name, GyrePlace place, GyreType type, std::int64_t rows, int components) {
  Array array{std::move(name), place, type, rows, components};
  array.memory = std::shared_ptr<void>(AllocateHost(rows * array.RowBytes()), FreeHost);
  array.values = array.memory.get();
  return array;
}

Array Array::Of(const HostArray& result, std::string name, GyrePlace place, std::size_t first,
                std::size_t rows) {
  Array array{std::move(name), place, TypeOf(result.type), static_cast<std::int64_t>(rows),
              std::max(result.width, 1)};
  array.memory = result.memory;
  array.values = result.Values<char>() + first * result.RowBytes();
  return array;
}

Array Array::Of(const HostArray& result, std::string name, GyrePlace place) {
  return Of(result, std::move(name), place, 0, result.rows);
}

Array Array::Of(const std::vector<double>& numbers, std::string name, GyrePlace place, int components) {
  const auto rows = static_cast<std::int64_t>(numbers.size() / components);
  Array array = Allocate(std::move(name), place, GYRE_FLOAT64, rows, components);
  std::copy_n(numbers.begin(), rows * components, array.Writable<double>());
  return array;
}

Array Array::Of(const std::vector<std::int32_t>& numbers, std::string name, GyrePlace place) {
  Array array = Allocate(std::move(name), place, GYRE_INT32, static_cast<std::int64_t>(numbers.size()));
  std::copy(numbers.begin(), numbers.end(), array.Writable<std::int32_t>());
  return array;
}

Array Array::Of(std::vector<std::string> texts, std::string name, GyrePlace place) {
  Array array{std::move(name), place, GYRE_TEXT, static_cast<std::int64_t>(texts.size())};
  array.texts = std::move(texts);
  return array;
}

Array Array::Detached() const {
  if (type == GYRE_TEXT) {
    return *this;
  }
  Array copy = Allocate(name, place, type, rows, components);
  ReadRows(0, rows, copy.memory.get());
  copy.roles = roles;
  copy.stamp = NewStamp();
  return copy;
}

void Array::ReadRows(std::size_t first, std::size_t count, void* out) const {
  if (count == 0) {
    return;
  }
  if (values != nullptr) {
    std::memcpy(out, static_cast<const char*>(values) + first * RowBytes(), count * RowBytes());
  } else if (read(source, static_cast<std::int64_t>(first), static_cast<std::int64_t>(count), out) == 0) {
    throw Error(Text("The values of the array '", name, "' could not be read."));
  }
}

void Array::ReadReals(std::size_t first, std::size_t count, int width, double* out) const {
  WithRows(first, count, [&](const auto* own) {
    if (width == components) {
      std::copy_n(own, count * width, out);
      return;
    }
    std::fill_n(out, count * width, 0.0);
    for (std::size_t row = 0; row < count; ++row) {
      std::copy_n(own + row * components, std::min(width, components), out + row * width);
    }
  });
}

double Array::At(std::int64_t row, int component) const {
  double value = 0;
  WithRows(row, 1, [&](const auto* own) { value = static_cast<double>(own[component]); });
  return value;
}

} // namespace gyre
