#include "Toolkit/Linear/AlgebraicMultigrid.h"

#include "Core/Math/Vec.h"
#include "Toolkit/Linear/Aggregation.h"
#include "Toolkit/Linear/DenseInverse.h"

#include <array>
#include <deque>

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kDenseRows = 150;
/// Below this, messages cost more than every rank doing all the work.
constexpr std::int64_t kGatheredRows = 3000;
/// A level that keeps more of its rows than this has stopped coarsening.
constexpr double kStalledShare = 0.8;

struct Level {
  Sparse matrix;
  const Halo* layout = nullptr;
  /// The size of the terms that each diagonal entry was summed from.
  Buffer<double> scales;
  /// One over each row's absolute sum, which scales the spectrum into [0, 1].
  Buffer<double> steps;
  Sparse prolongation;
  Sparse restriction;
  /// For the last level, where it is small.
  Sparse inverse;
  /// Where the next level is this one again, whole on every rank: its rows, and where this rank's start.
  std::unique_ptr<GatherPlan> gatherer;
  Index firstGathered = 0;
  /// Of the next level, in each cycle of this one.
  int visits = 1;
};

int CostPerRow(const SparseView& matrix) {
  return 1 + matrix.columns.Count() / (8 * matrix.Rows() + 1);
}

/// out = base + factor matrix in, where `base` may be empty.
void MultiplyAdd(const char* label, const SparseView& matrix, Span<const double> in, double factor,
                 Span<const double> base, Span<double> out) {
  ForEachLong(
      label, matrix.Rows(), CostPerRow(matrix),
      GYRE_LAMBDA(Index i) { out[i] = (base.Empty() ? 0 : base[i]) + factor * matrix.RowTimes(i, in); });
}

Buffer<double> SmoothingSteps(const SparseView& matrix, Span<const double> scales) {
  return Tabulate<double>(
      "size smoothing steps", matrix.Rows(), GYRE_LAMBDA(Index i) {
        double sum = 0;
        matrix.ForEachInRow(i, [&](Index, double value) { sum += std::fabs(value); });
        return sum > kNullShare * scales[i] ? 1 / sum : 0;
      });
}

Buffer<double> CoarsenScales(const Level& fine) {
  const Span<const double> own = fine.scales.Read();
  const Buffer<double> withGhosts = fine.layout->Tabulate<double>(
      "share scales", GYRE_LAMBDA(Index i) { return own[i]; });
  Buffer<double> scales(fine.restriction.Rows());
  MultiplyAdd("coarsen scales", fine.restriction.Read(), withGhosts.Read(), 1, {}, scales.Write());
  return scales;
}

/// Galerkin's coarse matrix. Sets the transfers of `fine`, and the layout.
Level Coarsen(Level& fine, bool isFinest, Halo& layout) {
  const auto ghostRowsOf = [&](const Sparse& rows) {
    return layout.IsShared() ? FetchRows(rows.Read(), layout, fine.layout->Ghosts()) : Sparse();
  };
  fine.prolongation = InterpolateFromAggregates(fine.matrix.Read(), *fine.layout, layout);
  const Sparse ghostProlongation = ghostRowsOf(fine.prolongation);
  const StackedRows prolongation{fine.prolongation.Read(), ghostProlongation.Read()};
  fine.restriction = Transpose(prolongation, layout.Owned());
  const Sparse half = Multiply(fine.matrix.Read(), prolongation, isFinest ? 14 : 32);
  const Sparse ghostHalf = ghostRowsOf(half);
  Sparse matrix = Multiply(fine.restriction.Read(), {half.Read(), ghostHalf.Read()}, isFinest ? 64 : 128);
  layout.Connect();
  return {std::move(matrix), &layout, CoarsenScales(fine)};
}

Level Gather(Level& spread, Halo& layout) {
  const std::vector<Index> starts = StartsOfRanks(spread.layout->Owned(), "coarse unknowns");
  std::vector<Address> all;
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    for (Index id = 0; id < starts[rank + 1] - starts[rank]; ++id) {
      all.push_back({rank, id});
    }
  }
  spread.gatherer = std::make_unique<GatherPlan>(Upload(all).Read());
  spread.firstGathered = starts[Ranks().Rank()];
  layout = Halo(starts.back(), false);
  const Span<const double> scales = spread.scales.Read();
  return {FetchRows(spread.matrix.Read(), *spread.layout, all,
                    [&](const Address& column) { return starts[column.rank] + column.id; }),
          &layout,
          spread.gatherer->Fetch<double>(
              "gather scales", GYRE_LAMBDA(Index i) { return scales[i]; })};
}

Buffer<double> GatherVector(const GatherPlan& gatherer, Span<const double> values) {
  return gatherer.Fetch<double>(
      "gather vector", GYRE_LAMBDA(Index i) { return values[i]; });
}

/// One Jacobi step. An empty `from` stands for zero.
void Smooth(const Level& level, double weight, Span<const double> load, Span<double> from, Span<double> to) {
  const SparseView matrix = level.matrix.Read();
  const Span<const double> steps = level.steps.Read();
  ForEachLong(
      "smooth", matrix.Rows(), CostPerRow(matrix), GYRE_LAMBDA(Index i) {
        to[i] = from.Empty() ? weight * steps[i] * load[i]
                             : from[i] + weight * steps[i] * (load[i] - matrix.RowTimes(i, from));
      });
}

/// Two Jacobi steps with these weights make the Chebyshev polynomial that is least on the upper spectrum.
std::array<double, 2> ChebyshevWeights() {
  constexpr double kLowest = 0.12;
  const double spread = (1 - kLowest) * std::cos(kPi / 4);
  return {2 / (1 + kLowest + spread), 2 / (1 + kLowest - spread)};
}

class AlgebraicCycle {
public:
  explicit AlgebraicCycle(const std::vector<Level>& levels) : levels_(levels), vectors_(levels.size()) {
    for (std::size_t depth = 0; depth < levels.size(); ++depth) {
      const Index size = levels[depth].layout->Size();
      vectors_[depth].spare = Buffer<double>(size);
      vectors_[depth].load = Buffer<double>(depth > 0 ? size : 0);
      vectors_[depth].solution = Buffer<double>(depth > 0 ? size : 0);
    }
  }

  void Run(std::size_t depth, Span<const double> load, Span<double> x, bool isZero) {
    const Level& level = levels_[depth];
    if (level.gatherer) {
      const Span<double> whole = vectors_[depth + 1].solution.Write();
      Run(depth + 1, GatherVector(*level.gatherer, load).Read(), whole, isZero);
      CopyBytes(x.Data(), whole.Data() + level.firstGathered, level.layout->Owned() * sizeof(double));
    } else if (!level.inverse.offsets.Empty()) {
      MultiplyAdd("solve coarsest", level.inverse.Read(), load, 1, {}, x);
    } else {
      SmoothAndCorrect(depth, load, x, isZero);
    }
  }

private:
  struct Vectors {
    Buffer<double> load;
    Buffer<double> solution;
    Buffer<double> spare;
  };

  /// The steps are even in number, so they end in the vector that they start from.
  void SmoothAndCorrect(std::size_t depth, Span<const double> load, Span<double> x, bool isZero) {
    const Level& level = levels_[depth];
    Span<double> spare = vectors_[depth].spare.Write();
    for (const bool isBefore : {true, false}) {
      for (const double weight : ChebyshevWeights()) {
        if (!isZero) {
          level.layout->Fill(x);
        }
        Smooth(level, weight, load, isZero ? Span<double>() : x, spare);
        std::swap(x, spare);
        isZero = false;
      }
      if (isBefore && depth + 1 < levels_.size()) {
        Correct(depth, load, x, spare);
      }
    }
  }

  void Correct(std::size_t depth, Span<const double> load, Span<double> x, Span<double> residual) {
    const Level& level = levels_[depth];
    Vectors& coarse = vectors_[depth + 1];
    level.layout->Fill(x);
    MultiplyAdd("level residual", level.matrix.Read(), x, -1, load, residual);
    level.layout->Fill(residual);
    MultiplyAdd("restrict", level.restriction.Read(), residual, 1, {}, coarse.load.Write());
    for (int visit = 0; visit < level.visits; ++visit) {
      Run(depth + 1, coarse.load.Read(), coarse.solution.Write(), visit == 0);
    }
    levels_[depth + 1].layout->Fill(coarse.solution.Write());
    MultiplyAdd("prolong", level.prolongation.Read(), coarse.solution.Read(), 1, x, x);
  }

  const std::vector<Level>& levels_;
  std::vector<Vectors> vectors_;
};

class AlgebraicMultigrid : public Multigrid {
public:
  AlgebraicMultigrid(Sparse matrix, const Halo& layout) {
    Buffer<double> diagonal = DiagonalOf(matrix.Read());
    levels_.push_back({std::move(matrix), &layout, std::move(diagonal)});
    while (AddLevel()) {
    }
  }

  void Apply(Span<double> in, Span<double> out) const override {
    levels_[0].layout->Fill(in);
    MultiplyAdd("apply matrix", levels_[0].matrix.Read(), in, 1, {}, out);
  }

  LinearMap MakeCycle() const override {
    return [cycle = std::make_shared<AlgebraicCycle>(levels_)](Span<double> load, Span<double> x) {
      cycle->Run(0, load, x, true);
    };
  }

private:
  bool AddLevel() {
    Level& last = levels_.back();
    const Halo& layout = *last.layout;
    const auto rows = layout.Total<std::int64_t>(layout.Owned());
    const bool isStalled = static_cast<double>(rows) > kStalledShare * static_cast<double>(rowsAbove_);
    if (layout.IsShared() && (rows <= kGatheredRows || isStalled)) {
      rowsAbove_ = kNoLevel;
      levels_.push_back(Gather(last, layouts_.emplace_back()));
      return true;
    }
    if (rows <= kDenseRows) {
      last.inverse = GroupByDenseKey(last.matrix, last.scales.Read());
      return false;
    }
    last.steps = SmoothingSteps(last.matrix.Read(), last.scales.Read());
    if (isStalled) {
      return false;
    }
    Level coarse = Coarsen(last, coarsenings_++ == 0, layouts_.emplace_back());
    rowsAbove_ = rows;
    // A W-cycle keeps the rate of a deep hierarchy, where the next level is cheap enough to visit twice.
    const auto entries = [&](const Level& level) {
      return layout.Total(static_cast<double>(level.matrix.columns.Size()));
    };
    const bool isCheap = entries(coarse) < (coarsenings_ == 1 ? 0.8 : 0.4) * entries(last);
    last.visits = isCheap && layout.Total<std::int64_t>(coarse.matrix.Rows()) > kDenseRows ? 2 : 1;
    levels_.push_back(std::move(coarse));
    return true;
  }

  static constexpr std::int64_t kNoLevel = std::numeric_limits<std::int64_t>::max();

  std::vector<Level> levels_;
  std::deque<Halo> layouts_;
  std::int64_t rowsAbove_ = kNoLevel;
  int coarsenings_ = 0;
};

} // namespace

std::unique_ptr<Multigrid> BuildAlgebraicMultigrid(Sparse matrix, const Halo& layout) {
  return std::make_unique<AlgebraicMultigrid>(std::move(matrix), layout);
}

} // namespace gyre::GYRE_BACKEND
