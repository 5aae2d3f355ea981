// A small MPI solver that hands its live arrays to Gyre.
//
//     mpirun -n 4 --bind-to none decaying_vortex pipeline.py
//
// A straight vortex with a Gaussian stream function decays by viscosity alone, so each component of the
// velocity obeys the heat equation. Its axis is x, and the ranks take slabs along z.
#include "Adaptor.h"

#include <mpi.h>

#include <cmath>
#include <iostream>
#include <vector>

namespace {

constexpr int kCells = 48;
constexpr int kSide = kCells + 1;
constexpr int kRow = 3 * kSide;
constexpr int kPlane = kRow * kSide;
constexpr double kSpacing = 2.0 / kCells;
constexpr double kViscosity = 0.01;
constexpr double kSquaredRadius = 0.1;
constexpr double kAxialSpeed = 0.3;
constexpr double kTimeStep = 0.025;
constexpr int kSteps = 60;
constexpr int kStepsBetweenAnalyses = 20;

/// Neighbours share a plane, and each keeps one more beyond it.
class Slab {
public:
  Slab(int rank, int ranks)
      : first_(kCells * rank / ranks), planes_(kCells * (rank + 1) / ranks - first_ + 1),
        below_(rank > 0 ? rank - 1 : MPI_PROC_NULL), above_(rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL),
        velocity_(std::size_t{kPlane} * (planes_ + 2)) {
    for (std::size_t point = 0; point < velocity_.size() / 3; ++point) {
      const int j = static_cast<int>(point) / kSide % kSide;
      const int k = static_cast<int>(point) / kSide / kSide + first_ - 1;
      const double y = j * kSpacing - 1;
      const double z = k * kSpacing - 1;
      const double spin = std::exp(-(y * y + z * z) / kSquaredRadius);
      velocity_[3 * point] = kAxialSpeed;
      velocity_[3 * point + 1] = -z * spin;
      velocity_[3 * point + 2] = y * spin;
    }
  }

  /// The flow does not vary along x, and the outer walls keep their values.
  void Advance() {
    const std::vector<double> old = velocity_;
    const double rate = kViscosity * kTimeStep / (kSpacing * kSpacing);
    for (int k = first_ == 0 ? 2 : 1; k <= planes_ && first_ + k <= kCells; ++k) {
      for (int i = k * kPlane + kRow; i < (k + 1) * kPlane - kRow; ++i) {
        velocity_[i] +=
            rate * (old[i - kRow] + old[i + kRow] + old[i - kPlane] + old[i + kPlane] - 4 * old[i]);
      }
    }
    Shift(planes_ - 1, above_, 0, below_);
    Shift(2, below_, planes_ + 1, above_);
  }

  LiveGrid Grid() { return {{kSide, kSide, planes_}, {-1, -1, first_ * kSpacing - 1}, kSpacing, Plane(1)}; }

private:
  double* Plane(int k) { return velocity_.data() + std::size_t{kPlane} * k; }

  void Shift(int sent, int to, int received, int from) {
    MPI_Sendrecv(Plane(sent), kPlane, MPI_DOUBLE, to, 0, Plane(received), kPlane, MPI_DOUBLE, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  int first_;
  int planes_;
  int below_;
  int above_;
  std::vector<double> velocity_;
};

void Simulate(const char* script) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (script == nullptr || ranks > kCells) {
    throw std::runtime_error("name one pipeline script, and use at most " + std::to_string(kCells) +
                             " ranks");
  }
  Slab slab(rank, ranks);
  Adaptor adaptor(script);
  for (int step = 0; step <= kSteps; ++step) {
    if (step % kStepsBetweenAnalyses == 0) {
      adaptor.Analyse(slab.Grid(), step, step * kTimeStep);
    }
    slab.Advance();
  }
}

} // namespace

int main(int count, char** arguments) {
  MPI_Init(&count, &arguments);
  try {
    Simulate(count == 2 ? arguments[1] : nullptr);
  } catch (const std::exception& cause) {
    std::cerr << "decaying_vortex: " << cause.what() << "\n";
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
}
