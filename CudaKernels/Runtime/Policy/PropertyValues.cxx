#include "Runtime/Policy/PropertyValues.h"

#include "Core/Exec/Error.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace gyre {
namespace {

[[noreturn]] void Refuse(const char* property, double value, const std::string& allowed) {
  throw Error(Text(property, " is ", value, ". Set it to ", allowed, "."));
}

template <class T>
GyreChange Assign(T& property, T value) {
  const bool differs = property != value;
  property = std::move(value);
  return differs ? GYRE_CHANGED : GYRE_UNCHANGED;
}

/// By bytes, since a choice is an enumeration, and NaN is not equal to itself.
template <class T>
GyreChange AssignAll(void* property, const std::vector<T>& values) {
  const bool differs = std::memcmp(property, values.data(), values.size() * sizeof(T)) != 0;
  std::memcpy(property, values.data(), values.size() * sizeof(T));
  return differs ? GYRE_CHANGED : GYRE_UNCHANGED;
}

template <class T>
void CopyOut(const void* property, int count, double* numbers) {
  std::vector<T> values(count);
  std::memcpy(values.data(), property, count * sizeof(T));
  std::copy(values.begin(), values.end(), numbers);
}

} // namespace

void RequireInRange(const char* property, double value, double low, double high) {
  if (!(value >= low && value <= high)) {
    Refuse(property, value,
           high >= kLargestNumber   ? Text(low, " or more")
           : low <= -kLargestNumber ? Text(high, " or less")
                                    : Text("a value from ", low, " to ", high));
  }
}

void RequireAbove(const char* property, double value, double low, double high) {
  if (!(value > low && value <= high)) {
    Refuse(property, value,
           Text("a number above ", low, high < kLargestNumber ? Text(", and at most ", high) : ""));
  }
}

void RequireFinite(const char* property, double value) {
  if (!std::isfinite(value)) {
    Refuse(property, value, "a finite number");
  }
}

void RequireFinite(const char* property, const std::vector<double>& values) {
  for (const double value : values) {
    RequireFinite(property, value);
  }
}

void RequireNumber(const char* property, double value) {
  if (std::isnan(value)) {
    Refuse(property, value, "a number");
  }
}

GyreChange PropertyRef::SetNumbers(const std::vector<double>& numbers) const {
  if (type == kReals) {
    return Assign(*static_cast<std::vector<double>*>(value), numbers);
  }
  if (numbers.size() != static_cast<std::size_t>(count)) {
    return GYRE_REFUSED;
  }
  const auto isInteger = [](double number) {
    return number >= -1.0 - kMaxIndex && number <= kMaxIndex && number == std::floor(number);
  };
  if (type == kInteger && std::all_of(numbers.begin(), numbers.end(), isInteger)) {
    return AssignAll(value, std::vector<int>(numbers.begin(), numbers.end()));
  }
  if (type == kSwitch) {
    return Assign(*static_cast<bool*>(value), numbers[0] != 0);
  }
  return type == kReal ? AssignAll(value, numbers) : GYRE_REFUSED;
}

GyreChange PropertyRef::SetTexts(std::vector<std::string> texts) const {
  if (type == kText && texts.size() == 1) {
    return Assign(*static_cast<std::string*>(value), texts[0]);
  }
  if (type == kArray && texts.size() == 2) {
    auto& choice = *static_cast<ArrayChoice*>(value);
    return std::min(Assign(choice.association, texts[0]), Assign(choice.name, texts[1]));
  }
  texts.erase(std::remove(texts.begin(), texts.end(), ""), texts.end());
  return type == kNames ? Assign(*static_cast<std::vector<std::string>*>(value), std::move(texts))
                        : GYRE_REFUSED;
}

bool PropertyRef::GetNumbers(double* numbers, int wanted) const {
  switch (wanted == count ? type : kMissing) {
  case kSwitch: *numbers = *static_cast<const bool*>(value) ? 1 : 0; return true;
  case kInteger: CopyOut<int>(value, count, numbers); return true;
  case kCount: CopyOut<std::int64_t>(value, count, numbers); return true;
  case kReal: CopyOut<double>(value, count, numbers); return true;
  default: return false;
  }
}

const char* PropertyRef::GetText() const {
  return type == kText ? static_cast<const std::string*>(value)->c_str() : nullptr;
}

} // namespace gyre
