#pragma once

#include "Core/Math/Rigid.h"

#include <optional>

namespace gyre::GYRE_BACKEND {

/// The moments of some faces, weighted by area, about their centroid. They all turn with the faces.
struct PatchShape {
  double area = 0;
  Vec3 centroid{};
  /// The mean of the outward unit normals n.
  Vec3 normal{};
  /// The moments over the patch of d d, d n and d |d|^2, where d is the offset from the centroid and n the
  /// normal.
  Mat3 covariance{};
  Mat3 bend{};
  Vec3 skewness{};
  /// The mean size of a face.
  double faceSize = 0;
};

struct PeriodicFit {
  Rigid transform;
  /// The axis and the angle are zero for a translation.
  Axis axis{};
  double angle = 0;
};

/// The shift or rotation that lays `from` onto `to`, face to face. Nothing where their shapes differ.
/// `roundoff` is that of the coordinates.
std::optional<PeriodicFit> FitPeriodic(const PatchShape& from, const PatchShape& to, double roundoff);

} // namespace gyre::GYRE_BACKEND
