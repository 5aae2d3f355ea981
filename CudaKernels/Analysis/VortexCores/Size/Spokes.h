#pragma once

#include "Analysis/VortexCores/Size/SwirlProfile.h"
#include "Mesh/Fields/DeviceField.h"
#include "Mesh/Locate/MeshLocator.h"

/// Rings are sampled along spokes, since a walk outward costs far less than a search for each sample, and
/// stops at a wall. A spoke goes only to the ranks that it may reach. These functions are collective.
namespace gyre::GYRE_BACKEND {

constexpr int kRingsInRound = 6;

/// A core point, as the rank that has its cell finds it.
struct Hub {
  Found found;
  Vec3 velocity{};
  double shortestEdge = 0;
};

/// The stretch of a spoke that one round samples.
struct Spoke {
  Vec3 origin;
  /// Of unit length, like the tangent.
  Vec3 direction;
  Vec3 tangent;
  /// The hub's speed along the tangent. It is taken off, so that a stream cancels on a part of a ring too.
  double drift;
  Index firstRing;
  /// Its place among the tips, or kNone if it has met a wall.
  Index tip;

  GYRE_FN Vec3 PlaceOf(double unit, int ring) const {
    return origin + direction * RadiusOfRing(unit, firstRing + ring);
  }
};

/// The swirl speed on each ring: NaN outside the mesh, and infinite behind a wall.
using SpokeSpeeds = Vec<kRingsInRound>;

Buffer<Hub> FindHubs(const MeshLocator& meshLocator, FieldView<3> velocities, Span<const Vec3> points);

/// A tip is where a spoke's walk goes on: at first, at its hub. `unit` is the radius of ring 0.
Buffer<SpokeSpeeds> SampleSpokes(const MeshLocator& meshLocator, FieldView<3> velocities, double unit,
                                 Span<const Spoke> spokes, Span<Found> tips);

} // namespace gyre::GYRE_BACKEND
