#pragma once

#include "Toolkit/Walls/FluidProperty.h"

#include <map>

namespace gyre {

/// A property of one fluid: a constant, times a function of each of some fields.
struct Formula {
  double constant = 1;
  /// By the field's name.
  std::map<std::string, Law> laws{};

  static Formula Of(const std::string& field, Law law = Law::Identity()) { return {1, {{field, law}}}; }

  bool IsConstant() const { return laws.empty(); }

  /// The two must have no field in common.
  friend Formula operator*(Formula a, const Formula& b) {
    a.constant *= b.constant;
    a.laws.insert(b.laws.begin(), b.laws.end());
    return a;
  }
};

} // namespace gyre
