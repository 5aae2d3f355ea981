#pragma once

#include "Core/Math/Compensated.h"
#include "Core/Math/Cubic.h"
#include "Core/Math/Mat.h"

/// The parallel vectors operator on one face: where two interpolated vectors are parallel (Peikert and Roth
/// 1999; Zhang, Heck and Barthelemy, Figure 2).
///
/// Zhang's one Newton-Raphson search from the middle of a face can miss a root, and never finds two. So
/// triangles decide which roots there are, through a cubic whose roots can all be bracketed. Neighbouring
/// faces agree along their edges, and a line that enters a cell therefore leaves it.
namespace gyre::GYRE_BACKEND {

using VectorPair = Mat<2>;

/// False only where no weighted mean of the corners' pairs can be parallel.
///
/// Taking a multiple of the second vector off the first changes no cross product, and leaves only what the
/// two do not share. In axes along that rest and along the second vector, the mean pair is then diagonal;
/// while the diagonal dominates at all corners, the cross product is not zero.
template <class PairAt>
GYRE_FN bool MayHoldRoot(int corners, const PairAt& pairAt) {
  VectorPair sum{};
  for (int k = 0; k < corners; ++k) {
    sum += pairAt(k);
  }
  const double shared = Dot(sum[0], sum[1]) / SquaredNorm(sum[1]);
  const VectorPair axes{{sum[0] - sum[1] * shared, sum[1]}};
  double along[2] = {kInfinity, kInfinity};
  double across[2] = {};
  for (int k = 0; k < corners; ++k) {
    VectorPair pair = pairAt(k);
    pair[0] -= pair[1] * shared;
    GYRE_UNROLL
    for (int i = 0; i < 2; ++i) {
      along[i] = Min(along[i], Dot(pair[i], axes[i]));
      across[i] = Max(across[i], std::fabs(Dot(pair[i], axes[1 - i])));
    }
  }
  // A corner that is not a number leaves the bounds as they began, and only the faces can tell more.
  return !(along[0] > 0 && along[1] > 0 && along[0] * along[1] > 1.001 * across[0] * across[1]) ||
         along[0] == kInfinity;
}

/// The orientation of a root. `common` is the direction that the two vectors share there, and `twist` is the
/// area vector of the loop that their difference traces round the triangle. On a vortex's core, `twist` has a
/// positive part along `common` exactly if the line, run along `common`, crosses the face in the direction of
/// its normal.
struct Winding {
  Vec3 twist;
  Vec3 common;
};

/// At `weights` of the corners, pair[lead] = ratio * pair[1 - lead].
struct TriangleRoot {
  Vec3 weights;
  double ratio;
  int lead;
  Winding winding;
};

struct TriangleRoots {
  int count;
  TriangleRoot roots[3];

  GYRE_FN const TriangleRoot* begin() const { return roots; }
  GYRE_FN const TriangleRoot* end() const { return roots + count; }
};

/// Finds where a vector with these values at the corners is zero. Each weight comes from the other two
/// corners alone, which keeps its sign right however close the root is to their edge.
GYRE_FN bool VanishesInTriangle(const Mat3& corners, Vec3& weights, Vec3& twist) {
  const Mat3 areas = Cofactors(corners);
  twist = areas[0] + areas[1] + areas[2];
  weights = areas * twist / SquaredNorm(twist);
  // The determinant is also zero where only the changes are parallel, which is a root at infinity.
  return weights[0] >= 0 && weights[1] >= 0 && weights[2] >= 0 &&
         MaxAbs(Transposed(corners) * weights) <= 1e-7 * MaxAbs(corners);
}

/// det(a - x b), in compensated sums. Where a core all but lies in the face, the terms cancel to the size of
/// the perturbation.
GYRE_FN Cubic DeterminantOfPencil(const Mat3& a, const Mat3& b) {
  Cubic cubic{};
  CompensatedSum sums[4];
  for (int choice = 0; choice < 8; ++choice) {
    const auto row = [&](int i) { return (choice >> i & 1) != 0 ? b[i] * -1.0 : a[i]; };
    sums[(choice & 1) + (choice >> 1 & 1) + (choice >> 2)].AddDeterminant(row(0), row(1), row(2));
  }
  for (int power = 0; power < 4; ++power) {
    cubic.c[power] = sums[power].Value();
  }
  return cubic;
}

GYRE_COLD_FN TriangleRoots SearchTriangle(const VectorPair& a, const VectorPair& b, const VectorPair& c) {
  if (!MayHoldRoot(3, [&](int k) { return k == 0 ? a : (k == 1 ? b : c); })) {
    return {};
  }
  Mat3 rows[2];
  double scales[2];
  GYRE_UNROLL
  for (int i = 0; i < 2; ++i) {
    rows[i] = {{a[i], b[i], c[i]}};
    // The odd factor keeps tidy data from putting a root on the border between the two ranges below.
    scales[i] = MaxAbs(rows[i]) * (i == 0 ? 1 : 0.8414709848078965);
    rows[i] = rows[i] / scales[i];
  }
  Cubic determinant = DeterminantOfPencil(rows[0], rows[1]);
  TriangleRoots found{};
  // Either vector may be the zero one, so each takes its turn as the smaller.
  for (int lead = 0; lead < 2; ++lead) {
    const int trail = 1 - lead;
    determinant.ForEachRootInUnitRange([&](double ratio) {
      Vec3 weights;
      Vec3 twist;
      if (found.count < 3 && VanishesInTriangle(rows[lead] - rows[trail] * ratio, weights, twist)) {
        found.roots[found.count++] = {
            weights, ratio * scales[lead] / scales[trail], lead, {twist, Transposed(rows[trail]) * weights}};
      }
    });
    determinant = {{determinant.c[3], determinant.c[2], determinant.c[1], determinant.c[0]}};
  }
  return found;
}

/// A place on a face: weights for up to four corners from `first` on, and one for the mean of all corners.
struct FacePoint {
  Vec<4> weights;
  double ofMean;
  int first;

  GYRE_FN double WeightOf(int corner, int corners) const {
    const int k = corner >= first ? corner - first : corner - first + corners;
    return ofMean / corners + (k < 4 ? weights[k] : 0);
  }
};

struct BilinearQuad {
  VectorPair corners[4];

  GYRE_FN static Vec<4> WeightsAt(double s, double t) {
    return {(1 - s) * (1 - t), s * (1 - t), s * t, (1 - s) * t};
  }

  GYRE_FN VectorPair At(const Vec<4>& weights) const {
    return corners[0] * weights[0] + corners[1] * weights[1] + corners[2] * weights[2] +
           corners[3] * weights[3];
  }

  /// Newton-Raphson from a triangle's root to the quad's own. Keeps the start where that is not nearby.
  GYRE_COLD_FN Vec<4> Refine(const Vec<4>& start, double ratio, int lead) const {
    const double firstS = start[1] + start[2];
    const double firstT = start[2] + start[3];
    double s = firstS;
    double t = firstT;
    for (int iteration = 0; iteration < 16; ++iteration) {
      const auto excess = [&](const VectorPair& pair) { return pair[lead] - pair[1 - lead] * ratio; };
      const VectorPair here = At(WeightsAt(s, t));
      const Mat3 slopes{{excess((corners[1] - corners[0]) * (1 - t) + (corners[2] - corners[3]) * t),
                         excess((corners[3] - corners[0]) * (1 - s) + (corners[2] - corners[1]) * s),
                         here[1 - lead] * -1.0}};
      const Vec3 step = Cofactors(slopes) * excess(here) / Determinant(slopes);
      s -= step[0];
      t -= step[1];
      ratio -= step[2];
      if (std::fabs(step[0]) + std::fabs(step[1]) < 1e-9) {
        const bool isInside = s >= 0 && s <= 1 && t >= 0 && t <= 1;
        return isInside && std::fabs(s - firstS) + std::fabs(t - firstT) < 0.5 ? WeightsAt(s, t) : start;
      }
    }
    return start;
  }

  /// Each quarter is split into four triangles, so that two roots on one quad fall into different triangles.
  template <class Found>
  GYRE_FN void Search(const Found& found) const {
    for (int quarter = 0; quarter < 4; ++quarter) {
      const double s = (quarter & 1) * 0.5;
      const double t = (quarter >> 1) * 0.5;
      const auto corner = [&](int k) { return WeightsAt(s + ((k + 1) & 2) * 0.25, t + (k & 2) * 0.25); };
      if (!MayHoldRoot(4, [&](int k) { return At(corner(k)); })) {
        continue;
      }
      const Vec<4> hub = WeightsAt(s + 0.25, t + 0.25);
      for (int k = 0; k < 4; ++k) {
        for (const TriangleRoot& root : SearchTriangle(At(hub), At(corner(k)), At(corner(k + 1)))) {
          const Vec<4> start =
              hub * root.weights[0] + corner(k) * root.weights[1] + corner(k + 1) * root.weights[2];
          found(FacePoint{Refine(start, root.ratio, root.lead), 0, 0}, root.winding);
        }
      }
    }
  }
};

/// Calls found(FacePoint, Winding) for each root on a triangle, a bilinear quad, or a polygon fanned about
/// its mean.
template <class PairAt, class Found>
GYRE_FN void SearchFace(int corners, const PairAt& pairAt, const Found& found) {
  if (corners == 3) {
    for (const TriangleRoot& root : SearchTriangle(pairAt(0), pairAt(1), pairAt(2))) {
      found(FacePoint{{root.weights[0], root.weights[1], root.weights[2], 0}, 0, 0}, root.winding);
    }
  } else if (corners == 4) {
    BilinearQuad{{pairAt(0), pairAt(1), pairAt(2), pairAt(3)}}.Search(found);
  } else if (corners > 4) {
    VectorPair mean{};
    for (int k = 0; k < corners; ++k) {
      mean += pairAt(k) / corners;
    }
    for (int k = 0; k < corners; ++k) {
      for (const TriangleRoot& root : SearchTriangle(mean, pairAt(k), pairAt((k + 1) % corners))) {
        found(FacePoint{{root.weights[1], root.weights[2], 0, 0}, root.weights[0], k}, root.winding);
      }
    }
  }
}

} // namespace gyre::GYRE_BACKEND
