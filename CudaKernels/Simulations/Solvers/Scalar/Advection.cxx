// Semi-Lagrangian advection in the vortex of Doswell (1984), by CIP or by Lagrange cubics. Each node takes
// the value at its departure point. Every circle of the vortex turns rigidly, so that point is known exactly,
// and the schemes' errors are those of their interpolation.
#include "Simulations/Solvers/Cip.h"
#include "Simulations/Solvers/GridFields.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The angular speed W, and W'/r.
GYRE_FN Vec<2> AngularSpeedAt(const Vec3& x) {
  constexpr double kPeak = 0.385;
  const double r = Norm(x);
  if (r < 1e-6) {
    return {1 / kPeak, -8 / (3 * kPeak)};
  }
  const double tanh = std::tanh(r);
  const double sechSquared = 1 - tanh * tanh;
  const double angularSpeed = tanh * sechSquared / (kPeak * r);
  return {angularSpeed, (sechSquared * (1 - 3 * tanh * tanh) / kPeak - angularSpeed) / (r * r)};
}

/// The departure point of the fluid that has reached x by turning through an angle.
struct Departure {
  Vec3 x;
  double cosine;
  double sine;

  GYRE_FN double X() const { return cosine * x[0] + sine * x[1]; }
  GYRE_FN double Y() const { return cosine * x[1] - sine * x[0]; }

  /// Carries a gradient from the departure point to x. The angle's own gradient is `angleGradient` times x.
  GYRE_FN Vec<2> Advect(double alongX, double alongY, double angleGradient) const {
    const double shear = angleGradient * (alongX * Y() - alongY * X());
    return {cosine * alongX - sine * alongY + shear * x[0], sine * alongX + cosine * alongY + shear * x[1]};
  }
};

constexpr double kMaxAdvectionStep = 0.1;

/// Taylor series for the cosine and sine, which are exact to round-off for the angle of the longest step.
GYRE_FN Departure DepartureInStep(const Vec3& x, double angle) {
  const double s = angle * angle;
  return {x, 1 + s * (-1.0 / 2 + s * (1.0 / 24 + s * (-1.0 / 720 + s * (1.0 / 40320 - s * (1.0 / 3628800))))),
          angle * (1 + s * (-1.0 / 6 + s * (1.0 / 120 + s * (-1.0 / 5040 + s * (1.0 / 362880)))))};
}

/// The direction of the departure point along x and y: -1 or 1. It follows from the position alone, so that a
/// GPU can fetch the neighbours without waiting for the speed. On the axes the path's curvature decides.
GYRE_FN Tuple<Index, 2> UpwindAt(const Vec3& x) {
  constexpr double kTieBreaker = 1e-6;
  return {x[1] > kTieBreaker * x[0] ? 1 : -1, x[0] < -kTieBreaker * x[1] ? 1 : -1};
}

/// The cell that contains a node's departure point.
struct UpwindCell {
  Departure start;
  /// From the node to its upwind neighbours along x and y, in memory.
  Index right;
  Index up;
  /// The departure point's distances from the node, in cells.
  double x;
  double y;
};

GYRE_FN UpwindCell UpwindCellOf(const UniformGrid& grid, const Index3& at, double angle, double perSpacing) {
  const Departure start = DepartureInStep(grid.Position(at), angle);
  const Tuple<Index, 2> upwind = UpwindAt(start.x);
  return {start, upwind[0], upwind[1] * grid.row, std::fabs((start.X() - start.x[0]) * perSpacing),
          std::fabs((start.Y() - start.x[1]) * perSpacing)};
}

/// The exact solution.
struct Doswell {
  UniformGrid grid;
  double width;
  double time;
  /// AngularSpeedAt() each node and ghost.
  FieldsView angularSpeeds;

  /// The value, and its derivatives along x and y times the spacing.
  GYRE_FN Vec3 At(const Index3& at) const {
    const Vec3 x = grid.Position(at);
    const Vec<2> angularSpeed = angularSpeeds.Get<2>(grid.At(at));
    const Departure start{x, std::cos(angularSpeed[0] * time), std::sin(angularSpeed[0] * time)};
    const double value = -std::tanh(start.Y() / width);
    const Vec<2> slopes =
        start.Advect(0, (value * value - 1) / width * grid.spacing[0], angularSpeed[1] * time);
    return {value, slopes[0], slopes[1]};
  }

  GYRE_FN void Write(const Index3& at, FieldsView fields, bool withSlopes) const {
    const Vec3 exact = At(at);
    fields[0][grid.At(at)] = exact[0];
    if (withSlopes) {
      fields.Set(grid.At(at), exact);
    }
  }
};

void StartFrontogenesis(const Doswell& exact, FieldsView fields, bool withSlopes) {
  const auto storeAngularSpeed = GYRE_LAMBDA(const Index3& at) {
    exact.angularSpeeds.Set(exact.grid.At(at), AngularSpeedAt(exact.grid.Position(at)));
  };
  ForEachGridNode("store angular speeds", exact.grid.size, storeAngularSpeed);
  ForEachGhost("store angular speeds", exact.grid, storeAngularSpeed);
  ForEachGridNode(
      "start advection", exact.grid.size,
      GYRE_LAMBDA(const Index3& at) { exact.Write(at, fields, withSlopes); });
}

/// The sides take the exact solution, since a little of the vortex crosses them.
void FillExactGhosts(const Doswell& exact, FieldsView fields, bool withSlopes) {
  ForEachGhost(
      "fill exact ghosts", exact.grid,
      GYRE_LAMBDA(const Index3& at) { exact.Write(at, fields, withSlopes); });
}

/// The Lagrange weights at x of the nodes at -1, 0, 1 and 2.
GYRE_FN Vec<4> CubicWeights(double x) {
  const double inner = x * (x - 1) * (1.0 / 6);
  const double outer = (x + 1) * (x - 2) * 0.5;
  return {inner * (2 - x), outer * (x - 1), -outer * x, inner * (x + 1)};
}

void StepSemiLagrangian(const UniformGrid& grid, const double* angularSpeeds, double duration,
                        const double* from, double* to) {
  const double perSpacing = 1 / grid.spacing[0];
  ForEachGridNode(
      "cubic semi-Lagrangian", grid.size, GYRE_LAMBDA(const Index3& at) {
        const Index node = grid.At(at);
        // The stencil is mirrored so that two of its other nodes lie upwind.
        const UpwindCell cell = UpwindCellOf(grid, at, angularSpeeds[node] * duration, perSpacing);
        const Index right = cell.right;
        const Index up = cell.up;
        const Vec<4> inRow = CubicWeights(cell.x);
        const Vec<4> ofRows = CubicWeights(cell.y);
        double sum = 0;
        GYRE_UNROLL
        for (int j = 0; j < 4; ++j) {
          const double* f = from + (node + (j - 1) * up);
          sum += ofRows[j] * (inRow[0] * f[-right] + inRow[1] * f[0] + inRow[2] * f[right] +
                              inRow[3] * (f + right)[right]);
        }
        to[node] = sum;
      });
}

/// CIP in 2D (Yabe, Ishikawa, Wang, Aoki, Kadota and Ikeda 1991): a full cubic in x and y on the upwind cell,
/// from the values at its four corners and the slopes at the three nearest.
void StepCip(const UniformGrid& grid, FieldsView angularSpeeds, double duration, FieldsView from,
             FieldsView to) {
  const double perSpacing = 1 / grid.spacing[0];
  ForEachGridNode(
      "CIP", grid.size, GYRE_LAMBDA(const Index3& at) {
        const Index node = grid.At(at);
        const auto [start, right, up, x, y] =
            UpwindCellOf(grid, at, angularSpeeds[0][node] * duration, perSpacing);
        const double signX = right < 0 ? -1 : 1;
        const double signY = up < 0 ? -1 : 1;
        const Vec3 own = from.Get<3>(node);
        const Vec3 beside = from.Get<3>(node + right);
        const Vec3 above = from.Get<3>(node + up);
        const CipProfile alongX(own[0], signX * own[1], beside[0], signX * beside[1]);
        const CipProfile alongY(own[0], signY * own[2], above[0], signY * above[2]);
        const double crossDifference = from[0][node + right + up] - beside[0] - above[0] + own[0];
        const double xxy = crossDifference - signX * (above[1] - own[1]);
        const double xyy = crossDifference - signY * (beside[2] - own[2]);
        const double mixed = crossDifference + xxy * (x - 1) + xyy * (y - 1);
        const Vec<2> slopes = start.Advect(signX * (alongX.SlopeAt(x) + y * (mixed + x * xxy)),
                                           signY * (alongY.SlopeAt(y) + x * (mixed + y * xyy)),
                                           angularSpeeds[1][node] * duration);
        to.Set(node,
               Vec3{alongX.ValueAt(x) + alongY.ValueAt(y) - own[0] + x * y * mixed, slopes[0], slopes[1]});
      });
}

Buffer<double> FindErrors(const Doswell& exact, const double* values) {
  Buffer<double> result(CountOf(exact.grid.size));
  const Span<double> errors = result.Write();
  ForEachGridNode(
      "find errors", exact.grid.size, GYRE_LAMBDA(const Index3& at) {
        errors[Flatten(at, exact.grid.size)] = values[exact.grid.At(at)] - exact.At(at)[0];
      });
  return result;
}

double RootMeanSquareOf(Span<const double> errors) {
  const auto squaredError = GYRE_LAMBDA(Index i) {
    return errors[i] * errors[i];
  };
  return std::sqrt(Reduce("measure the error", errors.Count(), 0.0, squaredError, Plus()) / errors.Count());
}

ImageContents DeliverAdvection(const UniformGrid& grid, const double* values, Span<const double> errors,
                               const double* angularSpeeds, ScalarType type) {
  const auto errorAt = GYRE_LAMBDA(const Index3& at) {
    return errors[Flatten(at, grid.size)];
  };
  const auto velocityAt = GYRE_LAMBDA(const Index3& at) {
    return Cross({0, 0, angularSpeeds[grid.At(at)]}, grid.Position(at));
  };
  return {{DeliverField("Temperature", grid, type, values), DeliverScalars("Error", grid.size, type, errorAt),
           DeliverArray<3>("Velocity", Location::Points, grid.size, type, velocityAt)}};
}

class AdvectionSolver : public Copyable<AdvectionSolver> {
public:
  explicit AdvectionSolver(const AdvectionProblem& problem)
      : exact_{UniformGrid(problem.Shape(), 0, 2), problem.frontWidth, 0, {}},
        isCip_(problem.scheme == AdvectionProblem::Scheme::Cip), now_(exact_.grid, isCip_ ? 3 : 1),
        next_(now_), angularSpeeds_(std::make_shared<GridFields>(exact_.grid, 2)) {
    exact_.angularSpeeds = angularSpeeds_->View();
    StartFrontogenesis(exact_, now_.View(), isCip_);
  }

  /// The speed is at most 1, so the Courant numbers of the two axes add up to less than 1.
  double StableStep() const override { return std::min(0.6 * exact_.grid.spacing[0], kMaxAdvectionStep); }

  void Step(double duration) override {
    errors_.reset();
    FillExactGhosts(exact_, now_.View(), isCip_);
    if (isCip_) {
      StepCip(exact_.grid, angularSpeeds_->View(), duration, now_.View(), next_.View());
    } else {
      StepSemiLagrangian(exact_.grid, angularSpeeds_->View()[0], duration, now_.View()[0], next_.View()[0]);
    }
    std::swap(now_, next_);
    exact_.time += duration;
  }

  std::vector<Measure> Measures() override { return {{"Error", RootMeanSquareOf(Errors())}}; }

  ImageContents Deliver(ScalarType type) override {
    return DeliverAdvection(exact_.grid, now_.View()[0], Errors(), angularSpeeds_->View()[0], type);
  }

private:
  /// The measures and the output both need the exact solution, which costs more than a step.
  Span<const double> Errors() {
    if (!errors_) {
      errors_ = std::make_shared<Buffer<double>>(FindErrors(exact_, now_.View()[0]));
    }
    return errors_->Read();
  }

  Doswell exact_;
  bool isCip_;
  GridFields now_;
  GridFields next_;
  std::shared_ptr<GridFields> angularSpeeds_;
  std::shared_ptr<Buffer<double>> errors_;
};

} // namespace

std::unique_ptr<Simulation> StartSolver(const AdvectionProblem& problem) {
  return std::make_unique<AdvectionSolver>(problem);
}

} // namespace gyre::GYRE_BACKEND
