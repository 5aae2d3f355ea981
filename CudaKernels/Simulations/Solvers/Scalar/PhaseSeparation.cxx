// The Cahn-Hilliard equation (Cahn and Hilliard 1958) in a periodic box, by central differences and forward
// Euler steps. The two Laplacians are multiplied out, so a step needs no array for the chemical potential.
#include "Core/Math/Hash.h"
#include "Simulations/Solvers/GridFields.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr Index kMaxPatch = 8;

/// A thread takes a patch of rows and layers, whose nodes share most of their loads and partial sums.
template <int Dimension>
struct PhaseStencil {
  static constexpr int kRows = Dimension == 2 ? kMaxPatch : 4;
  static constexpr int kLayers = Dimension == 2 ? 1 : 4;
  static constexpr int kNeighbours = 2 * Dimension;

  /// The step's factors of psi^3 and psi at the nearest neighbours, and of psi two nodes away. The diagonal
  /// neighbours have twice the last.
  double cubic;
  double linear;
  double outerWeight;
  std::ptrdiff_t row;
  std::ptrdiff_t layer;

  GYRE_FN double Next(const double* psi) const {
    const auto local = [&](const double* at) { return at[0] * (cubic * (at[0] * at[0]) + linear); };
    const auto pair = [](const double* at, std::ptrdiff_t stride) { return at[-stride] + at[stride]; };
    const auto ofRow = [&](const double* at) { return local(at) + 2 * outerWeight * pair(at, 1); };
    const auto ofLayer = [&](const double* at) {
      return local(at) + 2 * outerWeight * (pair(at, 1) + pair(at, row));
    };
    double sum =
        ofRow(psi - row) + ofRow(psi + row) + local(psi - 1) + local(psi + 1) - kNeighbours * local(psi);
    double distant = pair(psi, 2) + pair(psi, 2 * row) - kNeighbours * (kNeighbours - 1) * psi[0];
    if constexpr (Dimension == 3) {
      sum += ofLayer(psi - layer) + ofLayer(psi + layer);
      distant += pair(psi, 2 * layer);
    }
    return psi[0] + (sum + outerWeight * distant);
  }

  GYRE_FN void StepPatch(const double* psi, double* next) const {
    // A store among the loads would keep the compiler from sharing them.
    Tuple<Vec<kRows>, kLayers> results;
    GYRE_UNROLL
    for (int k = 0; k < kLayers; ++k) {
      GYRE_UNROLL
      for (int j = 0; j < kRows; ++j) {
        results[k][j] = Next(psi + j * row + k * layer);
      }
    }
    GYRE_UNROLL
    for (int k = 0; k < kLayers; ++k) {
      GYRE_UNROLL
      for (int j = 0; j < kRows; ++j) {
        next[j * row + k * layer] = results[k][j];
      }
    }
  }
};

/// The last patches run on into the ghosts and the spare rows or layers.
template <int Dimension>
void StepPhases(const UniformGrid& grid, const PhaseProblem& problem, double duration, const double* psi,
                double* next) {
  using Stencil = PhaseStencil<Dimension>;
  const double perArea = 1 / (problem.cellSize * problem.cellSize);
  const double scale = duration * problem.mobility * perArea;
  const double stiffness = problem.stiffness * perArea;
  const Stencil stencil{scale * problem.saturation,
                        scale * (2 * Stencil::kNeighbours * stiffness - problem.quench), -scale * stiffness,
                        grid.row, grid.layer};
  const Index3 patches{grid.size[0], static_cast<Index>(DivideRoundingUp(grid.size[1], Stencil::kRows)),
                       static_cast<Index>(DivideRoundingUp(grid.size[2], Stencil::kLayers))};
  ForEachGridNode(
      "Cahn-Hilliard", patches, GYRE_LAMBDA(const Index3& patch) {
        const Index first = grid.At({patch[0], patch[1] * Stencil::kRows, patch[2] * Stencil::kLayers});
        stencil.StepPatch(psi + first, next + first);
      });
}

void StartPhases(const UniformGrid& grid, const PhaseProblem& problem, double* psi) {
  const Vec3 waves = Vec3{1.0 * problem.mode[0], 1.0 * problem.mode[1], 1.0 * problem.mode[2]} *
                     (2 * kPi / problem.resolution);
  const std::uint64_t seed = Scramble(problem.seed);
  ForEachGridNode(
      "start phases", grid.size, GYRE_LAMBDA(const Index3& at) {
        const double perturbation = problem.start == PhaseProblem::Start::Noise
                                        ? 2 * UniformFrom(seed + Flatten(at, grid.size)) - 1
                                        : std::cos(Dot(waves, {1.0 * at[0], 1.0 * at[1], 1.0 * at[2]}));
        psi[grid.At(at)] = problem.mean + problem.amplitude * perturbation;
      });
}

std::vector<Measure> MeasurePhases(const UniformGrid& grid, const PhaseProblem& problem, const double* psi) {
  const double stiffness = problem.stiffness / (problem.cellSize * problem.cellSize);
  const auto densities = GYRE_LAMBDA(const Index3& at) {
    const double* own = psi + grid.At(at);
    const double squared = own[0] * own[0];
    const Vec3 differences{own[1] - own[0], own[grid.row] - own[0], own[grid.layer] - own[0]};
    return Vec<2>{own[0], squared * (problem.saturation * squared / 4 - problem.quench / 2) +
                              stiffness * SquaredNorm(differences) / 2};
  };
  const Vec<2> totals =
      ReduceGridNodes<Vec<2>>("measure the phases", grid.size, densities) * grid.CellVolume();
  return {{"Mass", totals[0]}, {"FreeEnergy", totals[1]}};
}

class PhaseSolver : public Copyable<PhaseSolver> {
public:
  explicit PhaseSolver(const PhaseProblem& problem)
      : problem_(problem), grid_(problem.Shape(), 0, 2), now_(grid_, 1, kMaxPatch), next_(now_) {
    StartPhases(grid_, problem, now_.View()[0]);
    WrapGhosts<1>(grid_, now_.View());
  }

  /// A step is one of gradient descent, and cannot raise the free energy while it is below 2 over the
  /// energy's greatest curvature.
  double StableStep() const override {
    // In a small drop psi overshoots the wells, by up to 2 / sqrt(3).
    constexpr double kOvershoot = 1.25;
    const double maxPhase = kOvershoot * std::max(std::sqrt(problem_.quench / problem_.saturation),
                                                  std::fabs(problem_.mean) + problem_.amplitude);
    const double wells = 3 * problem_.saturation * maxPhase * maxPhase - problem_.quench;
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

  ImageContents Deliver(ScalarType type) override {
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
