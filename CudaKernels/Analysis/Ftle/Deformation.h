#pragma once

#include "Core/Math/SymmetricEigen.h"

namespace gyre::GYRE_BACKEND {

/// The deformation gradient F of a fluid element. Its scale is kept apart, since it grows exponentially.
template <class Real>
struct Deformation {
  using Matrix = Mat<3, Real>;
  using Vector = Vec<3, Real>;

  Matrix scaled;
  double logScale;

  /// F becomes exp(change) F, by Taylor's series with scaling and squaring.
  GYRE_FN void Apply(const Matrix& change) {
    const Real size = Norm(change);
    if (size > kLargestForSeries) {
      *this = AfterLargeChange(*this, change, size);
      return;
    }
    scaled = Exponential(change, size) * scaled;
    if (const Real top = MaxAbs(scaled); top > kLargestEntry || top < 1 / kLargestEntry) {
      Normalise();
    }
  }

  template <class Other>
  GYRE_FN Deformation<Other> In() const {
    Deformation own = *this;
    if (sizeof(Other) < sizeof(Real)) {
      own.Normalise();
    }
    return {Converted<Other>(own.scaled), own.logScale};
  }

  /// The logarithm of the greatest stretch, which is F's largest singular value.
  GYRE_FN double LogStretch() const {
    return logScale + 0.5 * std::log(EigenOfSymmetric(Transposed(scaled) * scaled).values[0]);
  }

private:
  static constexpr Real kLargestForSeries = 1;
  static constexpr Real kLargestEntry = std::is_same_v<Real, float> ? 1e12 : 1e50;
  static constexpr Real kSmallestTerm = std::is_same_v<Real, float> ? 1e-8 : 1e-11;

  /// By the theorem of Cayley and Hamilton each power of the change is a sum of its first three, so the
  /// series is summed in their coefficients. `size` bounds the change's norm, and so each term's.
  GYRE_FN static Matrix Exponential(const Matrix& change, Real size) {
    constexpr int kMaxTerms = 14;
    const Matrix square = change * change;
    const Real trace = Trace(change);
    const Vector cube{Determinant(change), (Trace(square) - trace * trace) / 2, trace};
    Vector term{0, 0, 0.5};
    Vector sum{1, 1, 0.5};
    Real bound = size * size * (Real{1} / 6);
    GYRE_UNROLL
    for (int k = 3; k <= kMaxTerms; ++k) {
      if (bound < kSmallestTerm) {
        break;
      }
      term = Vector{cube[0] * term[2], term[0] + cube[1] * term[2], term[1] + cube[2] * term[2]} *
             (1 / static_cast<Real>(k));
      sum += term;
      bound *= size * (1 / static_cast<Real>(k + 1));
    }
    Matrix result = change * sum[1] + square * sum[2];
    GYRE_UNROLL
    for (int k = 0; k < 3; ++k) {
      result[k][k] += sum[0];
    }
    return result;
  }

  GYRE_FN void Normalise() {
    const Real top = MaxAbs(scaled);
    scaled = scaled / top;
    logScale += std::log(top);
  }

  GYRE_COLD_FN static Deformation AfterLargeChange(Deformation before, Matrix change, Real size) {
    const int halvings = Min(std::ilogb(size / kLargestForSeries), 1023) + 1;
    Deformation step{Exponential(change * std::ldexp(Real{1}, -halvings), kLargestForSeries), 0};
    for (int k = 0; k < halvings; ++k) {
      step = {step.scaled * step.scaled, 2 * step.logScale};
      step.Normalise();
    }
    Deformation after{step.scaled * before.scaled, step.logScale + before.logScale};
    after.Normalise();
    return after;
  }
};

} // namespace gyre::GYRE_BACKEND
