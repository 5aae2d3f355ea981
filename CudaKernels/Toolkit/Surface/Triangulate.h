#pragma once

#include "Core/Exec/Types.h"
#include "Core/Math/Triangle.h"

namespace gyre::GYRE_BACKEND {

/// Triangulates a polygon without new points: as a zigzag strip if it is convex, and otherwise by ear
/// clipping. A fan about a new centre would flatten a curved surface there. The diagonals do not depend on
/// the corner or the direction from which the polygon is listed.
template <class PositionOf>
class Triangulator {
public:
  GYRE_FN Triangulator(int size, const PositionOf& positionOf) : size_(size), positionOf_(positionOf) {
    const auto isBefore = [&](int i, int j) {
      // No edge of a regular mesh is perpendicular to this direction.
      return Dot(positionOf(i) - positionOf(j), {0.6173, 0.3547, 0.7021}) < 0;
    };
    for (int k = 1; k < size; ++k) {
      first_ = isBefore(k, first_) ? k : first_;
    }
    runsBack_ = isBefore((first_ + size - 1) % size, (first_ + 1) % size);
    for (int k = 2; k < size; ++k) {
      normal_ += NormalOf({{At(0), At(k - 1), At(k)}});
    }
  }

  /// Calls emitAsListed(i, j, k) for each triangle, wound as the polygon is.
  template <class Emit>
  GYRE_FN void Cut(const Emit& emitAsListed) const {
    const auto emit = [&](int i, int j, int k) {
      emitAsListed(Listed(i), Listed(runsBack_ ? k : j), Listed(runsBack_ ? j : k));
    };
    bool isConvex = true;
    for (int k = 0; k < size_; ++k) {
      isConvex = isConvex && TurnsLeft(k, (k + 1) % size_, (k + 2) % size_);
    }
    if (!isConvex && size_ <= kMaxEarCorners) {
      ClipEars(emit);
      return;
    }
    for (int low = 1, high = size_; low + 1 < high;) {
      const bool rises = (low + size_ - high) % 2 == 1;
      emit(high % size_, low, rises ? low + 1 : high - 1);
      low += rises ? 1 : 0;
      high -= rises ? 0 : 1;
    }
  }

private:
  static constexpr int kMaxEarCorners = 1024;

  GYRE_FN int Listed(int k) const { return (first_ + (runsBack_ ? size_ - k : k)) % size_; }
  GYRE_FN Vec3 At(int k) const { return positionOf_(Listed(k)); }

  /// The sine of the turn at j, times the length of the normal.
  GYRE_FN double Turn(int i, int j, int k) const {
    return Dot(Cross(Normalized(At(j) - At(i)), Normalized(At(k) - At(j))), normal_);
  }
  GYRE_FN bool TurnsLeft(int i, int j, int k) const { return Turn(i, j, k) > 1e-6 * Norm(normal_); }

  GYRE_FN bool Covers(int i, int j, int k, int other) const {
    const double slack = -1e-6 * Norm(normal_);
    const auto isCorner = [&](int corner) { return MaxAbs(At(corner) - At(other)) == 0; };
    return Turn(i, j, other) >= slack && Turn(j, k, other) >= slack && Turn(k, i, other) >= slack &&
           !isCorner(i) && !isCorner(j) && !isCorner(k);
  }

  template <class Emit>
  GYRE_FN void ClipEars(const Emit& emit) const {
    std::uint32_t clipped[kMaxEarCorners / 32] = {};
    const auto after = [&](int k) {
      do {
        k = (k + 1) % size_;
      } while ((clipped[k / 32] >> k % 32 & 1) != 0);
      return k;
    };
    for (int i = 0, left = size_, refusals = 0; left > 2;) {
      const int j = after(i);
      const int k = after(j);
      bool isEar = TurnsLeft(i, j, k);
      for (int other = after(k); isEar && other != i; other = after(other)) {
        isEar = !Covers(i, j, k, other);
      }
      // A polygon that is flat, or that crosses itself, may have no ear.
      if (isEar || ++refusals > left) {
        emit(i, j, k);
        clipped[j / 32] |= 1U << j % 32;
        --left;
        refusals = 0;
        i = k;
      } else {
        i = j;
      }
    }
  }

  int size_;
  const PositionOf& positionOf_;
  int first_ = 0;
  bool runsBack_ = false;
  Vec3 normal_{};
};

} // namespace gyre::GYRE_BACKEND
