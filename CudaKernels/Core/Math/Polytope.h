#pragma once

#include "Core/Math/Mass.h"

namespace gyre::GYRE_BACKEND {

/// A half-space, whose inside is behind the unit normal.
struct Plane {
  Vec3 normal;
  double offset;

  GYRE_HOST_FN double HeightOf(const Vec3& point) const { return Dot(normal, point) - offset; }
  GYRE_HOST_FN Plane Flipped() const { return {normal * -1.0, -offset}; }
};

/// Where the edge from a point at or below a plane to one above it meets the plane.
GYRE_HOST_FN Vec3 CrossingBetween(const Vec3& below, double low, const Vec3& above, double high) {
  return below + (above - below) * (low / (low - high));
}

/// A convex polygon or solid in space, for clipping. Each corner of a solid has three edges, so a cut changes
/// its graph by the corners' sides alone, and rounding cannot leave it open (Sugihara, 1994).
class Polytope {
public:
  /// The corners around a face, anticlockwise from outside.
  struct Loop {
    const Vec3* corners;
    const std::uint8_t* ids;
    int size;

    GYRE_FN const Vec3& operator[](int i) const { return corners[ids[i == size ? 0 : i]]; }
    /// Twice its area long.
    GYRE_FN Vec3 Normal() const {
      Vec3 normal{};
      for (int i = 1; i + 1 < size; ++i) {
        normal += Cross((*this)[i] - (*this)[0], (*this)[i + 1] - (*this)[0]);
      }
      return normal;
    }
  };

  /// A triangle, or a right-handed tetrahedron or hexahedron in VTK's order.
  GYRE_FN void Reset(const Vec3* corners, int count) {
    count_ = count;
    isFlat_ = count == 3;
    // For each corner's edges in right-handed order: the corner at the other end, and its number for the
    // edge.
    const char* ends = count == 4
                           ? "10 21 32 00 31 22 30 01 12 20 11 02 "
                           : "11 30 42 21 00 52 31 10 62 01 20 72 71 50 02 41 60 12 51 70 22 61 40 32 ";
    for (int v = 0; v < count; ++v) {
      corners_[v] = corners[v];
      for (int k = 0; k < 3; ++k, ends += 3) {
        twins_[4 * v + k] = static_cast<Edge>(4 * (ends[0] - '0') + ends[1] - '0');
      }
    }
  }

  GYRE_FN int Count() const { return count_; }
  GYRE_FN const Vec3* Corners() const { return corners_; }
  GYRE_FN bool IsFlat() const { return isFlat_; }
  /// Whether any further cut fits.
  GYRE_FN bool HasRoom() const { return count_ <= (isFlat_ ? kRoom / 3 : 2 * (kRoom - 2) / 3); }

  /// Keeps the part inside the plane.
  GYRE_COLD_FN void Clip(const Plane& plane) {
    double heights[kRoom];
    bool hasBelow = false;
    bool hasAbove = false;
    for (int v = 0; v < count_; ++v) {
      heights[v] = plane.HeightOf(corners_[v]);
      hasBelow = hasBelow || heights[v] < 0;
      hasAbove = hasAbove || heights[v] > 0;
    }
    if (hasAbove && !hasBelow) {
      count_ = 0;
    } else if (hasAbove && isFlat_) {
      ClipPolygon(heights);
    } else if (hasAbove) {
      ClipSolid(heights);
    }
  }

  /// Calls visit(a, b) with the ends of each edge.
  template <class Visit>
  GYRE_FN void ForEachEdge(const Visit& visit) const {
    for (int v = 0; v < count_; ++v) {
      for (int k = 0; k < (isFlat_ ? 1 : 3); ++k) {
        const int other = isFlat_ ? (v + 1) % count_ : twins_[4 * v + k] / 4;
        if (isFlat_ || v < other) {
          visit(corners_[v], corners_[other]);
        }
      }
    }
  }

  /// Calls visit(loop). A polygon is its own one face.
  template <class Visit>
  GYRE_FN void ForEachFace(const Visit& visit) const {
    std::uint8_t walked[kRoom] = {};
    std::uint8_t ids[kRoom];
    for (int v = 0; v < count_; ++v) {

      ids[v] = static_cast<std::uint8_t>(v);
    }
    for (int start = 0; start < (isFlat_ ? Min(count_, 1) : 4 * count_); ++start) {
      int size = isFlat_ ? count_ : 0;
      for (int edge = start; !isFlat_ && start % 4 < 3 && (walked[edge / 4] >> edge % 4 & 1) == 0;
           edge = Next(edge)) {
        walked[edge / 4] |= 1 << edge % 4;
        ids[Min(size++, kRoom - 1)] = static_cast<std::uint8_t>(edge / 4);
      }
      if (size > 2) {
        visit(Loop{corners_, ids, Min(size, int{kRoom})});
      }
    }
  }

  GYRE_COLD_FN Mass Measure() const {
    Mass mass{};
    ForEachFace([&](const Loop& loop) {
      const Vec3 a = loop[0] - corners_[0];
      for (int i = 1; i + 1 < loop.size; ++i) {
        const Vec3 b = loop[i] - corners_[0];
        const Vec3 c = loop[i + 1] - corners_[0];
        const double size = isFlat_ ? Norm(Cross(b, c)) / 2 : Dot(a, Cross(b, c)) / 6;
        mass += {size, (corners_[0] + (a + b + c) * (isFlat_ ? 1.0 / 3 : 0.25)) * size};
      }
    });
    return mass;
  }

private:
  static constexpr int kRoom = 96;
  /// 4 * corner + k, for the k-th edge out of a corner.
  using Edge = std::uint16_t;

  /// Around the face to its left.
  GYRE_FN int Next(int edge) const {
    const int back = twins_[edge];
    return back % 4 == 2 ? back - 2 : back + 1;
  }

  GYRE_FN void Pair(int edge, int other) {
    twins_[edge] = static_cast<Edge>(other);
    twins_[other] = static_cast<Edge>(edge);
  }

  GYRE_FN void ClipPolygon(const double* heights) {
    int end = count_;
    for (int v = 0; v < count_ && end + 2 <= kRoom; ++v) {
      const int next = v + 1 == count_ ? 0 : v + 1;
      const bool isKept = heights[v] <= 0;
      if (isKept) {
        corners_[end++] = corners_[v];
      }
      if (isKept != (heights[next] <= 0)) {
        const int below = isKept ? v : next;
        const int above = isKept ? next : v;
        corners_[end++] = CrossingBetween(corners_[below], heights[below], corners_[above], heights[above]);
      }
    }
    for (int v = count_; v < end; ++v) {
      corners_[v - count_] = corners_[v];
    }
    count_ = end - count_;
  }

  GYRE_FN void ClipSolid(double* heights) {
    const int old = count_;
    for (int edge = 0; edge < 4 * old; edge += edge % 4 == 2 ? 2 : 1) {
      const int v = edge / 4;
      const int other = twins_[edge] / 4;
      // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): edges join corners that exist.
      if (heights[v] <= 0 && heights[other] > 0) {
        if (count_ == kRoom) {
          // Only a sliver whose corners all lie within rounding of the plane has this many crossings.
          count_ = 0;
          return;
        }
        corners_[count_] = CrossingBetween(corners_[v], heights[v], corners_[other], heights[other]);
        heights[count_] = 0;
        Pair(edge, 4 * count_++);
      }
    }
    for (int added = old; added < count_; ++added) {
      int edge = 4 * added;
      while (twins_[edge] < 4 * old) {
        edge = Next(edge);
      }
      Pair(4 * added + 2, twins_[edge] + 1);
    }
    // The last corner moves into the place of each one that is removed.
    for (int v = old - 1; v >= 0; --v) {
      if (heights[v] > 0 && v != --count_) {
        corners_[v] = corners_[count_];
        for (int k = 0; k < 3; ++k) {
          Pair(4 * v + k, twins_[4 * count_ + k]);
        }
      }
    }
  }

  Vec3 corners_[kRoom];
  Edge twins_[4 * kRoom];
  int count_ = 0;
  bool isFlat_ = false;
};

} // namespace gyre::GYRE_BACKEND
