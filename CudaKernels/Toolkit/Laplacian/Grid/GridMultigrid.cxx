#include "Toolkit/Laplacian/Grid/GridMultigrid.h"

#include "Core/Exec/Launch/Team.h"
#include "Toolkit/Laplacian/Grid/GridLevels.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kRed = 0;
constexpr int kBlack = 1;

GYRE_FN int ColourOf(const Index3& at) {
  return (at[0] + at[1] + at[2]) % 2;
}

/// A level's load and solution.
struct LevelVectors {
  Span<double> load;
  Span<double> x;
};

/// What a cycle does at each node of one level.
template <class Stencil>
struct CycleLevel {
  Stencil stencil;
  GridTransferView transfer;
  GridRange range;
  double weight;
  /// Where its vectors start in the work space. The finest level's are the caller's.
  std::size_t offset;

  GYRE_HOST_FN LevelVectors VectorsIn(Span<double> work) const {
    const std::size_t size = CountOf(range.size);
    return {work.Slice(offset, size), work.Slice(offset + size, size)};
  }

  /// The first half sweep from a zero guess, which need not read x.
  GYRE_FN void Start(const LevelVectors& own, const Index3& at, Index node) const {
    const double diagonal = stencil.At(at).Diagonal();
    own.x[node] = ColourOf(at) == kRed && diagonal > 0 ? weight * own.load[node] / diagonal : 0;
  }

  GYRE_FN void Relax(const LevelVectors& own, const Index3& at, Index node) const {
    const Star star = stencil.At(at);
    const double diagonal = star.Diagonal();
    const double next =
        own.x[node] + (own.load[node] - star.Times(own.x, range.size, at, node)) * (weight / diagonal);
    own.x[node] = diagonal > 0 ? next : 0;
  }

  GYRE_FN double Residual(const LevelVectors& own, const Index3& at, Index node) const {
    return own.load[node] - stencil.At(at).Times(own.x, range.size, at, node);
  }

  /// For a node of the next level.
  GYRE_FN double Restricted(Span<const double> residual, const Index3& at) const {
    return transfer.Restrict(at, [&](const Index3& child) { return residual[Flatten(child, range.size)]; });
  }

  GYRE_FN double Interpolated(Span<const double> correction, const Index3& coarseSize,
                              const Index3& at) const {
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
    return layers.lowWeight * inLayer(layers.low) +
           (layers.highWeight != 0 ? layers.highWeight * inLayer(layers.high) : 0);
  }
};

/// The cycle of RunCycle() through these levels, in one launch.
template <class Stencil>
void RunSmallCycle(Span<const CycleLevel<Stencil>> levels, LevelVectors first, Span<double> work,
                   Span<double> residual) {
  RunTeam(
      "cycle small grids", GYRE_LAMBDA(const Team& team) {
        const auto forEachUnknown = [&](const GridRange& range, int colour, const auto& body) {
          team.ForEach(CountOf(range.count), [&](Index i) {
            const Index3 at = range.first + Unflatten(i, range.count);
            if (colour == kBothColours || colour == ColourOf(at)) {
              body(at, Flatten(at, range.size));
            }
          });
        };
        const Index last = levels.Count() - 1;
        for (Index stop = 0; stop <= 2 * last; ++stop) {
          const Index depth = Min(stop, 2 * last - stop);
          const bool descends = stop <= last;
          const CycleLevel<Stencil> level = levels[depth];
          const LevelVectors own = depth == 0 ? first : level.VectorsIn(work);
          const GridRange coarse = levels[Min(depth + 1, last)].range;
          const LevelVectors next = levels[Min(depth + 1, last)].VectorsIn(work);
          forEachUnknown(level.range, kBothColours, [&](const Index3& at, Index node) {
            if (descends) {
              level.Start(own, at, node);
            } else {
              own.x[node] += level.Interpolated(next.x, coarse.size, at);
            }
          });
          for (int half = descends ? 1 : 0; half < (depth == last ? 2 : 4); ++half) {
            forEachUnknown(level.range, half % 2,
                           [&](const Index3& at, Index node) { level.Relax(own, at, node); });
          }
          if (stop < last) {
            forEachUnknown(level.range, kBothColours, [&](const Index3& at, Index node) {
              residual[node] = level.Residual(own, at, node);
            });
            forEachUnknown(coarse, kBothColours, [&](const Index3& at, Index node) {
              next.load[node] = level.Restricted(residual, at);
            });
          }
        }
      });
}

template <class Stencil>
struct CycleLevels {
  std::vector<CycleLevel<Stencil>> onHost;
  Buffer<CycleLevel<Stencil>> onDevice;
  std::size_t workSize = 0;
};

/// V(2,2). The residual is that of whichever level is restricting.
template <class Stencil>
void RunCycle(const CycleLevels<Stencil>& levels, std::size_t depth, LevelVectors own, Span<double> work,
              Span<double> residual) {
  constexpr Index kMaxNodesOfATeam = 1200;
  const CycleLevel<Stencil> level = levels.onHost[depth];
  const std::size_t left = levels.onHost.size() - depth;
  if (left == 1 || CountOf(level.range.count) <= kMaxNodesOfATeam) {
    RunSmallCycle(levels.onDevice.Read().Slice(depth, left), own, work, residual);
    return;
  }
  const GridRange coarse = levels.onHost[depth + 1].range;
  const LevelVectors next = levels.onHost[depth + 1].VectorsIn(work);
  const auto relax = GYRE_LAMBDA(const Index3& at, Index node) {
    level.Relax(own, at, node);
  };
  ForEachUnknown(
      "start sweeps", level.range, kBothColours,
      GYRE_LAMBDA(const Index3& at, Index node) { level.Start(own, at, node); });
  for (const int colour : {kBlack, kRed, kBlack}) {
    ForEachUnknown("sweep", level.range, colour, relax);
  }
  ForEachUnknown(
      "find residuals", level.range, kBothColours,
      GYRE_LAMBDA(const Index3& at, Index node) { residual[node] = level.Residual(own, at, node); });
  ForEachUnknown(
      "restrict", coarse, kBothColours,
      GYRE_LAMBDA(const Index3& at, Index node) { next.load[node] = level.Restricted(residual, at); });
  RunCycle(levels, depth + 1, next, work, residual);
  ForEachUnknown(
      "prolong", level.range, kBothColours, GYRE_LAMBDA(const Index3& at, Index node) {
        own.x[node] += level.Interpolated(next.x, coarse.size, at);
      });
  for (const int colour : {kRed, kBlack, kRed, kBlack}) {
    ForEachUnknown("sweep", level.range, colour, relax);
  }
}

template <class Stencil>
void ApplyStencil(const Stencil& stencil, const GridRange& range, Span<const double> x, Span<double> out) {
  ForEachUnknown(
      "apply stencil", range, kBothColours, GYRE_LAMBDA(const Index3& at, Index node) {
        out[node] = stencil.At(at).Times(x, range.size, at, node);
      });
}

/// The more axes the next level halves, the more over-relaxation pays.
double SweepWeight(const GridRange& fine, const GridRange& coarse) {
  int halved = 0;
  for (int axis = 0; axis < 3; ++axis) {
    halved += 3 * coarse.count[axis] <= 2 * fine.count[axis] ? 1 : 0;
  }
  return halved == 3 ? 1.25 : 1.15;
}

template <class Stencil>
class GridMultigrid : public Multigrid {
public:
  GridMultigrid(std::vector<GridLevel> grids, Stencil (GridLevel::*stencilOf)() const)
      : grids_(std::move(grids)) {
    for (std::size_t depth = 0; depth < grids_.size(); ++depth) {
      const GridLevel& grid = grids_[depth];
      const double weight = depth + 1 < grids_.size() ? SweepWeight(grid.range, grids_[depth + 1].range) : 1;
      levels_.onHost.push_back({(grid.*stencilOf)(), grid.Transfer(), grid.range, weight, levels_.workSize});
      levels_.workSize += depth > 0 ? std::size_t{2} * CountOf(grid.range.size) : 0;
    }
    levels_.onDevice = Upload(levels_.onHost);
  }

  void Apply(Span<double> in, Span<double> out) const override {
    ApplyStencil(levels_.onHost[0].stencil, grids_[0].range, in, out);
  }

  LinearMap MakeCycle() const override {
    const auto work = std::make_shared<Buffer<double>>(levels_.workSize);
    const auto residual = std::make_shared<Buffer<double>>(CountOf(grids_[0].range.size));
    return [this, work, residual](Span<double> load, Span<double> x) {
      RunCycle(levels_, 0, {load, x}, work->Write(), residual->Write());
    };
  }

private:
  std::vector<GridLevel> grids_;
  CycleLevels<Stencil> levels_;
};

} // namespace

std::unique_ptr<Multigrid> BuildGridMultigrid(const DiscreteLaplacian& laplacian,
                                              const ConditionsView& conditions) {
  std::vector<GridLevel> grids = BuildGridLevels(laplacian, conditions);
  if (grids[0].entries.Empty()) {
    return std::make_unique<GridMultigrid<SeparableStencil>>(std::move(grids), &GridLevel::Separable);
  }
  return std::make_unique<GridMultigrid<MaskedStencil>>(std::move(grids), &GridLevel::Masked);
}

} // namespace gyre::GYRE_BACKEND
