#pragma once

#include "Core/Math/SymmetricEigen.h"

namespace gyre::GYRE_BACKEND {

/// The deformation gradient F of a fluid element. Its scale is kept apart, since it grows exponentially.
struct Deformation {
  Mat3 scaled;
  double logScale;

  /// F becomes exp(change) F, by Taylor's series with scaling and squaring.
  GYRE_FN void Apply(const Mat3& change) {
    const double size = Norm(change);
    if (size > kLargestForSeries) {
      *this = AfterLargeChange(*this, change, size);
      return;
    }
    scaled = Exponential(change, size) * scaled;
    if (const double top = MaxAbs(scaled); top > 1e50 || top < 1e-50) {
      Normalise();
    }
  }

  /// The logarithm of the greatest stretch, which is F's largest singular value.
  GYRE_FN double LogStretch() const {
    return logScale + 0.5 * std::log(EigenOfSymmetric(Transposed(scaled) * scaled).values[0]);
  }

private:
  static constexpr double kLargestForSeries = 1;

  /// By the theorem of Cayley and Hamilton each power of the change is a sum of its first three, so the
  /// series is summed in their coefficients. `size` bounds the change's norm, and so each term's.
  GYRE_FN static Mat3 Exponential(const Mat3& change, double size) {
    constexpr int kMaxTerms = 14;
    const Mat3 square = change * change;
    const double trace = Trace(change);
    const Vec3 cube{Determinant(change), 0.5 * (Trace(square) - trace * trace), trace};
    Vec3 term{0, 0, 0.5};
    Vec3 sum{1, 1, 0.5};
    double bound = size * size * (1.0 / 6);
    GYRE_UNROLL
    for (int k = 3; k <= kMaxTerms; ++k) {
      if (bound < 1e-11) {
        break;
      }
      term = Vec3{cube[0] * term[2], term[0] + cube[1] * term[2], term[1] + cube[2] * term[2]} * (1.0 / k);
      sum += term;
      bound *= size * (1.0 / (k + 1));
    }
    Mat3 result = change * sum[1] + square * sum[2];
    GYRE_UNROLL
    for (int k = 0; k < 3; ++k) {
      result[k][k] += sum[0];
    }
    return result;
  }

  GYRE_FN void Normalise() {
    const double top = MaxAbs(scaled);
    scaled = scaled / top;
    logScale += std::log(top);
  }

  GYRE_COLD_FN static Deformation AfterLargeChange(Deformation before, Mat3 change, double size) {
    const int halvings = Min(std::ilogb(size / kLargestForSeries), 1023) + 1;
    Deformation step{Exponential(change * std::ldexp(1.0, -halvings), kLargestForSeries), 0};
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
