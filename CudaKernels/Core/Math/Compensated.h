#pragma once

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {

/// A sum of products that keeps about twice a double's digits, for determinants whose terms cancel.
class CompensatedSum {
public:
  GYRE_FN void AddProduct(double a, double b) {
    // Written as an fma so that no compiler fuses the product into the sum below.
    const double product = std::fma(a, b, 0.0);
    const double sum = high_ + product;
    const double taken = sum - high_;
    low_ += (high_ - (sum - taken)) + (product - taken) + std::fma(a, b, -product);
    high_ = sum;
  }

  /// Adds a . (b x c).
  GYRE_FN void AddDeterminant(const Vec3& a, const Vec3& b, const Vec3& c) {
    for (int i = 0; i < 3; ++i) {
      CompensatedSum minor;
      minor.AddProduct(b[(i + 1) % 3], c[(i + 2) % 3]);
      minor.AddProduct(-b[(i + 2) % 3], c[(i + 1) % 3]);
      AddProduct(a[i], minor.high_);
      low_ += a[i] * minor.low_;
    }
  }

  GYRE_FN double Value() const { return high_ + low_; }

private:
  double high_ = 0;
  double low_ = 0;
};

} // namespace gyre::GYRE_BACKEND
