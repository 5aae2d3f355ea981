#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Exec/Primitives/Atomic.h"
#include "Core/Math/SplitPoint.h"

namespace gyre::GYRE_BACKEND {

/// A polygon in space, by the ids of its vertices. Those are of type Vec3 or SplitPoint.
template <class Point>
struct SpatialPolygon {
  using Vector = decltype(Point{} - Point{});
  using Real = typename Vector::Factor;

  Span<const Index> ids;
  Span<const Point> positions;

  GYRE_FN Vector At(int i) const { return positions[ids[i]] - positions[ids[0]]; }

  /// Normal to it, and twice as long as its area.
  GYRE_FN Vector Normal() const {
    Vector sum{};
    for (int i = 2; i < ids.Count(); ++i) {
      sum += Cross(At(i - 1), At(i));
    }
    return sum;
  }

  GYRE_FN bool IsPlanar() const {
    const Vector normal = Normalized(Normal());
    Real height = 0;
    Real size = 0;
    for (int i = 1; i < ids.Count(); ++i) {
      height = Max(height, Abs(Dot(normal, At(i))));
      size = Max(size, MaxAbs(At(i)));
    }
    return height <= Real{1e-5} * size;
  }
};

constexpr int kMaxEarClipperSize = 64;

/// Triangulates a polygon by ear clipping (Meisters 1975), seen along its normal. The best-shaped ear goes
/// first, so that vertices in a straight line give no flat triangle.
template <class Point>
class EarClipper {
  using Vector = typename SpatialPolygon<Point>::Vector;
  using Real = typename SpatialPolygon<Point>::Real;

public:
  GYRE_FN explicit EarClipper(const SpatialPolygon<Point>& polygon)
      : polygon_(polygon), size_(polygon.ids.Count()), normal_(Normalized(polygon.Normal())) {}

  /// Calls visit(a, b, c) with the ids of each triangle.
  template <class Visit>
  GYRE_FN void ForEachTriangle(const Visit& visit) {
    for (int left = size_; left > 2; --left) {
      const int tip = left == 3 ? Step(size_ - 1, 1) : BestEar();
      visit(polygon_.ids[Step(tip, size_ - 1)], polygon_.ids[tip], polygon_.ids[Step(tip, 1)]);
      clipped_ |= Word{1} << tip;
    }
  }

private:
  static constexpr Real kTie = std::is_same_v<Real, float> ? 1e-4 : 1e-6;

  GYRE_FN bool IsClipped(int i) const { return (clipped_ >> i & 1) != 0; }

  /// The next vertex that is left, by steps of 1 or of the size less 1.
  GYRE_FN int Step(int i, int step) const {
    do {
      i += i + step < size_ ? step : step - size_;
    } while (IsClipped(i));
    return i;
  }

  GYRE_FN Real AreaOf(const Vector& a, const Vector& b, const Vector& c) const {
    return Dot(Cross(b - a, c - a), normal_);
  }

  /// A polygon that folds over itself may have no ear. Then the best-shaped corner stands in.
  GYRE_FN int BestEar() const {
    constexpr Real kPenalty = 1;
    int best = kNone;
    Real bestQuality = 0;
    for (int tip = 0; tip < size_; ++tip) {
      if (IsClipped(tip)) {
        continue;
      }
      const int before = Step(tip, size_ - 1);
      const int after = Step(tip, 1);
      const Vector a = polygon_.At(before);
      const Vector b = polygon_.At(tip);
      const Vector c = polygon_.At(after);
      const Real area = AreaOf(a, b, c);
      // Short diagonals suit a curved surface best.
      Real quality = area / (SquaredNorm(b - a) + SquaredNorm(c - b) + 4 * SquaredNorm(a - c));
      // Ties, as in a square, must not fall to rounding.
      const auto beats = [&] { return best == kNone || quality > bestQuality + kTie * Abs(bestQuality); };
      for (int i = Step(after, 1); i != before && quality > 0 && beats(); i = Step(i, 1)) {
        const Vector x = polygon_.At(i);
        quality -= Min(AreaOf(a, b, x), Min(AreaOf(b, c, x), AreaOf(c, a, x))) > -kTie * area ? kPenalty : 0;
      }
      if (beats()) {
        best = tip;
        bestQuality = quality;
      }
    }
    return best;
  }

  SpatialPolygon<Point> polygon_;
  int size_;
  Vector normal_;
  Word clipped_ = 0;
};

} // namespace gyre::GYRE_BACKEND
