// Volume fractions by point sampling (Ha 2018). Here the points are quasi-Monte Carlo: a Sobol sequence,
// folded into each of a cell's simplices.
#include "Analysis/VolumeFractions/MomentSums.h"
#include "Core/Exec/Gpu.h"
#include "Core/Math/Sobol.h"
#include "Mesh/Cells/CellParts.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// This is the same on all devices, so that their sums are rounded alike.
constexpr Index kSamplesPerThread = 1024;
/// Samples that are tested together share the loads of a test.
constexpr int kBatch = 4;
/// A cell with more items queries the BVHs instead.
constexpr Index kMaxTests = 256;

using Batch = Tuple<Vec3, kBatch>;
using BatchOfIndices = Tuple<Index, kBatch>;

/// An item as seen from a cell's inner point. A cell's tests run from the last solid to the first.
struct SampleTest {
  /// Expresses a sample in the basis of the triangle's corners. The segment to the sample crosses the
  /// triangle if all three weights are positive and sum to over 1.
  Mat3 toWeights;
  /// What a crossing adds to the winding number; 0 unless the item is a triangle.
  Index crossing;
  /// The solid and its winding number about the inner point. They are set only in each solid's last test.
  Index solid;
  std::int64_t winding;
};

Lists<SampleTest> ListTests(const SceneView& scene, const Classification& cells) {
  const Span<const MixedCell> mixed = cells.mixed.Read();
  const ListsView<Index> lists = cells.items.Read();
  return Expand<SampleTest>(
      "prepare sample tests", mixed.Count(), GYRE_LAMBDA(Index i, Emit<SampleTest> & emit) {
        const Span<const Index> items = lists[i];
        const Vec3 inner = mixed[i].origin + mixed[i].inner;
        for (Index k = items.Count() > kMaxTests ? kNone : items.Count() - 1; k >= 0; --k) {
          const Index owner = scene.owners[items[k]];
          SampleTest test{{}, 0, k == 0 || scene.owners[items[k - 1]] != owner ? owner : kNone, 0};
          if (scene.solids[owner].IsSurface()) {
            const Triangle& triangle = scene.triangles[items[k]];
            const Mat3 corners{{triangle[0] - inner, triangle[1] - inner, triangle[2] - inner}};
            test.toWeights = Cofactors(corners) / Determinant(corners);
            test.crossing = Determinant(corners) > 0 ? -1 : 1;
            test.winding = test.solid == kNone ? 0 : scene.WindingAround(scene.solids[owner], inner);
          }
          emit(test);
        }
      });
}

/// A slab that holds all of a cell's triangles, which are mostly near one plane. Each side of it has one
/// material, and needs only one test.
struct Slab {
  /// Zero where there is no slab.
  Vec3 normal;
  /// The limits, measured from the cell's inner point.
  double low;
  double high;
};

Buffer<Slab> FindSlabs(const SceneView& scene, const Classification& cells) {
  const Span<const MixedCell> mixed = cells.mixed.Read();
  const ListsView<Index> lists = cells.items.Read();
  return Tabulate<Slab>(
      "find slabs", mixed.Count(), GYRE_LAMBDA(Index i) {
        Vec3 normal{};
        for (const Index item : lists[i]) {
          if (!scene.SolidOf(item).IsSurface()) {
            return Slab{};
          }
          const Vec3 own = NormalOf(scene.triangles[item]);
          normal += own * (Dot(own, normal) < 0 ? -1.0 : 1.0);
        }
        Slab slab{Normalized(normal), kInfinity, -kInfinity};
        for (const Index item : lists[i]) {
          for (const Vec3& corner : scene.triangles[item].items) {
            const double height = Dot(slab.normal, corner - (mixed[i].origin + mixed[i].inner));
            slab.low = Min(slab.low, height);
            slab.high = Max(slab.high, height);
          }
        }
        return slab;
      });
}

/// Sorting its coordinates folds the cube into a simplex. In 2D the last is 0.
GYRE_FN Vec3 FoldIntoSimplex(const SobolSequence::Point& x) {
  const std::uint32_t high = Max(Max(x[0], x[1]), x[2]);
  const std::uint32_t low = Min(Min(x[0], x[1]), x[2]);
  return {static_cast<double>(high), static_cast<double>(x[0] ^ x[1] ^ x[2] ^ high ^ low),
          static_cast<double>(low)};
}

class Sampler {
public:
  GYRE_FN Sampler(const SceneView& scene, const MixedCell& cell, Index mixed, Span<const SampleTest> tests,
                  MomentSums sums)
      : scene_(scene), cell_(cell), inner_(cell.origin + cell.inner), mixed_(mixed), tests_(tests),
        sums_(sums) {}

  /// Takes the samples from `first` up to `last`, at most kSamplesPerThread.
  GYRE_FN void Sample(const CellPart& part, const SobolSequence& sequence, const Slab& slab, Index first,
                      Index last, double weight) {
    const Vec3* x = part.corners;
    const Vec3 start = x[0] - (inner_ - cell_.origin);
    const Mat3 steps = Mat3{{x[1] - x[0], x[2] - x[1], x[part.count - 1] - x[2]}} * 0x1p-32;
    const auto place = [&](const Vec3& u) {
      return start + steps[0] * u[0] + steps[1] * u[1] + steps[2] * u[2];
    };
    SobolSequence::Point inCube = sequence.At(first);
    auto index = static_cast<std::uint32_t>(first);
    const auto next = [&] {
      const Vec3 u = FoldIntoSimplex(inCube);
      sequence.Advance(inCube, ++index);
      return u;
    };
    if (SquaredNorm(slab.normal) == 0) {
      TestAll(last - first, weight, [&](Index) { return place(next()); });
      return;
    }
    // Samples in the slab are deferred, or each would make its warp diverge.
    std::uint16_t deferred[kSamplesPerThread];
    Index deferredCount = 0;
    const Vec3 slopes = steps * slab.normal;
    const double base = Dot(slab.normal, start);
    Mass sides[2] = {};
    for (Index k = 0; k < last - first; ++k) {
      const Vec3 u = next();
      const double height = base + Dot(slopes, u);
      sides[0] += Mass{1, u} * (height < slab.low ? 1.0 : 0.0);
      sides[1] += Mass{1, u} * (height > slab.high ? 1.0 : 0.0);
      if (height >= slab.low && height <= slab.high) {
        deferred[deferredCount++] = static_cast<std::uint16_t>(k);
      }
    }
    GYRE_UNROLL
    for (const Mass& side : sides) {
      if (side.size > 0) {
        TestAll(1, weight * side.size, [&](Index) { return place(side.Centroid()); });
      }
    }
    TestAll(deferredCount, weight, [&](Index k) {
      return place(FoldIntoSimplex(sequence.At(first + deferred[Min(k, deferredCount - 1)])));
    });
  }

private:
  struct Bin {
    Index material;
    Mass mass;
  };

  /// Calls pointAt(k) in order, and up to a batch past the count.
  template <class PointAt>
  GYRE_FN void TestAll(Index count, double weight, const PointAt& pointAt) const {
    // Most cells hold two materials, whose sums then stay in registers.
    Bin bins[2] = {{kNone, {}}, {kNone, {}}};
    for (Index done = 0; done < count; done += kBatch) {
      Batch points;
      GYRE_UNROLL
      for (int k = 0; k < kBatch; ++k) {
        points[k] = pointAt(done + k);
      }
      const BatchOfIndices materials = tests_.Empty() ? QueryBvhs(points) : RunTests(points);
      GYRE_UNROLL
      for (int k = 0; k < kBatch; ++k) {
        if (done + k < count && materials[k] != bins[0].material && materials[k] != bins[1].material) {
          Flush(bins[1], weight);
          bins[1] = bins[0];
          bins[0] = {materials[k], {}};
        }
        GYRE_UNROLL
        for (Bin& bin : bins) {
          bin.mass += Mass{1, points[k]} * (done + k < count && materials[k] == bin.material ? 1.0 : 0.0);
        }
      }
    }
    Flush(bins[0], weight);
    Flush(bins[1], weight);
  }

  GYRE_FN void Flush(const Bin& bin, double weight) const {
    if (bin.material != kNone) {
      const Vec3 moment = bin.mass.moment + (inner_ - cell_.origin) * bin.mass.size;
      sums_.Add(mixed_, bin.material, Mass{bin.mass.size, moment / cell_.extent} * weight);
    }
  }

  GYRE_FN BatchOfIndices RunTests(const Batch& points) const {
    BatchOfIndices materials{{kNone, kNone, kNone, kNone}};
    BatchOfIndices windings{};
    for (const SampleTest& test : tests_) {
      const Index crossing = test.crossing;
      if (crossing != 0) {
        const Mat3 toWeights = test.toWeights;
        GYRE_UNROLL
        for (int k = 0; k < kBatch; ++k) {
          const Vec3 w = toWeights * points[k];
          // Without short circuits: these branches cannot be predicted.
          windings[k] +=
              crossing * (int{w[0] >= 0} & int{w[1] >= 0} & int{w[2] >= 0} & int{w[0] + w[1] + w[2] >= 1});
        }
      }
      if (test.solid != kNone) {
        const Solid& solid = scene_.solids[test.solid];
        GYRE_UNROLL
        for (int k = 0; k < kBatch; ++k) {
          const bool isInside =
              crossing != 0 ? windings[k] != -test.winding : solid.Contains(inner_ + points[k]);
          materials[k] = materials[k] == kNone && solid.Fills(isInside) ? solid.material : materials[k];
          windings[k] = 0;
        }
      }
    }
    GYRE_UNROLL
    for (int k = 0; k < kBatch; ++k) {
      materials[k] = materials[k] == kNone ? scene_.MaterialOf(cell_.background) : materials[k];
    }
    return materials;
  }

  GYRE_FN BatchOfIndices QueryBvhs(const Batch& points) const {
    BatchOfIndices materials;
    GYRE_UNROLL
    for (int k = 0; k < kBatch; ++k) {
      materials[k] = scene_.MaterialAt(inner_ + points[k], cell_.background);
    }
    return materials;
  }

  const SceneView& scene_;
  const MixedCell& cell_;
  Vec3 inner_;
  Index mixed_;
  Span<const SampleTest> tests_;
  MomentSums sums_;
};

} // namespace

void IntegrateBySampling(const MeshView& mesh, const SceneView& scene, const Classification& cells,
                         Index samplesPerCell, std::uint64_t seed, MomentSums sums) {
  // Launches are limited, so that the user can abort between them.
  constexpr Index kMaxThreads = 1 << 22;
  const Lists<SampleTest> testLists = ListTests(scene, cells);
  const ListsView<SampleTest> tests = testLists.Read();
  const Buffer<Slab> slabBuffer = FindSlabs(scene, cells);
  const Span<const Slab> slabs = slabBuffer.Read();
  const Span<const MixedCell> mixed = cells.mixed.Read();
  const SobolSequence sequence(mesh.dimension, seed);
  const auto threadsPerCell = static_cast<Index>(DivideRoundingUp(samplesPerCell, kSamplesPerThread));
  for (Index firstCell = 0, count = 0; firstCell < mixed.Count(); firstCell += count) {
    count = std::min(mixed.Count() - firstCell, kMaxThreads / threadsPerCell);
    const auto sample = GYRE_LAMBDA(Index thread) {
      const Index i = firstCell + thread / threadsPerCell;
      const Index first = thread % threadsPerCell * kSamplesPerThread;
      const Index last = first + Min(Index{kSamplesPerThread}, samplesPerCell - first);
      const Cell cell = mesh.CellAt(mixed[i].cell);
      CellPart part;
      double total = 0;
      for (CellParts parts(mesh, cell, mixed[i].origin, true); parts.Next(part);) {
        total += part.Size();
      }
      Sampler sampler(scene, mixed[i], i, tests[i], sums);
      double passed = 0;
      Index end = 0;
      for (CellParts parts(mesh, cell, mixed[i].origin, true); end < last && parts.Next(part);) {
        const Index start = end;
        passed += part.Size();
        // The offset is not 0.5, because equal parts often end on a half, which devices would round
        // differently.
        end = static_cast<Index>(Min(1.0, passed / total) * samplesPerCell + 0.4871);
        if (end > first) {
          sampler.Sample(part, sequence, slabs[i], Max(start, first), Min(end, last),
                         part.sign / samplesPerCell);
        }
      }
    };
    ForEachLong("test samples", count * threadsPerCell, kSamplesPerThread, sample);
    if constexpr (kOnGpu) {
      gpu::Synchronize();
    }
  }
}

} // namespace gyre::GYRE_BACKEND
