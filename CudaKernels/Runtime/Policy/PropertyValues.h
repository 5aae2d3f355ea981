#pragma once

// What the generated headers Properties/*.h stand on.

#include "Runtime/Interface/gyre.h"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gyre {

/// The end of a range that has no limit of its own. It leaves room to add and scale without overflow.
constexpr double kLargestNumber = 1e299;

/// Each throws gyre::Error, with the property's name and the values that would do. NaN passes none of them.
void RequireInRange(const char* property, double value, double low, double high = kLargestNumber);
void RequireAbove(const char* property, double value, double low, double high = kLargestNumber);
void RequireFinite(const char* property, double value);
void RequireFinite(const char* property, const std::vector<double>& values);
void RequireNumber(const char* property, double value);

/// ScalarFirst is Any, but by default takes a scalar before a vector.
enum class FieldKind : std::uint8_t { Any, Scalar, Vector, ScalarFirst };

/// A property that selects an array of an input.
struct ArrayChoice {
  const char* property;
  FieldKind kind;
  /// As gyre_set_texts() takes them.
  std::string association = "POINTS";
  std::string name{};
};

/// Where a property is kept, and as what. A choice is an Integer, and Reals are a list of any length.
struct PropertyRef {
  enum Type : std::uint8_t { kMissing, kSwitch, kInteger, kCount, kReal, kReals, kText, kNames, kArray };

  Type type = kMissing;
  void* value = nullptr;
  int count = 1;

  // These behave as gyre_set_numbers() and the three after it.
  GyreChange SetNumbers(const std::vector<double>& numbers) const;
  GyreChange SetTexts(std::vector<std::string> texts) const;
  bool GetNumbers(double* numbers, int wanted) const;
  const char* GetText() const;
};

} // namespace gyre
