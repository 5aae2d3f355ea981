#pragma once

#include "Mesh/MeshInput.h"

#include <optional>

namespace gyre {

/// A function of one field's value x.
struct Law {
  /// Wide, so that there is no padding.
  enum class Form : std::int64_t {
    /// c0, whatever x is.
    Constant,
    /// c0 + c1 x + c2 x^2 and so on.
    Polynomial,
    /// c0 + c1 x, for a volume fraction that is first clamped to [0, 1].
    Mixture,
    /// c0 sqrt(x) / (1 + c1 / x).
    Sutherland,
    /// 1 / x.
    Reciprocal,
  };
  static constexpr int kMaxCoefficients = 8;

  Form form = Form::Constant;
  double c[kMaxCoefficients] = {1};

  static Law Identity() { return {Form::Polynomial, {0, 1}}; }
};

struct PropertyFactor {
  /// Without one, all laws are constants.
  std::optional<FieldInput> field;
  /// By the patch that labels a cell's block, since each region of a case has its own fluid.
  std::vector<Law> laws;
};

/// A density, a viscosity or a pressure, as a product of factors. The laws apply to the fields' values on the
/// wall. All ranks have the same fields.
using FluidProperty = std::vector<PropertyFactor>;

} // namespace gyre
