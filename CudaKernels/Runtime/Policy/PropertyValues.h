#pragma once

// What the generated headers Properties/*.h call to set, check and print a property. None of it needs VTK.

#include <array>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace gyre {

/// The end of a range that has no limit of its own. It leaves room to add and scale without overflow.
constexpr double kLargestNumber = 1e299;

/// Each throws gyre::Error, with the property's name and the values that would do. NaN passes none of them.
void RequireInRange(const char* property, double value, double low, double high = kLargestNumber);
void RequireAbove(const char* property, double value, double low, double high = kLargestNumber);
void RequireFinite(const char* property, double value);
void RequireNumber(const char* property, double value);

/// Returns whether the property changed, as do the next two.
template <class T>
bool Assign(T& property, const T& value) {
  const bool differs = property != value;
  property = value;
  return differs;
}

/// A null text is an empty one.
bool AssignText(std::string& property, const char* text);

/// Leaves out an empty name.
bool AppendName(std::vector<std::string>& names, const char* name);

template <class T>
void PrintProperty(std::ostream& stream, const char* name, const T& value) {
  stream << name << ':';
  if constexpr (std::is_enum_v<T>) {
    stream << ' ' << static_cast<int>(value);
  } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
    stream << ' ' << value;
  } else {
    for (const auto& element : value) {
      stream << ' ' << element;
    }
  }
  stream << '\n';
}

} // namespace gyre
