#pragma once

#include "Toolkit/Surface/TriangleMesh.h"

#include <map>
#include <vector>

/// Closed surfaces on the host, wound to face outward, for the tests of fronts.
namespace gyre::GYRE_BACKEND {

struct FrontShape {
  std::vector<Vec3> points;
  std::vector<Corners> triangles;
};

/// An octahedron whose edges are halved `levels` times, with every point on the sphere.
inline FrontShape SphericalFront(const Vec3& centre, double radius, int levels) {
  FrontShape shape{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
                   {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
  for (int level = 0; level < levels; ++level) {
    std::map<std::pair<Index, Index>, Index> midpoints;
    const auto between = [&](Index a, Index b) {
      const auto [entry, isNew] =
          midpoints.emplace(std::minmax(a, b), static_cast<Index>(shape.points.size()));
      if (isNew) {
        shape.points.push_back(Normalized(shape.points[a] + shape.points[b]));
      }
      return entry->second;
    };
    std::vector<Corners> finer;
    for (const Corners& t : shape.triangles) {
      const Corners m{between(t[0], t[1]), between(t[1], t[2]), between(t[2], t[0])};
      finer.insert(finer.end(), {{t[0], m[0], m[2]}, {t[1], m[1], m[0]}, {t[2], m[2], m[1]}, m});
    }
    shape.triangles = finer;
  }
  for (Vec3& point : shape.points) {
    point = centre + point * radius;
  }
  return shape;
}

/// A torus about the z axis, whose cross-section has `corners` corners.
inline FrontShape ToroidalFront(Index sections, Index corners) {
  FrontShape shape;
  const auto at = [&](Index i, Index j) { return i % sections * corners + j % corners; };
  for (Index i = 0; i < sections; ++i) {
    for (Index j = 0; j < corners; ++j) {
      const double u = 2 * kPi * i / sections;
      const double v = 2 * kPi * j / corners;
      shape.points.push_back({(3 + std::cos(v)) * std::cos(u), (3 + std::cos(v)) * std::sin(u), std::sin(v)});
      shape.triangles.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1)});
      shape.triangles.push_back({at(i, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return shape;
}

/// Both shapes as one mesh, whether or not they overlap.
inline FrontShape BothFronts(FrontShape first, const FrontShape& second) {
  const auto base = static_cast<Index>(first.points.size());
  first.points.insert(first.points.end(), second.points.begin(), second.points.end());
  for (const Corners& triangle : second.triangles) {
    first.triangles.push_back(triangle + Corners{base, base, base});
  }
  return first;
}

/// The volume of the union of two overlapping balls of one radius: both, less the lens that they share.
inline double VolumeOfTwoBalls(double radius, double distance) {
  return 8 * kPi / 3 * std::pow(radius, 3) -
         kPi / 12 * (4 * radius + distance) * std::pow(2 * radius - distance, 2);
}

/// The fraction of a sphere's volume that inscribed equilateral triangles miss, to leading order.
inline double InscribedDeficit(double edge, double radius) {
  return 3 * edge * edge / (8 * radius * radius);
}

} // namespace gyre::GYRE_BACKEND
