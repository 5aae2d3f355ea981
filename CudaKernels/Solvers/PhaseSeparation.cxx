// Cahn and Hilliard's equation in a periodic box, by Euler's explicit steps. Its Laplacians are split into
// the part within a slice, which is a row in 2D and a layer in 3D, and the part across the slices. A thread
// then walks through several slices and works each out once, so a step needs no array for the potential.
#include "Math/Hash.h"
#include "Solvers/GridFields.h"
#include "Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kLongestWalk = 8;

/// Lengths are in cells.
template <int Dimension>
struct PhaseStencil {
  /// Neighbouring rows share most of their loads and potentials.
  static constexpr int kRowsPerWalk = Dimension - 1;
  /// More results than this would take too many registers.
  static constexpr int kSlicesPerWalk = kLongestWalk / kRowsPerWalk;
  static constexpr double kNeighboursInSlice = 2 * (Dimension - 1);

  double quench;
  double saturation;
  double stiffness;
  std::ptrdiff_t row;

  template <class ValueAt>
  GYRE_FN double SumAroundInSlice(const double* psi, const ValueAt& valueAt) const {
    const double inRow = valueAt(psi - 1) + valueAt(psi + 1);
    return Dimension == 2 ? inRow : inRow + (valueAt(psi - row) + valueAt(psi + row));
  }

  /// The chemical potential, with `share` times the Laplacian's part within the slice.
  GYRE_FN double Potential(const double* psi, double share) const {
    return psi[0] * (saturation * psi[0] * psi[0] + (share * kNeighboursInSlice * stiffness - quench)) -
           share * stiffness * SumAroundInSlice(psi, [](const double* at) { return *at; });
  }

  GYRE_FN void Walk(const double* psi, double* next, std::ptrdiff_t slice, double scale) const {
    // What the second difference across the slices is taken of. Twice the share covers both mixed terms.
    const auto across = [&](const double* at) {
      return Potential(at, 2) - stiffness * (at[-slice] + at[slice] - 2 * at[0]);
    };
    const auto within = [&](const double* at) { return Potential(at, 1); };
    // A store among the loads would keep the compiler from sharing them.
    Tuple<Vec<kRowsPerWalk>, kSlicesPerWalk> results;
    GYRE_UNROLL
    for (int k = 0; k < kSlicesPerWalk; ++k) {
      GYRE_UNROLL
      for (int j = 0; j < kRowsPerWalk; ++j) {
        const double* at = psi + j * row + k * slice;
        results[k][j] = at[0] + scale * ((SumAroundInSlice(at, within) - kNeighboursInSlice * within(at)) +
                                         (across(at - slice) + across(at + slice) - 2 * across(at)));
      }
    }
    GYRE_UNROLL
    for (int k = 0; k < kSlicesPerWalk; ++k) {
      GYRE_UNROLL
      for (int j = 0; j < kRowsPerWalk; ++j) {
        next[j * row + k * slice] = results[k][j];
      }
    }
  }
};

/// The last walks run on into the ghosts and the spare slices.
template <int Dimension>
void StepPhases(const UniformGrid& grid, const PhaseProblem& problem, double duration, const double* psi,
                double* next) {
  const double perArea = 1 / (problem.cellSize * problem.cellSize);
  const PhaseStencil<Dimension> stencil{problem.quench, problem.saturation, problem.stiffness * perArea,
                                        grid.row};
  const double scale = duration * problem.mobility * perArea;
  constexpr Index kSlices = PhaseStencil<Dimension>::kSlicesPerWalk;
  constexpr Index kRows = Dimension == 2 ? kSlices : PhaseStencil<Dimension>::kRowsPerWalk;
  const Index3 walks{grid.size[0], static_cast<Index>(DivideRoundingUp(grid.size[1], kRows)),
                     static_cast<Index>(DivideRoundingUp(grid.size[2], kSlices))};
  ForEachPlace(
      "Cahn-Hilliard", walks, GYRE_LAMBDA(const Index3& walk) {
        const Index first = grid.At({walk[0], walk[1] * kRows, walk[2] * kSlices});
        stencil.Walk(psi + first, next + first, grid.Stride(Dimension - 1), scale);
      });
}

void StartPhases(const UniformGrid& grid, const PhaseProblem& problem, double* psi) {
  const Vec3 waves = Vec3{1.0 * problem.mode[0], 1.0 * problem.mode[1], 1.0 * problem.mode[2]} *
                     (2 * kPi / problem.resolution);
  const std::uint64_t seed = Scramble(problem.seed);
  ForEachPlace(
      "start phases", grid.size, GYRE_LAMBDA(const Index3& at) {
        const double ripple = problem.start == PhaseProblem::Start::Noise
                                  ? 2 * UniformFrom(seed + Flatten(at, grid.size)) - 1
                                  : std::cos(Dot(waves, {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]}));
        psi[grid.At(at)] = problem.mean + problem.amplitude * ripple;
      });
}

std::vector<Measure> MeasurePhases(const UniformGrid& grid, const PhaseProblem& problem, const double* psi) {
  const double stiffness = problem.stiffness / (problem.cellSize * problem.cellSize);
  const auto densities = GYRE_LAMBDA(const Index3& at) {
    const double* own = psi + grid.At(at);
    const double squared = own[0] * own[0];
    const Vec3 rises{own[1] - own[0], own[grid.row] - own[0], own[grid.layer] - own[0]};
    return Vec<2>{own[0], squared * (problem.saturation * squared / 4 - problem.quench / 2) +
                              stiffness * SquaredNorm(rises) / 2};
  };
  const Vec<2> totals = ReducePlaces<Vec<2>>("measure the phases", grid.size, densities) * grid.CellVolume();
  return {{"Mass", totals[0]}, {"FreeEnergy", totals[1]}};
}

class PhaseSolver : public Copyable<PhaseSolver> {
public:
  explicit PhaseSolver(const PhaseProblem& problem)
      : problem_(problem), grid_(problem.Shape(), 0, 2), now_(grid_, 1, kLongestWalk), next_(now_) {
    StartPhases(grid_, problem, now_.View()[0]);
    WrapGhosts<1>(grid_, now_.View());
  }

  /// A step is one of gradient descent, and cannot raise the free energy while it is below 2 over the
  /// energy's greatest curvature.
  double StableStep() const override {
    // In a small drop psi overshoots the wells, by up to 2 / sqrt(3).
    constexpr double kOvershoot = 1.25;
    const double most = kOvershoot * std::max(std::sqrt(problem_.quench / problem_.saturation),
                                              std::fabs(problem_.mean) + problem_.amplitude);
    const double wells = 3 * problem_.saturation * most * most - problem_.quench;
    const double laplacian = 4 * grid_.dimension / (problem_.cellSize * problem_.cellSize);
    return 0.95 * 2 / (problem_.mobility * laplacian * (problem_.stiffness * laplacian + wells));
  }

  void Step(double duration) override {
    (grid_.dimension == 2 ? StepPhases<2> : StepPhases<3>)(grid_, problem_, duration, now_.View()[0],
                                                           next_.View()[0]);
    std::swap(now_, next_);
    WrapGhosts<1>(grid_, now_.View());
  }

  std::vector<Measure> Measures() override { return MeasurePhases(grid_, problem_, now_.View()[0]); }

  Snapshot Deliver(ScalarType type) override {
    return {{DeliverField("Phase", grid_, type, now_.View()[0])}};
  }

private:
  PhaseProblem problem_;
  UniformGrid grid_;
  GridFields now_;
  GridFields next_;
};

} // namespace

std::unique_ptr<Simulation> StartSolver(const PhaseProblem& problem) {
  return std::make_unique<PhaseSolver>(problem);
}

} // namespace gyre::GYRE_BACKEND
