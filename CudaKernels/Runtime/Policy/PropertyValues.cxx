#include "Runtime/Policy/PropertyValues.h"

#include "Core/Exec/Error.h"

#include <cmath>

namespace gyre {
namespace {

[[noreturn]] void Refuse(const char* property, double value, const std::string& allowed) {
  throw Error(Text(property, " is ", value, ". Set it to ", allowed, "."));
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

void RequireNumber(const char* property, double value) {
  if (std::isnan(value)) {
    Refuse(property, value, "a number");
  }
}

bool AssignText(std::string& property, const char* text) {
  return Assign(property, std::string(text != nullptr ? text : ""));
}

bool AppendName(std::vector<std::string>& names, const char* name) {
  const bool isGiven = name != nullptr && *name != '\0';
  if (isGiven) {
    names.emplace_back(name);
  }
  return isGiven;
}

} // namespace gyre
