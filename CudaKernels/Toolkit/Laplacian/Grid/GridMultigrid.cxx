// Geometric multigrid with V(2,2) cycles, red-black SOR, linear interpolation and its transpose as
// restriction (Trottenberg, Oosterlee and Schueller 2001). GridAxis.h describes the coarsening.
#include "Toolkit/Laplacian/Grid/GridMultigrid.h"

#include "Core/Exec/Launch/Team.h"
#include "Toolkit/Laplacian/Grid/GridLevels.h"
#include "Toolkit/Linear/Cycle.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kRed = 0;
constexpr int kBlack = 1;

GYRE_FN int ColourOf(const Index3& at) {
  return (at[0] + at[1] + at[2]) % 2;
}

struct LevelVectors {
  Span<double> rhs;
  Span<double> x;
};

template <class Stencil>
struct CycleLevel {
  Stencil stencil;
  GridTransferView transfer;
  GridRange range;
  /// The smoother's over-relaxation factor.
  double weight;
  /// Where this level's vectors start in the work space.
  std::size_t offset;
};

/// The red half sweep from a zero guess. It visits both colours, so that x needs no clearing.
template <class Stencil>
struct RelaxFromZero {
  Stencil stencil;
  double weight;
  LevelVectors own;

  GYRE_FN void operator()(const Index3& at, Index node) const {
    const double diagonal = stencil.At(at).Diagonal();
    own.x[node] = ColourOf(at) == kRed && diagonal > 0 ? weight * own.rhs[node] / diagonal : 0;
  }
};

template <class Stencil>
struct RelaxNode {
  Stencil stencil;
  Index3 size;
  double weight;
  LevelVectors own;

  GYRE_FN void operator()(const Index3& at, Index node) const {
    const StencilRow row = stencil.At(at);
    const double diagonal = row.Diagonal();
    const double next =
        own.x[node] + (own.rhs[node] - row.Times(own.x, size, at, node)) * (weight / diagonal);
    own.x[node] = diagonal > 0 ? next : 0;
  }
};

template <class Stencil>
struct ResidualAtNode {
  Stencil stencil;
  Index3 size;
  LevelVectors own;
  Span<double> residual;

  GYRE_FN void operator()(const Index3& at, Index node) const {
    residual[node] = own.rhs[node] - stencil.At(at).Times(own.x, size, at, node);
  }
};

struct RestrictToNode {
  GridTransferView transfer;
  Index3 fineSize;
  Span<double> residual;
  Span<double> coarseRhs;

  GYRE_FN void operator()(const Index3& at, Index node) const {
    coarseRhs[node] =
        transfer.Restrict(at, [&](const Index3& child) { return residual[Flatten(child, fineSize)]; });
  }
};

struct ProlongToNode {
  GridTransferView transfer;
  Index3 coarseSize;
  Span<double> correction;
  Span<double> x;

  GYRE_FN void operator()(const Index3& at, Index node) const {
    x[node] += transfer.Interpolate(correction, coarseSize, at);
  }
};

/// Runs each loop over a level as a launch of its own.
struct LaunchedLoops {
  template <class Body>
  void operator()(const char* label, const GridRange& range, int colour, const Body& body) const {
    ForEachUnknown(label, range, colour, body);
  }
};

/// Runs each loop over a level inside a team's kernel.
struct TeamLoops {
  Team team;

  template <class Body>
  GYRE_FN void operator()(const char* /*label*/, const GridRange& range, int colour, const Body& body) const {
    team.ForEach(CountOf(range.count), [&](Index i) {
      const Index3 at = range.first + Unflatten(i, range.count);
      if (colour == kBothColours || colour == ColourOf(at)) {
        body(at, Flatten(at, range.size));
      }
    });
  }
};

struct CycleVectors {
  /// The caller's vectors.
  LevelVectors finest;
  /// The vectors of all other levels.
  Span<double> work;
  /// All levels share it, since a residual is restricted as soon as it is computed.
  Span<double> residual;
};

/// The steps of a V(2,2) cycle with red-black SOR, as RunCycle() calls them.
template <class Stencil, class Loops>
struct GridCycleSteps {
  Loops loops;
  /// In the memory of whichever side, host or device, drives the loops.
  const CycleLevel<Stencil>* levels;
  CycleVectors vectors;

  GYRE_HOST_FN void PreSmooth(int level) const { SmoothFromZero(level, 2); }
  GYRE_HOST_FN void PostSmooth(int level) const { RelaxColours(level, kRed, 4); }
  GYRE_HOST_FN bool NeedsAnotherVisit(int /*level*/) const { return false; }

  GYRE_HOST_FN void RestrictResidual(int level) const {
    const CycleLevel<Stencil>& fine = levels[level];
    Loop("find residuals", level, kBothColours,
         ResidualAtNode<Stencil>{fine.stencil, fine.range.size, VectorsOf(level), vectors.residual});
    Loop("restrict", level + 1, kBothColours,
         RestrictToNode{fine.transfer, fine.range.size, vectors.residual, VectorsOf(level + 1).rhs});
  }

  GYRE_HOST_FN void ProlongCorrection(int level) const {
    Loop("prolong", level, kBothColours,
         ProlongToNode{levels[level].transfer, levels[level + 1].range.size, VectorsOf(level + 1).x,
                       VectorsOf(level).x});
  }

  GYRE_HOST_FN void SmoothFromZero(int level, int sweeps) const {
    Loop("start sweeps", level, kBothColours,
         RelaxFromZero<Stencil>{levels[level].stencil, levels[level].weight, VectorsOf(level)});
    RelaxColours(level, kBlack, 2 * sweeps - 1);
  }

private:
  GYRE_HOST_FN void RelaxColours(int level, int firstColour, int halfSweeps) const {
    const CycleLevel<Stencil>& grid = levels[level];
    const RelaxNode<Stencil> relax{grid.stencil, grid.range.size, grid.weight, VectorsOf(level)};
    for (int half = 0; half < halfSweeps; ++half) {
      Loop("sweep", level, (firstColour + half) % 2, relax);
    }
  }

  GYRE_HOST_FN LevelVectors VectorsOf(int level) const {
    if (level == 0) {
      return vectors.finest;
    }
    const std::size_t offset = levels[level].offset;
    const std::size_t size = CountOf(levels[level].range.size);
    return {vectors.work.Slice(offset, size), vectors.work.Slice(offset + size, size)};
  }

  GYRE_HOST_OR_DEVICE_CALLS
  template <class Body>
  GYRE_HOST_FN void Loop(const char* label, int level, int colour, const Body& body) const {
    const GridRange range = levels[level].range;
    loops(label, range, colour, body);
  }
};

/// The small levels, on which a launch would take longer than its loop. The coarsest has one unknown.
template <class Stencil>
struct SmallGridCycle : GridCycleSteps<Stencil, TeamLoops> {
  GYRE_FN void SolveCoarsest(int level) const { this->SmoothFromZero(level, 1); }
};

template <class Stencil>
void CycleInOneLaunch(Span<const CycleLevel<Stencil>> levels, const CycleVectors& vectors, int finest) {
  RunTeam(
      "cycle small grids", GYRE_LAMBDA(const Team& team) {
        const SmallGridCycle<Stencil> cycle{{{team}, levels.Data(), vectors}};
        RunCycle(cycle, finest, levels.Count() - 1);
      });
}

/// The large levels. Their coarse solve is the rest of the same cycle, through the small ones.
template <class Stencil>
struct LargeGridCycle : GridCycleSteps<Stencil, LaunchedLoops> {
  Span<const CycleLevel<Stencil>> levelsOnDevice;

  void SolveCoarsest(int level) const { CycleInOneLaunch(levelsOnDevice, this->vectors, level); }
};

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
      levels_.push_back({(grid.*stencilOf)(), grid.Transfer(), grid.range, weight, workSize_});
      workSize_ += depth > 0 ? std::size_t{2} * CountOf(grid.range.size) : 0;
    }
    levelsOnDevice_ = Upload(levels_);
  }

  void Apply(Span<double> in, Span<double> out) const override {
    ApplyStencil(levels_[0].stencil, grids_[0].range, in, out);
  }

  LinearMap MakeCycle() const override {
    const auto work = std::make_shared<Buffer<double>>(workSize_);
    const auto residual = std::make_shared<Buffer<double>>(CountOf(grids_[0].range.size));
    return [this, work, residual](Span<double> rhs, Span<double> x) {
      const CycleVectors vectors{{rhs, x}, work->Write(), residual->Write()};
      const LargeGridCycle<Stencil> cycle{{{}, levels_.data(), vectors}, levelsOnDevice_.Read()};
      RunCycle(cycle, 0, FirstSmallLevel());
    };
  }

private:
  int FirstSmallLevel() const {
    constexpr Index kMaxNodesOfATeam = 1200;
    const auto isSmall = [](const GridLevel& grid) { return CountOf(grid.range.count) <= kMaxNodesOfATeam; };
    return static_cast<int>(std::find_if(grids_.begin(), grids_.end() - 1, isSmall) - grids_.begin());
  }

  std::vector<GridLevel> grids_;
  std::vector<CycleLevel<Stencil>> levels_;
  Buffer<CycleLevel<Stencil>> levelsOnDevice_;
  std::size_t workSize_ = 0;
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
