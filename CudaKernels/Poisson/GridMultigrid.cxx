#include "Poisson/GridMultigrid.h"

#include "Poisson/GridLevels.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kRed = 0;
constexpr int kBlack = 1;

/// The first half sweep from a zero guess, which need not read x.
template <class Stencil>
void StartSweeps(const Stencil& stencil, const GridRange& range, double weight, Span<const double> load,
                 Span<double> x) {
  ForEachUnknown(
      "start sweeps", range, kBothColours, GYRE_LAMBDA(const Index3& at, Index node) {
        const double diagonal = stencil.At(at).Diagonal();
        x[node] = (at[0] + at[1] + at[2]) % 2 == kRed && diagonal > 0 ? weight * load[node] / diagonal : 0;
      });
}

template <class Stencil>
void SweepColour(const Stencil& stencil, const GridRange& range, int colour, double weight,
                 Span<const double> load, Span<double> x) {
  ForEachUnknown(
      "sweep", range, colour, GYRE_LAMBDA(const Index3& at, Index node) {
        const Star star = stencil.At(at);
        const double diagonal = star.Diagonal();
        const double next =
            x[node] + (load[node] - star.Times(x, range.size, at, node)) * (weight / diagonal);
        x[node] = diagonal > 0 ? next : 0;
      });
}

/// The operator times x; or with a load, what that leaves of it.
template <class Stencil>
void ApplyStencil(const Stencil& stencil, const GridRange& range, Span<const double> load,
                  Span<const double> x, Span<double> out) {
  ForEachUnknown(
      "apply stencil", range, kBothColours, GYRE_LAMBDA(const Index3& at, Index node) {
        const double image = stencil.At(at).Times(x, range.size, at, node);
        out[node] = load.Empty() ? image : load[node] - image;
      });
}

void RestrictToGrid(const GridLevel& fine, const GridRange& coarse, Span<const double> residual,
                    Span<double> load) {
  const GridTransferView transfer = fine.Transfer();
  const Index3 size = fine.range.size;
  ForEachUnknown(
      "restrict", coarse, kBothColours, GYRE_LAMBDA(const Index3& at, Index node) {
        load[node] =
            transfer.Restrict(at, [&](const Index3& child) { return residual[Flatten(child, size)]; });
      });
}

void AddInterpolated(const GridLevel& fine, const Index3& coarseSize, Span<const double> correction,
                     Span<double> x) {
  const GridTransferView transfer = fine.Transfer();
  ForEachUnknown(
      "prolong", fine.range, kBothColours, GYRE_LAMBDA(const Index3& at, Index node) {
        const Parents inRow = transfer.parents[0][at[0]];
        const Parents rows = transfer.parents[1][at[1]];
        const Parents layers = transfer.parents[2][at[2]];
        const auto alongRow = [&](Index j, Index k) {
          const Index start = Flatten({0, j, k}, coarseSize);
          return inRow.lowWeight * correction[start + inRow.low] +
                 inRow.highWeight * correction[start + inRow.high];
        };
        const auto inLayer = [&](Index k) {
          return rows.lowWeight * alongRow(rows.low, k) +
                 (rows.highWeight != 0 ? rows.highWeight * alongRow(rows.high, k) : 0);
        };
        x[node] += layers.lowWeight * inLayer(layers.low) +
                   (layers.highWeight != 0 ? layers.highWeight * inLayer(layers.high) : 0);
      });
}

template <class Use>
void WithStencil(const GridLevel& level, const Use& use) {
  if (level.entries.Empty()) {
    use(level.Separable());
  } else {
    use(level.Masked());
  }
}

/// The more axes the next level halves, the more over-relaxation pays.
double SweepWeight(const GridRange& fine, const GridRange& coarse) {
  int halved = 0;
  for (int axis = 0; axis < 3; ++axis) {
    halved += 3 * coarse.count[axis] <= 2 * fine.count[axis] ? 1 : 0;
  }
  return halved == 3 ? 1.25 : 1.15;
}

class GridCycle {
public:
  explicit GridCycle(const std::vector<GridLevel>& levels)
      : levels_(levels), residual_(CountOf(levels[0].range.size)), loads_(levels.size()),
        solutions_(levels.size()) {
    for (std::size_t depth = 1; depth < levels.size(); ++depth) {
      loads_[depth] = Buffer<double>(CountOf(levels[depth].range.size));
      solutions_[depth] = Buffer<double>(loads_[depth].Size());
    }
  }

  /// V(2,2).
  void Run(std::size_t depth, Span<const double> load, Span<double> x) {
    const GridLevel& level = levels_[depth];
    const GridRange& range = level.range;
    WithStencil(level, [&](const auto& stencil) {
      if (depth + 1 == levels_.size()) {
        StartSweeps(stencil, range, 1, load, x);
        SweepColour(stencil, range, kBlack, 1, load, x);
        return;
      }
      const GridRange& coarse = levels_[depth + 1].range;
      const double weight = SweepWeight(range, coarse);
      StartSweeps(stencil, range, weight, load, x);
      for (const int colour : {kBlack, kRed, kBlack}) {
        SweepColour(stencil, range, colour, weight, load, x);
      }
      ApplyStencil(stencil, range, load, x, residual_.Write());
      RestrictToGrid(level, coarse, residual_.Read(), loads_[depth + 1].Write());
      Run(depth + 1, loads_[depth + 1].Read(), solutions_[depth + 1].Write());
      AddInterpolated(level, coarse.size, solutions_[depth + 1].Read(), x);
      for (const int colour : {kRed, kBlack, kRed, kBlack}) {
        SweepColour(stencil, range, colour, weight, load, x);
      }
    });
  }

private:
  const std::vector<GridLevel>& levels_;
  /// Of whichever level is restricting.
  Buffer<double> residual_;
  std::vector<Buffer<double>> loads_;
  std::vector<Buffer<double>> solutions_;
};

class GridMultigrid : public Multigrid {
public:
  explicit GridMultigrid(std::vector<GridLevel> levels) : levels_(std::move(levels)) {}

  void Apply(Span<double> in, Span<double> out) const override {
    WithStencil(levels_[0],
                [&](const auto& stencil) { ApplyStencil(stencil, levels_[0].range, {}, in, out); });
  }

  LinearMap MakeCycle() const override {
    return [cycle = std::make_shared<GridCycle>(levels_)](Span<double> load, Span<double> x) {
      cycle->Run(0, load, x);
    };
  }

private:
  std::vector<GridLevel> levels_;
};

} // namespace

std::unique_ptr<Multigrid> BuildGridMultigrid(const Network& network, const ConditionsView& conditions) {
  return std::make_unique<GridMultigrid>(BuildGridLevels(network, conditions));
}

} // namespace gyre::GYRE_BACKEND
