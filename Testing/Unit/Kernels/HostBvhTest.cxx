#include "Toolkit/Spatial/HostBvh.h"
#include "Core/Exec/Run.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace gyre::on_cpu {
namespace {

Vec3 RandomPoint(std::mt19937& random) {
  std::uniform_real_distribution<double> uniform(-1, 1);
  return {uniform(random), uniform(random), uniform(random)};
}

/// Two fans of slivers over a regular polygon in the plane x = 0, with their tips at x = -1 and 1.
std::vector<Triangle> Bipyramid(int corners) {
  const auto corner = [&](int k) {
    const double angle = 2 * kPi * (k % corners) / corners;
    return Vec3{0, std::cos(angle), std::sin(angle)};
  };
  std::vector<Triangle> triangles;
  for (int k = 0; k < corners; ++k) {
    triangles.push_back({{{1, 0, 0}, corner(k), corner(k + 1)}});
    triangles.push_back({{{-1, 0, 0}, corner(k + 1), corner(k)}});
  }
  return triangles;
}

TEST(HostBvh, FindsThePairsThatBruteForceFinds) {
  const gyre::Run run({});
  std::mt19937 random(1);
  for (const Index count : {0, 1, 2, 3, 300}) {
    std::vector<Box> boxes(count);
    for (Index i = 0; i < count; ++i) {
      // Some boxes repeat, so that their keys are equal, and some are infinite.
      boxes[i] =
          i % 10 == 1 ? boxes[i - 1] : Box::Around(RandomPoint(random), i % 100 == 2 ? kInfinity : 0.15);
    }
    std::vector<std::pair<Index, Index>> expected;
    for (Index i = 0; i < count; ++i) {
      for (Index j = 0; j < i; ++j) {
        if (boxes[i].Overlaps(boxes[j])) {
          expected.emplace_back(i, j);
        }
      }
    }
    std::vector<std::pair<Index, Index>> found;
    ForEachOverlap(boxes, [&](Index i, Index j) { found.emplace_back(i, j); });
    std::sort(found.begin(), found.end());
    EXPECT_EQ(found, expected) << count;
  }
}

TEST(HostBvh, VisitsTrianglesInOrderAndStopsWhenAsked) {
  const gyre::Run run({});
  const HostVector<BvhNode> nodes = BuildBvhOfTriangles(AsSpan(Bipyramid(50))).nodes;
  for (const Index last : {0, 41, 99, 100}) {
    Index visits = 0;
    const bool stopped = FindInBvh(
        AsSpan(nodes), 0, [](const BvhNode&) { return true; },
        [&](Index t) {
          EXPECT_EQ(t, visits++);
          return t == last;
        });
    EXPECT_EQ(stopped, last < 100);
    EXPECT_EQ(visits, std::min(last + 1, 100));
  }
}

TEST(HostBvh, SlabsLoseNoCrossingOfAFan) {
  const gyre::Run run({});
  const TriangleBvh bvh = BuildBvhOfTriangles(AsSpan(Bipyramid(1000)));
  ASSERT_TRUE(std::any_of(bvh.nodes.begin(), bvh.nodes.end(),
                          [](const BvhNode& node) { return node.slabs[0].low < node.slabs[0].high; }));
  std::mt19937 random(2);
  for (int trial = 0; trial < 2000; ++trial) {
    const Vec3 point = RandomPoint(random);
    // The polygon is within 5e-6 of its circle.
    if (const double level = std::fabs(point[0]) + std::hypot(point[1], point[2]);
        std::fabs(level - 1) > 1e-5) {
      ASSERT_EQ(bvh.WindingAround(point), level < 1 ? 1 : 0);
    }
  }
  // These rays run exactly through the tips, and through edges.
  EXPECT_EQ(bvh.WindingAround({0, 0, 0}), 1);
  EXPECT_EQ(bvh.WindingAround({-2, 0, 0}), 0);
  EXPECT_EQ(bvh.WindingAround({0, 0.5, 0}), 1);
  EXPECT_EQ(bvh.WindingAround({-2, 0.5, 0}), 0);
}

} // namespace
} // namespace gyre::on_cpu
