// The normalised median test (Westerweel and Scarano 2005), on whole vectors. It is repeated without the
// rejected ones, so that clusters come apart.
#include "Analysis/Cleaning/Outliers.h"

#include "Analysis/Cleaning/TypicalSize.h"
#include "Core/Math/SymmetricEigen.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kMaxNeighbours = 26;

/// The good neighbours of a node.
struct Witnesses {
  Index nodes[kMaxNeighbours];
  int count = 0;
  /// The number of neighbours that are noise, and that are outliers.
  int noisy = 0;
  int outlying = 0;

  GYRE_FN Witnesses(Span<const Index> neighbours, Span<const Verdict> verdicts) {
    for (const Index other : neighbours) {
      if (verdicts[other] == Verdict::Good && count < kMaxNeighbours) {
        nodes[count++] = other;
      }
      noisy += verdicts[other] == Verdict::Noise ? 1 : 0;
      outlying += verdicts[other] == Verdict::Outlier ? 1 : 0;
    }
  }

  /// Of each component; NaN without any. Sorting by minima and maxima takes no branch that the data decides.
  template <int N, class ValueOf>
  GYRE_FN Vec<N> Medians(const ValueOf& valueOf) const {
    Vec<N> sorted[kMaxNeighbours];
    for (int i = 0; i < count; ++i) {
      Vec<N> moving = valueOf(nodes[i]);
      for (int at = 0; at < i; ++at) {
        GYRE_UNROLL
        for (int k = 0; k < N; ++k) {
          const double held = sorted[at][k];
          sorted[at][k] = Min(held, moving[k]);
          moving[k] = Max(moving[k], held);
        }
      }
      sorted[i] = moving;
    }
    return count > 0 ? (sorted[(count - 1) / 2] + sorted[count / 2]) * 0.5 : Vec<N>{} * kNotANumber;
  }

  template <class ValueOf>
  GYRE_FN double Median(const ValueOf& valueOf) const {
    return Medians<1>([&](Index node) { return Vec<1>{valueOf(node)}; })[0];
  }

  GYRE_FN Vec3 MedianVector(Span<const Vec3> vectors) const {
    return Medians<3>([&](Index node) { return vectors[node]; });
  }

  GYRE_FN Vec3 Mean(Span<const Vec3> vectors) const {
    Vec3 sum{};
    for (int i = 0; i < count; ++i) {
      sum += vectors[nodes[i]];
    }
    return count > 0 ? sum / count : sum;
  }
};

/// How a vector compares with its good neighbours.
struct Comparison {
  /// Its distance from their median, and their own median distance from that.
  double residual;
  double spread;
  /// The length of that median.
  double speed;
};

struct MedianTest {
  ListsView<Index> neighbours;
  Span<const Vec3> positions;
  Span<const Vec3> vectors;
  int dimension;

  GYRE_FN Comparison Compare(Index node, const Witnesses& good) const {
    const Vec3 median = good.MedianVector(vectors);
    return {Norm(vectors[node] - median), good.Median([&](Index i) { return Norm(vectors[i] - median); }),
            Norm(median)};
  }

  /// The same with the least-squares plane through the neighbours in place of their median. It follows a
  /// gradient, also to the edge of the data.
  GYRE_COLD_FN Comparison CompareWithPlane(Index node, const Witnesses& good) const {
    const Vec3 middle = good.Mean(positions);
    const Vec3 mean = good.Mean(vectors);
    Mat3 covariance{};
    Mat3 crossCovariance{};
    for (int i = 0; i < good.count; ++i) {
      const Vec3 offset = positions[good.nodes[i]] - middle;
      covariance += Outer(offset, offset);
      crossCovariance += Outer(vectors[good.nodes[i]] - mean, offset);
    }
    const Mat3 gradient = crossCovariance * PseudoInverse(covariance, dimension, 1e-12 * Trace(covariance));
    const auto residualAt = [&](Index i) {
      return Norm(vectors[i] - mean - gradient * (positions[i] - middle));
    };
    return {residualAt(node), good.Median(residualAt), Norm(mean)};
  }

  /// Whether the neighbours more than fix a plane, and need not extrapolate it far.
  GYRE_FN bool IsSurrounded(Index node, const Witnesses& good) const {
    Vec3 sum{};
    double squares = 0;
    for (int i = 0; i < good.count; ++i) {
      sum += positions[good.nodes[i]] - positions[node];
      squares += SquaredNorm(positions[good.nodes[i]] - positions[node]);
    }
    return good.count >= dimension * dimension && SquaredNorm(sum) < 0.2 * good.count * squares;
  }

  /// For a vector beside noise. Wrong ones there may agree with each other, but not with a plane.
  GYRE_FN bool JoinsNoise(Index node, const Witnesses& good, double speed) const {
    if (good.count <= dimension + 1) {
      return good.noisy > good.count;
    }
    const Comparison plane = CompareWithPlane(node, good);
    return plane.spread > 0.15 * speed && plane.residual > 0.15 * speed;
  }

  /// The peak of a jet differs from its neighbours too, but they bulge as it does.
  GYRE_FN bool IsOutlier(Index node, const Witnesses& good, const Comparison& found, Span<const Vec3> bulges,
                         double threshold, double floor) const {
    double allowed = threshold * (found.spread + floor);
    // In a steep gradient the spread hides outliers that the plane shows.
    const bool isSteep = found.spread > 2 * floor && IsSurrounded(node, good);
    if (good.count < 2 || !(isSteep || found.residual > allowed)) {
      return false;
    }
    const Comparison plane = CompareWithPlane(node, good);
    allowed = isSteep ? Min(allowed, threshold * (2 * plane.spread + floor)) : allowed;
    return plane.residual > allowed && Norm(bulges[node] - good.MedianVector(bulges)) > allowed;
  }
};

/// The scales of a field, from where its vectors agree in direction.
struct FlowScales {
  double noise;
  /// That of the faster parts.
  double speed;
};

FlowScales MeasureScales(const Halo& layout, Span<const Comparison> comparisons) {
  for (const double greatestSpread : {0.4, kInfinity}) {
    const auto isCoherent = GYRE_LAMBDA(Index i) {
      return comparisons[i].spread < greatestSpread * comparisons[i].speed;
    };
    const auto sums = layout.Sum<Vec<2>>(
        "find the typical speed", GYRE_LAMBDA(Index i) {
          const double square = comparisons[i].speed * comparisons[i].speed;
          return isCoherent(i) ? Vec<2>{square * square, square} : Vec<2>{};
        });
    if (sums[1] > 0) {
      const Buffer<double> residuals = Tabulate<double>(
          "list residuals", layout.Owned(),
          GYRE_LAMBDA(Index i) { return isCoherent(i) ? comparisons[i].residual : kNotANumber; });
      return {TypicalSize(layout, residuals.Read()), std::sqrt(sums[0] / sums[1])};
    }
  }
  return {};
}

/// Where most vectors are wrong, none stands out. But there the residuals are as large as the spread, which
/// no gradient makes them, and far larger than elsewhere. Collective.
Buffer<Verdict> FindNoiseRegions(const Halo& layout, const MedianTest& test, Span<const Verdict> verdicts,
                                 Span<const Comparison> comparisons, const FlowScales& scales) {
  constexpr int kFewestInRegion = 3;
  const double limit = std::max(5 * scales.noise, 0.15 * scales.speed);
  const ListsView<Index> neighbours = test.neighbours;
  const Buffer<double> residualBuffer = layout.Tabulate<double>(
      "find large residuals", GYRE_LAMBDA(Index i) {
        // At the edge of the data, a steep gradient moves the median but not the plane.
        const double residual = comparisons[i].residual;
        return residual > limit ? Min(residual, test.CompareWithPlane(i, {neighbours[i], verdicts}).residual)
                                : 0;
      });
  const Span<const double> residuals = residualBuffer.Read();
  const Buffer<Verdict> suspectBuffer = layout.Tabulate<Verdict>(
      "find rough vectors", GYRE_LAMBDA(Index i) {
        const double least = Max(limit, 0.5 * comparisons[i].spread);
        int majority = 0;
        for (const Index other : neighbours[i]) {
          majority += verdicts[other] != Verdict::Good ? 0 : (residuals[other] > least ? 1 : -1);
        }
        return verdicts[i] == Verdict::Good && majority > 0 ? Verdict::Noise : verdicts[i];
      });
  const Span<const Verdict> suspects = suspectBuffer.Read();
  return layout.Tabulate<Verdict>(
      "find regions of noise", GYRE_LAMBDA(Index i) {
        if (suspects[i] != Verdict::Noise) {
          return suspects[i];
        }
        const Witnesses good(neighbours[i], suspects);
        return good.noisy >= Max(good.count, kFewestInRegion) ? Verdict::Noise : Verdict::Good;
      });
}

/// `comparisons` are those with all neighbours that are not missing. `earlier` is empty, or what the last
/// test started from; where nothing nearby has changed since, its verdict stands. Collective.
Buffer<Verdict> TestAgain(const Halo& layout, const MedianTest& test, Span<const Verdict> verdicts,
                          Span<const Verdict> earlier, Span<const Comparison> comparisons,
                          const FlowScales& scales, double threshold) {
  // The authors' 0.1 pixels are the noise of usual measurements, and about 2% of their displacements.
  const double floor = std::max(scales.noise, 0.02 * scales.speed);
  const Buffer<Vec3> bulgeBuffer = layout.Tabulate<Vec3>(
      "find bulges", GYRE_LAMBDA(Index i) {
        return test.vectors[i] - Witnesses(test.neighbours[i], verdicts).Mean(test.vectors);
      });
  const Span<const Vec3> bulges = bulgeBuffer.Read();
  return layout.Tabulate<Verdict>(
      "test medians", GYRE_LAMBDA(Index i) {
        bool isSettled = !earlier.Empty();
        for (const Index other : test.neighbours[i]) {
          isSettled = isSettled && earlier[other] == verdicts[other];
        }
        if (isSettled || verdicts[i] == Verdict::Missing || verdicts[i] == Verdict::Noise) {
          return verdicts[i];
        }
        const Witnesses good(test.neighbours[i], verdicts);
        const Comparison found = good.noisy + good.outlying > 0 ? test.Compare(i, good) : comparisons[i];
        const bool isOutlier = test.IsOutlier(i, good, found, bulges, threshold, floor);
        if (good.noisy > 0 && (isOutlier || test.JoinsNoise(i, good, scales.speed))) {
          return Verdict::Noise;
        }
        // An outlier whose neighbours were rejected with it has nobody left to clear it.
        return isOutlier || (good.count < 2 && verdicts[i] == Verdict::Outlier) ? Verdict::Outlier
                                                                                : Verdict::Good;
      });
}

} // namespace

Buffer<Verdict> JudgeVectors(const Surroundings& surroundings, Span<const Vec3> vectors, double threshold) {
  constexpr int kPasses = 4;
  const Halo& layout = surroundings.layout;
  Buffer<Verdict> verdicts = Tabulate<Verdict>(
      "find missing vectors", layout.Size(),
      GYRE_LAMBDA(Index i) { return IsFinite(vectors[i]) ? Verdict::Good : Verdict::Missing; });
  if (threshold == 0) {
    return verdicts;
  }
  const MedianTest test{surroundings.neighbours.Read(), surroundings.positions.Read(), vectors,
                        surroundings.dimension};
  const Span<const Verdict> present = verdicts.Read();
  const Buffer<Comparison> comparisons = layout.Tabulate<Comparison>(
      "compare with medians", GYRE_LAMBDA(Index i) {
        return present[i] == Verdict::Good ? test.Compare(i, Witnesses(test.neighbours[i], present))
                                           : Comparison{kNotANumber, kNotANumber, kNotANumber};
      });
  const FlowScales scales = MeasureScales(layout, comparisons.Read());
  verdicts = FindNoiseRegions(layout, test, present, comparisons.Read(), scales);
  Buffer<Verdict> earlier;
  for (int pass = 0; pass < kPasses; ++pass) {
    earlier = TestAgain(layout, test, verdicts.Read(), earlier.Read(), comparisons.Read(), scales, threshold);
    std::swap(earlier, verdicts);
  }
  return verdicts;
}

} // namespace gyre::GYRE_BACKEND
