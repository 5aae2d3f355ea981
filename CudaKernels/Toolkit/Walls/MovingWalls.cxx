#include "Toolkit/Walls/MovingWalls.h"

#include "Toolkit/Walls/SurfaceSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// As shares of a patch's speed: the most that may pass through its facets, the most that it may depart from
/// a rigid motion, and the least by which the nearest fluid lags.
constexpr double kMaxThroughFlow = 0.1;
constexpr double kMaxDeformation = 0.03;
constexpr double kMinLag = 1e-3;

} // namespace

std::vector<bool> FindMovingWalls(const OuterFacesView& faces, Span<const WallFlow> flows,
                                  Span<const Index> patches, Index patchCount) {
  const auto meansOf = GYRE_LAMBDA(Index f) {
    const QuadraturePoint& point = faces.points[f][0];
    const WallFlow& flow = flows[faces.points.offsets[f]];
    const Vec3 normal = Normalized(point.area);
    const double lag =
        Norm(Cross(normal, (flow.gradient + Transposed(flow.gradient)) * normal)) * flow.distance;
    const Vec3 x = point.position;
    const Vec3 u = flow.velocity;
    return Vec<10>{{x[0], x[1], x[2], u[0], u[1], u[2], 1, Norm(u), std::fabs(Dot(u, normal)), lag}} *
           Norm(point.area);
  };
  std::vector<Sample<3>> means(patchCount);
  std::vector<double> limits(patchCount);
  const std::vector<Vec<10>> sums = SumByGroup<10>("average patches", patchCount, patches, meansOf);
  for (Index patch = 0; patch < patchCount; ++patch) {
    const auto& [x, y, z, u, v, w, area, speed, throughFlow, lag] = sums[patch].items;
    if (throughFlow < kMaxThroughFlow * speed && lag > kMinLag * speed) {
      means[patch] = {Vec3{x, y, z} / area, Vec3{u, v, w} / area};
      limits[patch] = kMaxDeformation * kMaxDeformation * speed * speed / area;
    }
  }
  std::vector<bool> isMoving(patchCount);
  if (std::none_of(limits.begin(), limits.end(), [](double limit) { return limit > 0; })) {
    return isMoving;
  }

  // The rigid motion that fits best has the patch's angular momentum. What it leaves of the kinetic energy is
  // the misfit.
  const Buffer<Sample<3>> meanBuffer = Upload(means);
  const Span<const Sample<3>> meanOf = meanBuffer.Read();
  const auto momentsOf = GYRE_LAMBDA(Index f) {
    const QuadraturePoint& point = faces.points[f][0];
    const Vec3 r = point.position - meanOf[patches[f]].position;
    const Vec3 u = flows[faces.points.offsets[f]].velocity - meanOf[patches[f]].value;
    const Vec3 spin = Cross(r, u);
    return Vec<10>{{r[0] * r[0], r[1] * r[1], r[2] * r[2], r[0] * r[1], r[1] * r[2], r[0] * r[2], spin[0],
                    spin[1], spin[2], Dot(u, u)}} *
           Norm(point.area);
  };
  const std::vector<Vec<10>> moments = SumByGroup<10>("fit rigid motions", patchCount, patches, momentsOf);
  for (Index patch = 0; patch < patchCount; ++patch) {
    const auto& [xx, yy, zz, xy, yz, xz, aboutX, aboutY, aboutZ, energy] = moments[patch].items;
    const Vec3 spin{aboutX, aboutY, aboutZ};
    // The small addition lets a straight line, which has no inertia about itself, be inverted.
    const Mat3 inertia =
        Identity() * ((xx + yy + zz) * (1 + 1e-9)) - Mat3{{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}}};
    const double scale = Trace(inertia);
    isMoving[patch] =
        limits[patch] > 0 &&
        energy - (scale > 0 ? Dot(spin, Inverse(inertia / scale) * spin) / scale : 0) < limits[patch];
  }
  return isMoving;
}

} // namespace gyre::GYRE_BACKEND
