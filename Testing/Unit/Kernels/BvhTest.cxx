#include "Core/Exec/Memory/Transfer.h"
#include "DeviceTest.h"
#include "Mesh/DeviceMesh.h"
#include "Mesh/Locate/CellBvh.h"
#include "SlicedCube.h"

#include <random>

namespace gyre::GYRE_BACKEND {
namespace {

/// Cubes with centres in [-1, 1]^3.
std::vector<Box> RandomCubes(Index count, double maxHalfWidth, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  std::vector<Box> boxes(count);
  for (Box& box : boxes) {
    const Vec3 centre{uniform(random), uniform(random), uniform(random)};
    box = Box::Around(centre, maxHalfWidth * std::fabs(uniform(random)));
  }
  return boxes;
}

std::vector<std::vector<Index>> SortedHits(const Lists<Index>& lists) {
  const std::vector<Index> offsets = Download(lists.offsets);
  const std::vector<Index> items = Download(lists.items);
  std::vector<std::vector<Index>> hits;
  for (std::size_t i = 0; i + 1 < offsets.size(); ++i) {
    hits.emplace_back(items.begin() + offsets[i], items.begin() + offsets[i + 1]);
    std::sort(hits.back().begin(), hits.back().end());
  }
  return hits;
}

std::vector<std::vector<Index>> OverlapsByBruteForce(const std::vector<Box>& boxes,
                                                     const std::vector<Box>& queries) {
  std::vector<std::vector<Index>> hits(queries.size());
  for (std::size_t q = 0; q < queries.size(); ++q) {
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      if (boxes[i].Overlaps(queries[q])) {
        hits[q].push_back(static_cast<Index>(i));
      }
    }
  }
  return hits;
}

std::vector<std::vector<Index>> OverlapsByBvh(const BvhView& tree, const std::vector<Box>& queries) {
  const Buffer<Box> buffer = Upload(queries);
  const Span<const Box> boxes = buffer.Read();
  return SortedHits(Expand<Index>(
      "query", boxes.Count(), GYRE_LAMBDA(Index q, Emit<Index> & emit) {
        tree.ForEachOverlap(boxes[q], [&](Index item) { emit(item); });
      }));
}

GYRE_DEVICE_TEST(Bvh, FindsWhatBruteForceFinds) {
  std::vector<Box> queries = RandomCubes(100, 0.5, 1);
  queries.push_back(Box::Around({}, 10));
  // The last level is full at powers of 4, and nearly empty just above them.
  for (const Index count : {0, 1, 2, 4, 5, 16, 17, 63, 64, 65, 1000}) {
    const std::vector<Box> boxes = RandomCubes(count, 0.2, 2);
    const Bvh tree = BuildBvh(Upload(boxes).Read());
    EXPECT_EQ(OverlapsByBvh(tree.Read(), queries), OverlapsByBruteForce(boxes, queries)) << count;
  }
}

GYRE_DEVICE_TEST(Bvh, TakesEqualAndEmptyBoxes) {
  const std::vector<Box> queries = RandomCubes(50, 1, 3);
  std::vector<Box> boxes(40, Box::Around({0.25, 0, 0}));
  boxes[7] = boxes[39] = Box();
  const Bvh tree = BuildBvh(Upload(boxes).Read());
  EXPECT_EQ(OverlapsByBvh(tree.Read(), queries), OverlapsByBruteForce(boxes, queries));
}

GYRE_DEVICE_TEST(Bvh, RefitsToOtherBoxes) {
  const std::vector<Box> queries = RandomCubes(50, 0.5, 4);
  const std::vector<Box> others = RandomCubes(300, 0.2, 5);
  Bvh tree = BuildBvh(Upload(RandomCubes(300, 0.2, 6)).Read());
  tree.boxes = FitNodes(tree, Upload(others).Read());
  EXPECT_EQ(OverlapsByBvh(tree.Read(), queries), OverlapsByBruteForce(others, queries));
}

GYRE_DEVICE_TEST(Bvh, OffersEachCellAroundAPointOnceAndFewOthers) {
  for (const TestCells cells : {TestCells::Tetrahedra, TestCells::Mixed, TestCells::Polyhedra}) {
    DeviceMesh deviceMesh(SlicedCube(cells, {0, kSide}).input, {});
    const MeshView mesh = deviceMesh.View();
    const CellBvhView tree = deviceMesh.Derived<CellBvh>().Read();
    // The mesh's own points lie on the faces of many boxes.
    std::vector<Box> queries = Download(Tabulate<Box>(
        "points", mesh.pointCount, GYRE_LAMBDA(Index p) { return Box::Around(mesh.Position(p)); }));
    const std::vector<Box> random = RandomCubes(200, 0, 7);
    queries.insert(queries.end(), random.begin(), random.end());
    const Buffer<Box> buffer = Upload(queries);
    const Span<const Box> points = buffer.Read();
    const auto offered = SortedHits(Expand<Index>(
        "query", points.Count(), GYRE_LAMBDA(Index q, Emit<Index> & emit) {
          tree.ForEachCandidate(points[q].low, [&](Index c) { emit(c); });
        }));
    const auto wanted = OverlapsByBruteForce(
        Download(Tabulate<Box>(
            "boxes", mesh.cellCount, GYRE_LAMBDA(Index c) { return PaddedBounds(mesh, c); })),
        queries);
    std::size_t offeredCount = 0;
    std::size_t wantedCount = 0;
    for (std::size_t q = 0; q < queries.size(); ++q) {
      ASSERT_FALSE(wanted[q].empty());
      ASSERT_TRUE(std::includes(offered[q].begin(), offered[q].end(), wanted[q].begin(), wanted[q].end()));
      ASSERT_EQ(std::adjacent_find(offered[q].begin(), offered[q].end()), offered[q].end());
      offeredCount += offered[q].size();
      wantedCount += wanted[q].size();
    }
    // Quantisation widens a box by under 1/256 of its leaf's at each end.
    EXPECT_LT(4 * offeredCount, 5 * wantedCount);
  }
}

} // namespace
} // namespace gyre::GYRE_BACKEND
