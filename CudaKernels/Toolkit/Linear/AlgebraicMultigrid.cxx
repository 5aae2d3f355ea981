// Algebraic multigrid by smoothed aggregation (Vanek, Mandel and Brezina 1996), with Galerkin coarse
// matrices. The smoother is a Chebyshev polynomial of degree 2 in the l1-Jacobi matrix (Baker, Falgout, Kolev
// and Yang 2011), so it needs no estimate of an eigenvalue.
#include "Toolkit/Linear/AlgebraicMultigrid.h"

#include "Core/Math/Vec.h"
#include "Toolkit/Linear/Aggregation.h"
#include "Toolkit/Linear/Cycle.h"
#include "Toolkit/Linear/DenseInverse.h"
#include "Toolkit/Linear/HaloSequence.h"

#include <array>
#include <deque>

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kMaxDenseRows = 150;
/// A level this small is replicated on all ranks, since messages would cost more than the repeated work.
constexpr std::int64_t kMaxReplicatedRows = 3000;
/// Visiting a level with fewer rows on each rank twice would double the messages for each further level.
constexpr std::int64_t kLeastRowsToRevisit = 500;
/// A level that keeps more of its rows than this has stopped coarsening.
constexpr double kStalledRatio = 0.8;

struct Level {
  CsrMatrix matrix;
  const Halo* layout = nullptr;
  /// The size of the terms that each diagonal entry was summed from.
  Buffer<double> scales;
  /// One over each row's l1 norm, which scales the spectrum into [0, 1].
  Buffer<double> inverseL1Norms;
  CsrMatrix prolongation;
  CsrMatrix restriction;
  /// Only the coarsest level has it, and only if that is small.
  CsrMatrix inverse;
  /// Where the next level is this one replicated: the number of all rows, and the first of this rank's.
  Index replicatedRows = kNone;
  Index firstOwnRow = 0;
  /// There, the replicated row of each own entry and ghost.
  Buffer<Index> replicas;
  /// The cycle index: 1 for a V-cycle from this level, and 2 for a W-cycle.
  int visits = 1;

  bool IsReplicatedBelow() const { return replicatedRows != kNone; }
};

int CostPerRow(const CsrView& matrix) {
  return 1 + matrix.columns.Count() / (8 * matrix.Rows() + 1);
}

/// out = base + factor matrix in, where `base` may be empty.
void MultiplyAdd(const char* label, const CsrView& matrix, Span<const double> in, double factor,
                 Span<const double> base, Span<double> out) {
  ForEachLong(
      label, matrix.Rows(), CostPerRow(matrix),
      GYRE_LAMBDA(Index i) { out[i] = (base.Empty() ? 0 : base[i]) + factor * matrix.RowTimes(i, in); });
}

Buffer<double> InverseL1Norms(const CsrView& matrix, Span<const double> scales) {
  return Tabulate<double>(
      "invert l1 norms", matrix.Rows(), GYRE_LAMBDA(Index i) {
        double sum = 0;
        matrix.ForEachInRow(i, [&](Index, double value) { sum += std::fabs(value); });
        return sum > kZeroPivotRatio * scales[i] ? 1 / sum : 0;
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

/// The Galerkin product R A P. Also sets the transfer operators of `fine`, and the coarse layout, which it
/// leaves unconnected.
Level Coarsen(Level& fine, bool isFinest, Halo& layout) {
  const auto ghostRowsOf = [&](const CsrMatrix& rows) {
    return layout.IsDistributed() ? FetchRows(rows.Read(), layout, fine.layout->Ghosts()) : CsrMatrix();
  };
  fine.prolongation = SmoothedProlongation(fine.matrix.Read(), *fine.layout, layout);
  const CsrMatrix ghostProlongation = ghostRowsOf(fine.prolongation);
  const StackedRows prolongation{fine.prolongation.Read(), ghostProlongation.Read()};
  fine.restriction = Transpose(prolongation, layout.Owned());
  const CsrMatrix ap = Multiply(fine.matrix.Read(), prolongation, isFinest ? 14 : 32);
  const CsrMatrix ghostAp = ghostRowsOf(ap);
  CsrMatrix matrix = Multiply(fine.restriction.Read(), {ap.Read(), ghostAp.Read()}, isFinest ? 64 : 128);
  return {std::move(matrix), &layout, CoarsenScales(fine)};
}

/// All ranks' entries of a vector on a level that the next one replicates. As a sum, it takes the rounds of
/// one reduction.
std::vector<double> GatherVector(const Level& distributed, Span<const double> values) {
  std::vector<double> all(distributed.replicatedRows);
  DownloadBytes(all.data() + distributed.firstOwnRow, values.Data(),
                distributed.layout->Owned() * sizeof(double));
  return Ranks().AllReduceEach(std::move(all), Plus());
}

Level Replicate(Level& distributed, Halo& layout) {
  const std::vector<Index> starts = Ranks().StartsOfRanks(distributed.layout->Owned(), "coarse unknowns");
  distributed.replicatedRows = starts.back();
  distributed.firstOwnRow = starts[Ranks().Rank()];
  std::vector<Index> replicas(distributed.layout->Size());
  for (Index i = 0; i < distributed.layout->Size(); ++i) {
    const Address address = distributed.layout->AddressOf(i);
    replicas[i] = starts[address.rank] + address.id;
  }
  distributed.replicas = Upload(replicas);
  layout = Halo(starts.back(), false);
  return {ReplicateRows(distributed.matrix.Read(), *distributed.layout, starts), &layout,
          Upload(GatherVector(distributed, distributed.scales.Read()))};
}

/// One weighted l1-Jacobi step. An empty `from` stands for zero.
void JacobiStep(const Level& level, double weight, Span<const double> rhs, Span<double> from,
                Span<double> to) {
  const CsrView matrix = level.matrix.Read();
  const Span<const double> inverseL1Norms = level.inverseL1Norms.Read();
  ForEachLong(
      "smooth", matrix.Rows(), CostPerRow(matrix), GYRE_LAMBDA(Index i) {
        to[i] = from.Empty() ? weight * inverseL1Norms[i] * rhs[i]
                             : from[i] + weight * inverseL1Norms[i] * (rhs[i] - matrix.RowTimes(i, from));
      });
}

/// Two Jacobi steps with these weights make the Chebyshev polynomial for the interval [kLowest, 1].
std::array<double, 2> ChebyshevWeights() {
  constexpr double kLowest = 0.12;
  const double width = (1 - kLowest) * std::cos(kPi / 4);
  return {2 / (1 + kLowest + width), 2 / (1 + kLowest - width)};
}

/// The steps of a cycle, as RunCycle() calls them, and their work space. A level that is replicated has no
/// smoother: its restriction is a gather, and its prolongation a copy, of the ghosts too.
class AlgebraicCycle {
public:
  explicit AlgebraicCycle(const std::vector<Level>& levels) : levels_(levels), states_(levels.size()) {
    for (std::size_t level = 0; level < levels.size(); ++level) {
      const Index size = levels[level].layout->Size();
      channels_.emplace_back(*levels[level].layout);
      states_[level].scratch = Buffer<double>(size);
      states_[level].rhs = Buffer<double>(level > 0 ? size : 0);
      states_[level].solution = Buffer<double>(level > 0 ? size : 0);
    }
  }

  void Apply(Span<const double> rhs, Span<double> x) {
    finestRhs_ = rhs;
    finestSolution_ = x;
    states_[0].isZero = true;
    steps_.Begin(*levels_[0].layout);
    RunCycle(*this, 0, static_cast<int>(levels_.size()) - 1);
    steps_.RequireWell();
  }

  void PreSmooth(int level) { Smooth(level); }
  void PostSmooth(int level) { Smooth(level); }
  bool NeedsAnotherVisit(int level) { return --states_[level].visitsLeft > 0; }

  void RestrictResidual(int level) {
    const Level& fine = levels_[level];
    State& coarse = states_[level + 1];
    coarse.visitsLeft = fine.visits;
    if (fine.IsReplicatedBelow()) {
      // A second visit has the same right-hand side, and goes on from the replicated solution.
      coarse.isZero = std::exchange(states_[level].isZero, false);
      if (coarse.isZero) {
        steps_.RequireWell();
        const std::vector<double> all = GatherVector(fine, RhsOf(level));
        steps_.Do([&] { coarse.rhs = Upload(all); });
      }
      return;
    }
    const Span<double> residual = states_[level].scratch.Write();
    FillGhosts(level, SolutionOf(level));
    steps_.Do([&] {
      MultiplyAdd("level residual", fine.matrix.Read(), SolutionOf(level), -1, RhsOf(level), residual);
    });
    FillGhosts(level, residual);
    steps_.Do([&] { MultiplyAdd("restrict", fine.restriction.Read(), residual, 1, {}, coarse.rhs.Write()); });
    coarse.isZero = true;
  }

  void SolveCoarsest(int level) {
    if (const CsrMatrix& inverse = levels_[level].inverse; !inverse.offsets.Empty()) {
      steps_.Do(
          [&] { MultiplyAdd("solve coarsest", inverse.Read(), RhsOf(level), 1, {}, SolutionOf(level)); });
    } else {
      // Coarsening has stalled on a level that is too large to invert.
      PreSmooth(level);
      PostSmooth(level);
    }
  }

  void ProlongCorrection(int level) {
    const Level& fine = levels_[level];
    const Span<double> x = SolutionOf(level);
    const Span<double> correction = SolutionOf(level + 1);
    if (fine.IsReplicatedBelow()) {
      steps_.Do([&] { PickValues("copy replicas", correction, fine.replicas.Read(), x); });
      return;
    }
    if (!levels_[level + 1].IsReplicatedBelow()) {
      FillGhosts(level + 1, correction);
    }
    steps_.Do([&] { MultiplyAdd("prolong", fine.prolongation.Read(), correction, 1, x, x); });
  }

private:
  struct State {
    Buffer<double> rhs;
    Buffer<double> solution;
    Buffer<double> scratch;
    /// Whether the solution is still the zero guess, which is never stored.
    bool isZero = true;
    int visitsLeft = 0;
  };

  Span<const double> RhsOf(int level) const { return level == 0 ? finestRhs_ : states_[level].rhs.Read(); }
  Span<double> SolutionOf(int level) {
    return level == 0 ? finestSolution_ : states_[level].solution.Write();
  }

  void FillGhosts(int level, Span<double> values) { steps_.Fill(channels_[level], values); }

  /// The Jacobi steps are even in number, so they end in the vector that they start from.
  void Smooth(int level) {
    if (levels_[level].IsReplicatedBelow()) {
      return;
    }
    Span<double> from = SolutionOf(level);
    Span<double> to = states_[level].scratch.Write();
    for (const double weight : ChebyshevWeights()) {
      const bool isZero = std::exchange(states_[level].isZero, false);
      if (!isZero) {
        FillGhosts(level, from);
      }
      steps_.Do(
          [&] { JacobiStep(levels_[level], weight, RhsOf(level), isZero ? Span<double>() : from, to); });
      std::swap(from, to);
    }
  }

  const std::vector<Level>& levels_;
  std::vector<State> states_;
  std::deque<GhostChannel> channels_;
  HaloSequence steps_;
  Span<const double> finestRhs_;
  Span<double> finestSolution_;
};

class AlgebraicMultigrid : public Multigrid {
public:
  AlgebraicMultigrid(CsrMatrix matrix, const Halo& layout) {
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
    return [cycle = std::make_shared<AlgebraicCycle>(levels_)](Span<double> rhs, Span<double> x) {
      cycle->Apply(rhs, x);
    };
  }

private:
  bool AddLevel() {
    Level& last = levels_.back();
    const Halo& layout = *last.layout;
    const auto rows = layout.Total<std::int64_t>(layout.Owned());
    const bool isStalled = static_cast<double>(rows) > kStalledRatio * static_cast<double>(rowsAbove_);
    if (layout.IsDistributed() && (rows <= kMaxReplicatedRows || isStalled)) {
      rowsAbove_ = kNoLevel;
      levels_.push_back(Replicate(last, layouts_.emplace_back()));
      return true;
    }
    // A level that is replicated swaps no halo, and would have the most neighbours of all.
    if (!layouts_.empty()) {
      layouts_.back().Connect();
    }
    if (rows <= kMaxDenseRows) {
      last.inverse = InvertDense(last.matrix, last.scales.Read());
      return false;
    }
    last.inverseL1Norms = InverseL1Norms(last.matrix.Read(), last.scales.Read());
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
    const auto coarseRows = layout.Total<std::int64_t>(coarse.matrix.Rows());
    const bool isMostlyMessages = layout.IsDistributed() && coarseRows > kMaxReplicatedRows &&
                                  coarseRows < kLeastRowsToRevisit * Ranks().Size();
    last.visits = isCheap && coarseRows > kMaxDenseRows && !isMostlyMessages ? 2 : 1;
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

std::unique_ptr<Multigrid> BuildAlgebraicMultigrid(CsrMatrix matrix, const Halo& layout) {
  return std::make_unique<AlgebraicMultigrid>(std::move(matrix), layout);
}

} // namespace gyre::GYRE_BACKEND
