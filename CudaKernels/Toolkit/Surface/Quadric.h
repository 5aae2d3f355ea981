#pragma once

#include "Core/Exec/Launch/Gang.h"
#include "Toolkit/Surface/Stencil.h"
#include "Toolkit/Surface/TriangleMesh.h"

/// Normals and curvatures by a local least-squares fit of a height function (Bo and Grove 2011), with the
/// weights and scaled columns of Jiao and Zha (2008).
namespace gyre::GYRE_BACKEND {

/// The local frame and length scale that a point's one-ring gives.
struct PointFrame {
  /// The area-weighted unit normal, or zero without area.
  Vec3 normal;
  /// The longest edge. An axis along it keeps the fit well conditioned where the triangles are stretched.
  Vec3 along;
  /// The mean squared length of the edges.
  double squaredSpacing;
  /// Wide so that the struct has no padding.
  std::int64_t valence;
};

GYRE_FN PointFrame FrameAt(const TriangleMeshView& mesh, Index p) {
  PointFrame frame{};
  mesh.ForEachNeighbour(p, [&](Index q, Index halfEdge) {
    const Vec3 edge = mesh.points[q] - mesh.points[p];
    if (mesh.From(halfEdge) == p) {
      frame.normal += Cross(edge, mesh.points[mesh.Apex(halfEdge)] - mesh.points[p]);
    }
    frame.along = SquaredNorm(edge) > SquaredNorm(frame.along) ? edge : frame.along;
    frame.squaredSpacing += SquaredNorm(edge);
    ++frame.valence;
  });
  frame.normal = Normalized(frame.normal);
  frame.squaredSpacing /= static_cast<double>(frame.valence);
  return frame;
}

/// The height over a point's tangent plane: a x^2 + b x y + c y^2 + d x + e y.
struct Quadric {
  Vec3 xAxis;
  Vec3 yAxis;
  Vec3 up;
  double a, b, c, d, e;
  /// How fast the mean curvature rises as the point alone moves along its normal.
  double stiffness;

  GYRE_FN Vec3 Normal() const { return Normalized(up - xAxis * d - yAxis * e); }

  /// Positive where the surface bends away from its normal, as a sphere does.
  GYRE_FN double MeanCurvature() const {
    const double metric = 1 + d * d + e * e;
    return -(a * (1 + e * e) - b * d * e + c * (1 + d * d)) / (metric * std::sqrt(metric));
  }

  GYRE_FN double GaussCurvature() const {
    const double metric = 1 + d * d + e * e;
    return (4 * a * c - b * b) / (metric * metric);
  }

  /// From the middle of a chord to the surface through its ends.
  GYRE_FN Vec3 BulgeOver(const Vec3& chord) const {
    const double x = Dot(chord, xAxis);
    const double y = Dot(chord, yAxis);
    return up * (-0.25 * (a * x * x + b * x * y + c * y * y));
  }
};

/// Fits a polynomial of degree 2 or 3 by the normal equations. Either way the result holds the terms up to
/// second order. The members of a gang each gather the points around some of the neighbours.
template <int Degree, class Crew = Gang<1>>
class HeightFit {
public:
  GYRE_FN HeightFit(const TriangleMeshView& mesh, Span<const PointFrame> frames, Index p, Crew gang = {})
      : mesh_(mesh), frames_(frames), p_(p), gang_(gang), origin_(mesh.points[p]) {
    const PointFrame& frame = frames[p];
    fitted_.up = frame.normal;
    fitted_.yAxis = Normalized(Cross(frame.normal, frame.along));
    fitted_.xAxis = Cross(fitted_.yAxis, frame.normal);
    softening_ = kSoftening * frame.squaredSpacing;
  }

  /// A stencil that cannot fix all five coefficients, as on a boundary, grows. If even three rings cannot, as
  /// on a strip one triangle wide, the curvature that they leave open is zero.
  GYRE_FN Quadric Fit(Stencil stencil) {
    const bool isHalf = stencil == Stencil::OneAndAHalfRing && !mesh_.IsOnBoundary(p_);
    for (int reach = isHalf ? kOneAndAHalf : kTwo;; ++reach) {
      Gather(reach);
      if (Solve(0) && (count_ >= kMinPoints || reach == kThree)) {
        return fitted_;
      }
      if (reach == kThree) {
        Solve(kDamping);
        return fitted_;
      }
    }
  }

  /// After Fit(): whether the stencil lacks the symmetry by which terms of third order cancel.
  GYRE_FN bool IsAsymmetric() const {
    constexpr double kMaxCorrelation = 0.05;
    bool isAsymmetric = false;
    GYRE_UNROLL
    for (int k = 0; k < 6; ++k) {
      const int even = 2 + k / 2;
      const int odd = k % 2;
      isAsymmetric = isAsymmetric || matrix_[even][odd] / matrix_[even][even] * matrix_[even][odd] >
                                         kMaxCorrelation * kMaxCorrelation * matrix_[odd][odd];
    }
    return isAsymmetric;
  }

  /// For degree 3. Returns whether two rings determine all the coefficients, and the cubic terms explain most
  /// of a quadric's residual. Otherwise those terms have only fitted noise, and amplified it.
  GYRE_FN bool TryTwoRings(Quadric& result) {
    constexpr double kMaxShareLeft = 0.4;
    Gather(kTwo);
    const bool hasFullRank = Solve(0) && count_ >= kMinPoints;
    result = fitted_;
    return hasFullRank && residual_ < kMaxShareLeft * residualOfQuadric_;
  }

private:
  enum Reach : std::uint8_t { kOneAndAHalf, kTwo, kThree };
  static constexpr int kTerms = Degree == 2 ? 5 : 9;
  static constexpr int kMinPoints = Degree == 2 ? 7 : 12;
  /// This share of the squared spacing is added to each squared distance, so that a nearly coincident point
  /// cannot dominate the fit.
  static constexpr double kSoftening = 0.01;
  /// The floor on the cosine between a neighbour's normal and the point's, so that a thin neck keeps its
  /// curvature.
  static constexpr double kNeighbourAgreement = 0.3;
  /// A column counts as linearly dependent if its pivot is at most this share of its diagonal entry.
  static constexpr double kMinPivot = Degree == 2 ? 1e-4 : 0.02;
  static constexpr double kDamping = 1e-3;

  GYRE_FN bool IsHub(Index q) const { return frames_[q].valence > kMaxValence; }

  GYRE_FN void Gather(int reach) {
    matrix_ = {};
    heights_ = ones_ = {};
    count_ = 0;
    residual_ = 0;
    if constexpr (Crew::kSize == 1) {
      mesh_.ForEachNeighbour(p_, [&](Index q, Index halfEdge) { AddAround(q, halfEdge, reach); });
    } else {
      GatherTogether(reach);
    }
  }

  /// Each member takes a neighbour first, and then all work at the same time.
  GYRE_FN void GatherTogether(int reach) {
    Index own = kNone;
    Index ownHalfEdge = kNone;
    int turn = 0;
    const auto work = [&] {
      if (own != kNone) {
        AddAround(own, ownHalfEdge, reach);
      }
      own = kNone;
      turn = 0;
    };
    mesh_.ForEachNeighbour(p_, [&](Index q, Index halfEdge) {
      if (turn == Crew::kSize) {
        work();
      }
      if (turn++ == gang_.member) {
        own = q;
        ownHalfEdge = halfEdge;
      }
    });
    work();
    GYRE_UNROLL
    for (int i = 0; i < kTerms; ++i) {
      GYRE_UNROLL
      for (int j = 0; j <= i; ++j) {
        matrix_[i][j] = gang_.Sum(matrix_[i][j]);
      }
    }
    heights_ = gang_.Sum(heights_);
    ones_ = gang_.Sum(ones_);
    count_ = gang_.Sum(count_);
    residual_ = gang_.Sum(residual_);
  }

  GYRE_FN void AddAround(Index q, Index halfEdge, int reach) {
    const bool leaves = mesh_.From(halfEdge) == p_;
    const Index twin = leaves ? mesh_.twins[halfEdge] : halfEdge;
    // In the two triangles at this edge: their third corners, and the points across from p.
    const Index left = leaves ? mesh_.Apex(halfEdge) : kNone;
    const Index acrossLeft = leaves ? mesh_.Opposite(NextHalfEdge(halfEdge)) : kNone;
    const Index right = twin == kNone ? kNone : mesh_.Apex(twin);
    const Index acrossRight = twin == kNone ? kNone : mesh_.Opposite(PreviousHalfEdge(twin));
    Add(q, kNeighbourAgreement);
    if (acrossLeft != kNone) {
      Add(acrossLeft, 0);
    }
    if (reach == kOneAndAHalf || IsHub(q)) {
      return;
    }
    mesh_.ForEachNeighbour(q, [&](Index r, Index) {
      if (r != p_ && r != left && r != right && r != acrossLeft && r != acrossRight) {
        Add(r, 0);
      }
      if (r != p_ && reach == kThree && !IsHub(r)) {
        mesh_.ForEachNeighbour(r, [&](Index s, Index) { Add(s, 0); });
      }
    });
  }

  GYRE_FN void Add(Index q, double minAgreement) {
    const Vec3 offset = mesh_.points[q] - origin_;
    const double agreement = Max(minAgreement, Dot(frames_[q].normal, fitted_.up));
    const double root = agreement / (SquaredNorm(offset) + softening_);
    const double weight = root * root;
    const double x = Dot(offset, fitted_.xAxis);
    const double y = Dot(offset, fitted_.yAxis);
    const double z = Dot(offset, fitted_.up);
    Vec<kTerms> row{x, y, x * x, y * y, x * y};
    if constexpr (Degree == 3) {
      row[5] = x * x * x;
      row[6] = y * y * y;
      row[7] = x * x * y;
      row[8] = x * y * y;
      residual_ += weight * z * z;
    }
    GYRE_UNROLL
    for (int i = 0; i < kTerms; ++i) {
      const double weighted = weight * row[i];
      GYRE_UNROLL
      for (int j = 0; j <= i; ++j) {
        matrix_[i][j] += weighted * row[j];
      }
      heights_[i] += weighted * z;
      ones_[i] += weighted;
    }
    count_ += agreement > 0 ? 1 : 0;
  }

  /// Solves by L D L^T factorisation, with a ridge on the second-order terms if `damping` is not 0. Returns
  /// whether the matrix has full rank.
  GYRE_FN bool Solve(double damping) {
    const double ridge = damping * (matrix_[2][2] + matrix_[3][3] + 2 * matrix_[4][4]);
    Tuple<Vec<kTerms>, kTerms> lower = matrix_;
    lower[2][2] += ridge;
    lower[3][3] += ridge;
    lower[4][4] += ridge / 2;
    Tuple<Vec<2>, kTerms> unknowns;
    Vec<kTerms> inverses;
    bool hasFullRank = true;
    GYRE_UNROLL
    for (int i = 0; i < kTerms; ++i) {
      unknowns[i] = {heights_[i], ones_[i]};
      GYRE_UNROLL
      for (int j = 0; j <= i; ++j) {
        GYRE_UNROLL
        for (int k = 0; k < j; ++k) {
          lower[i][j] -= lower[i][k] * lower[j][k] * inverses[k];
        }
        unknowns[i] -= j < i ? unknowns[j] * (lower[i][j] * inverses[j]) : Vec<2>{};
      }
      const bool isDependent = lower[i][i] <= kMinPivot * matrix_[i][i];
      inverses[i] = isDependent ? 0 : 1 / lower[i][i];
      hasFullRank = hasFullRank && !isDependent;
      if constexpr (Degree == 3) {
        residual_ -= unknowns[i][0] * unknowns[i][0] * inverses[i];
        residualOfQuadric_ = i < 5 ? residual_ : residualOfQuadric_;
      }
    }
    GYRE_UNROLL
    for (int i = kTerms - 1; i >= 0; --i) {
      GYRE_UNROLL
      for (int j = i + 1; j < kTerms; ++j) {
        unknowns[i] -= unknowns[j] * lower[j][i];
      }
      unknowns[i] *= inverses[i];
    }
    fitted_.d = unknowns[0][0];
    fitted_.e = unknowns[1][0];
    fitted_.a = unknowns[2][0];
    fitted_.c = unknowns[3][0];
    fitted_.b = unknowns[4][0];
    fitted_.stiffness = unknowns[2][1] + unknowns[3][1];
    return hasFullRank;
  }

  const TriangleMeshView& mesh_;
  Span<const PointFrame> frames_;
  Index p_;
  Crew gang_;
  Vec3 origin_;
  double softening_;
  Quadric fitted_{};
  /// The normal equations' lower half, and their right sides for the heights and for heights of 1.
  Tuple<Vec<kTerms>, kTerms> matrix_{};
  Vec<kTerms> heights_{};
  Vec<kTerms> ones_{};
  int count_ = 0;
  /// For degree 3: the weighted squared residual of the whole fit, and that of its first five terms.
  double residual_ = 0;
  double residualOfQuadric_ = 0;
};

using QuadricFit = HeightFit<2>;
using CubicFit = HeightFit<3>;

} // namespace gyre::GYRE_BACKEND
