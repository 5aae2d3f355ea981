#pragma once

#include "Core/Math/Mat.h"
#include "Core/Math/SimdTypes.h"

namespace gyre::on_cpu {

/// Four doubles that a CPU works on at once, one for each of four cells. Vec.h and Mat.h take them in place
/// of a double. They are meant for ForEachWide(), and must not be passed to a GYRE_COLD_FN.
struct Lanes {
  static constexpr int kCount = 4;
  using Values = FourDoubles;

  /// The outcome of a comparison in each lane.
  struct Mask {
    FourFlags bits;

    GYRE_HOST_FN bool operator[](int lane) const { return bits[lane] != 0; }
    GYRE_HOST_FN bool All() const { return (bits[0] & bits[1] & bits[2] & bits[3]) != 0; }
    friend GYRE_HOST_FN Mask operator&&(const Mask& a, const Mask& b) { return {a.bits & b.bits}; }
  };

  Values values;

  Lanes() = default;
  GYRE_HOST_FN Lanes(double value) : values{value, value, value, value} {}
  GYRE_HOST_FN Lanes(const Values& all) : values(all) {}

  GYRE_HOST_FN double operator[](int lane) const { return values[lane]; }

  GYRE_HOST_FN Lanes& operator+=(const Lanes& other) { return *this = values + other.values; }
  GYRE_HOST_FN Lanes& operator-=(const Lanes& other) { return *this = values - other.values; }
  GYRE_HOST_FN Lanes& operator*=(const Lanes& other) { return *this = values * other.values; }
  friend GYRE_HOST_FN Lanes operator+(const Lanes& a, const Lanes& b) { return a.values + b.values; }
  friend GYRE_HOST_FN Lanes operator-(const Lanes& a, const Lanes& b) { return a.values - b.values; }
  friend GYRE_HOST_FN Lanes operator*(const Lanes& a, const Lanes& b) { return a.values * b.values; }
  friend GYRE_HOST_FN Lanes operator/(const Lanes& a, const Lanes& b) { return a.values / b.values; }
  friend GYRE_HOST_FN Mask operator<(const Lanes& a, const Lanes& b) { return {a.values < b.values}; }
  friend GYRE_HOST_FN Mask operator>(const Lanes& a, const Lanes& b) { return b < a; }
};

template <>
struct FactorType<Lanes> {
  using Type = Lanes;
};

GYRE_HOST_FN Lanes CopySign(const Lanes& size, const Lanes& sign) {
  return CopySigns(size.values, sign.values);
}

GYRE_HOST_FN Lanes Abs(const Lanes& a) {
  return CopySign(a, 0.0);
}

GYRE_HOST_FN Lanes Max(const Lanes& a, const Lanes& b) {
  return Larger(a.values, b.values);
}

template <int N>
GYRE_HOST_FN Mat<N> InLane(const Mat<N, Lanes>& all, int lane) {
  Mat<N> one;
  GYRE_UNROLL
  for (int i = 0; i < N; ++i) {
    one[i] = {all[i][0][lane], all[i][1][lane], all[i][2][lane]};
  }
  return one;
}

/// Two neighbouring doubles of one lane.
using LanePair = TwoDoubles;

GYRE_HOST_FN LanePair InLane(const Lanes& a, const Lanes& b, int lane) {
  const int odd = lane & 1;
  const Lanes::Values pairs{a[odd], b[odd], a[odd + 2], b[odd + 2]};
  return LanePair{pairs[lane & 2], pairs[(lane & 2) + 1]};
}

} // namespace gyre::on_cpu
