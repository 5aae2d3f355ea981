// Smoothed aggregation (Vanek, Mandel and Brezina 1996) with MIS-2 aggregates (Bell, Dalton and Olson 2012).
// Strength is relative to a row's largest negative entry, as in classical AMG, rather than to its diagonal.
// Positive entries, which elements on thin cells have, are never strong.
#include "Toolkit/Linear/Aggregation.h"

#include "Core/Math/Vec.h"
#include "Toolkit/Linear/RowSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A coupling is strong above this fraction of its row's strongest.
constexpr double kStrengthThreshold = 0.18;
constexpr double kJacobiWeight = 0.82;

/// A row with more strong couplings, as at a pole, is not smoothed. It would link all their aggregates to
/// each other.
constexpr Index kMaxSmoothedCouplings = 100;

/// Strength of connection: the error is smooth along strong couplings. Thin cells couple strongly only across
/// their thickness.
struct Strength {
  CsrView matrix;
  /// The most negative entry of each row, negated.
  Span<const double> maxCouplings;

  GYRE_FN bool IsStrongInRow(Index i, Index j, double value) const {
    return j != i && -value > kStrengthThreshold * maxCouplings[i];
  }
  GYRE_FN bool IsStrongSymmetrically(Index i, Index j, double value) const {
    return j != i && value < 0 &&
           value * value > kStrengthThreshold * kStrengthThreshold * maxCouplings[i] * maxCouplings[j];
  }
};

constexpr std::uint32_t kRoot = ~0U;
constexpr std::uint32_t kNotRoot = 0;

/// A hash that is distinct for each row, and is neither kRoot nor kNotRoot.
GYRE_FN std::uint32_t PriorityOf(Index i) {
  constexpr std::uint32_t kMask = ~0U >> 1;
  std::uint32_t bits = static_cast<std::uint32_t>(i) * 0x2c1b3c6dU & kMask;
  bits = (bits ^ bits >> 15) * 0x297a2d39U & kMask;
  return (bits ^ bits >> 14) + 1;
}

/// Marks with kRoot a maximal independent set of distance 2 in the graph of strong couplings.
Buffer<std::uint32_t> FindMis2Roots(const Strength& strength) {
  const Index rows = strength.matrix.Rows();
  const auto listStrong = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    strength.matrix.ForEachInRow(i, [&](Index j, double value) {
      if (j < rows && strength.IsStrongSymmetrically(i, j, value)) {
        emit(j);
      }
    });
  };
  const Lists<Index> graph = Expand<Index>("list strong couplings", rows, listStrong);
  const ListsView<Index> strong = graph.Read();
  Buffer<std::uint32_t> markBuffer = Tabulate<std::uint32_t>(
      "rank rows", rows, GYRE_LAMBDA(Index i) { return strong[i].Empty() ? kNotRoot : PriorityOf(i); });
  Buffer<std::uint32_t> withinOneBuffer = Copy(markBuffer.Read());
  const Span<std::uint32_t> marks = markBuffer.Write();
  const Span<std::uint32_t> withinOne = withinOneBuffer.Write();
  const auto highestAround = GYRE_LAMBDA(Span<const std::uint32_t> values, Index i) {
    std::uint32_t highest = values[i];
    for (const Index j : strong[i]) {
      highest = Max(highest, values[j]);
    }
    return highest;
  };
  const auto staysUndecided = GYRE_LAMBDA(Index i) {
    if (marks[i] == kRoot || marks[i] == kNotRoot) {
      return false;
    }
    const std::uint32_t highest = highestAround(withinOne, i);
    marks[i] = highest == marks[i] ? kRoot : (highest == kRoot ? kNotRoot : marks[i]);
    return marks[i] != kRoot && marks[i] != kNotRoot;
  };
  do {
    ForEach(
        "spread priorities", rows, GYRE_LAMBDA(Index i) {
          if (withinOne[i] != kRoot && withinOne[i] != kNotRoot) {
            withinOne[i] = highestAround(marks, i);
          }
        });
  } while (CountIf("MIS-2 roots", rows, staysUndecided) > 0);
  return markBuffer;
}

/// Grows the aggregates ring by ring, and returns each row's root. A row that none reaches is its own root,
/// and a row without couplings gets kNone.
Buffer<Index> AssignToRoots(const Strength& strength) {
  const Index rows = strength.matrix.Rows();
  const Buffer<std::uint32_t> markBuffer = FindMis2Roots(strength);
  const Span<const std::uint32_t> marks = markBuffer.Read();
  Buffer<Index> rootBuffer = Tabulate<Index>(
      "start aggregates", rows, GYRE_LAMBDA(Index i) { return marks[i] == kRoot ? i : kNone; });
  constexpr int kRings = 3;
  for (int ring = 1; ring <= kRings; ++ring) {
    const Span<const Index> roots = rootBuffer.Read();
    rootBuffer = Tabulate<Index>(
        "grow aggregates", rows, GYRE_LAMBDA(Index i) {
          if (roots[i] != kNone || strength.maxCouplings[i] == 0) {
            return roots[i];
          }
          Index root = ring == kRings ? i : kNone;
          double strongest = 0;
          strength.matrix.ForEachInRow(i, [&](Index j, double value) {
            if (j < rows && roots[j] != kNone && value < strongest &&
                (strength.IsStrongInRow(i, j, value) || strength.IsStrongSymmetrically(i, j, value))) {
              root = roots[j];
              strongest = value;
            }
          });
          return root;
        });
  }
  return rootBuffer;
}

/// The aggregate of each row and ghost, as a local index in `coarse`.
Buffer<Index> NumberAggregates(const Strength& strength, const Halo& fine, Halo& coarse) {
  const Buffer<Index> rootBuffer = AssignToRoots(strength);
  const Span<const Index> roots = rootBuffer.Read();
  Index count = 0;
  const Buffer<Index> numberBuffer = OffsetsFromCounts(
      "number aggregates", roots.Count(), GYRE_LAMBDA(Index i) { return roots[i] == i ? 1 : 0; }, count);
  const Span<const Index> numbers = numberBuffer.Read();
  Buffer<Index> aggregates = fine.Tabulate<Index>(
      "label rows", GYRE_LAMBDA(Index i) { return roots[i] == kNone ? kNone : numbers[roots[i]]; });
  coarse = Halo(count, fine.IsDistributed());
  std::vector<Index> ofGhosts = Download(aggregates.Read().Slice(fine.Owned(), fine.Ghosts().size()));
  for (std::size_t ghost = 0; ghost < ofGhosts.size(); ++ghost) {
    ofGhosts[ghost] = coarse.LocalIndexOf({fine.Ghosts()[ghost].rank, ofGhosts[ghost]});
  }
  return Concatenate(aggregates.Read().Slice(0, fine.Owned()), Upload(ofGhosts).Read());
}

} // namespace

CsrMatrix SmoothedProlongation(const CsrView& matrix, const Halo& fine, Halo& coarse) {
  const Buffer<double> maxCouplings = fine.Tabulate<double>(
      "find strongest couplings", GYRE_LAMBDA(Index i) {
        double maxCoupling = 0;
        matrix.ForEachInRow(
            i, [&](Index j, double value) { maxCoupling = j == i ? maxCoupling : Max(maxCoupling, -value); });
        return maxCoupling;
      });
  const Strength strength{matrix, maxCouplings.Read()};
  const Buffer<Index> aggregateBuffer = NumberAggregates(strength, fine, coarse);
  const Span<const Index> aggregates = aggregateBuffer.Read();

  // One damped Jacobi step with the filtered matrix: weak couplings are lumped into the diagonal, which keeps
  // constants and a short stencil.
  const auto smooth = GYRE_LAMBDA(Index i, RowAccumulator & add) {
    if (aggregates[i] == kNone) {
      return;
    }
    const auto isKept = [&](Index j, double value) {
      return strength.IsStrongInRow(i, j, value) && aggregates[j] != kNone;
    };
    double diagonal = 0;
    double kept = 0;
    Index count = 0;
    matrix.ForEachInRow(i, [&](Index j, double value) {
      (isKept(j, value) ? kept : diagonal) += value;
      count += isKept(j, value) ? 1 : 0;
    });
    if (count > kMaxSmoothedCouplings) {
      add(aggregates[i], 1);
      return;
    }
    const double step = kept == 0 ? 0 : kJacobiWeight / Max(diagonal, -kept);
    add(aggregates[i], 1 - step * diagonal);
    matrix.ForEachInRow(i, [&](Index j, double value) {
      if (isKept(j, value)) {
        add(aggregates[j], -step * value);
      }
    });
  };
  return SumRows("smooth aggregates", matrix.Rows(), 6, smooth);
}

} // namespace gyre::GYRE_BACKEND
