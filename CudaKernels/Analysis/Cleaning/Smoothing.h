#pragma once

#include "Toolkit/Holes/Roughness.h"

/// A packet here is a vector and a probe: pseudo-random noise of variance 1 that goes through all that the
/// vectors go through, and so shows what becomes of their noise.
namespace gyre::GYRE_BACKEND {

constexpr int kProbe = 3;

GYRE_FN Vec3 VectorIn(const Packet& packet) {
  return {packet[0], packet[1], packet[2]};
}

struct SmoothingReport {
  double radius;
  /// As in CleanedVectors.
  double noise;
  double gradientNoise;
};

/// Smooths the values of the known nodes over a radius in cells. A negative radius is chosen by generalised
/// cross-validation on the measured nodes. Collective.
SmoothingReport Smooth(const NodeGraph& graph, Span<const std::uint8_t> isKnown,
                       Span<const std::uint8_t> isMeasured, double radius, Buffer<Packet>& values);

} // namespace gyre::GYRE_BACKEND
