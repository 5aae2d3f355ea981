// The Vlasov-Poisson system by Strang splitting (Cheng and Knorr 1976), with CIP interpolation (Nakamura and
// Yabe 1999). A step shifts the lines of phase space along x, along v, and along x again. A node carries f,
// its derivatives along x and v times the spacings, and also the mixed derivative. Both axes are periodic.
#include "Simulations/Solvers/Cip.h"
#include "Simulations/Solvers/GridFields.h"
#include "Simulations/Solvers/Solvers.h"

namespace gyre::GYRE_BACKEND {
namespace {

constexpr int kSpaceAxis = 0;
constexpr int kSpeedAxis = 1;
constexpr int kMixedSlope = 3;

/// The unperturbed distribution, and its derivative.
GYRE_FN Vec<2> BeamsAt(double speed, double beamSpeed) {
  const auto beam = [](double v) { return Vec<2>{1, -v} * std::exp(-v * v / 2); };
  return (beam(speed - beamSpeed) + beam(speed + beamSpeed)) / (2 * std::sqrt(2 * kPi));
}

void StartBeams(const UniformGrid& grid, const VlasovProblem& problem, FieldsView fields) {
  ForEachGridNode(
      "start beams", grid.size, GYRE_LAMBDA(const Index3& at) {
        const Vec3 x = grid.Position(at);
        const Vec<2> beams = BeamsAt(x[1], problem.beamSpeed);
        const double phase = problem.waveNumber * x[0];
        const double perturbation = 1 + problem.amplitude * std::cos(phase);
        const double difference = -problem.amplitude * problem.waveNumber * grid.spacing[0] * std::sin(phase);
        const double slope = beams[1] * grid.spacing[1];
        fields.Set(grid.At(at), Vec<4>{perturbation * beams[0], difference * beams[0], perturbation * slope,
                                       difference * slope});
      });
}

/// The mean of a field over each line that runs along an axis.
Buffer<double> AverageLines(const UniformGrid& grid, int axis, const double* field) {
  constexpr Index kLanes = 32;
  const Index lines = grid.size[1 - axis];
  const Index length = grid.size[axis];
  const Index along = grid.Stride(axis);
  const Index across = grid.Stride(1 - axis);
  // Neighbouring threads read neighbouring nodes.
  const Index3 size = axis == 0 ? Index3{kLanes, lines, 1} : Index3{lines, kLanes, 1};
  Buffer<double> partBuffer(CountOf(size));
  const Span<double> parts = partBuffer.Write();
  ForEachGridNode(
      "sum lines", size, GYRE_LAMBDA(const Index3& at) {
        const Index lane = axis == 0 ? at[0] : at[1];
        const Index line = axis == 0 ? at[1] : at[0];
        double sum = 0;
        for (Index i = lane; i < length; i += kLanes) {
          sum += field[line * across + i * along];
        }
        parts[lane * lines + line] = sum;
      });
  return Tabulate<double>(
      "average lines", lines, GYRE_LAMBDA(Index line) {
        double sum = 0;
        for (Index lane = 0; lane < kLanes; ++lane) {
          sum += parts[lane * lines + line];
        }
        return sum / length;
      });
}

/// E and its derivative times the spacing, from dE/dx = mean n - n. It convolves with the periodic Green's
/// function, a sawtooth, by the trapezoidal rule with the Euler-Maclaurin correction, which is of fourth
/// order.
Buffer<Vec<2>> SolveField(const UniformGrid& grid, const double* distribution) {
  const Buffer<double> meanBuffer = AverageLines(grid, kSpeedAxis, distribution);
  const Span<const double> means = meanBuffer.Read();
  const Index count = grid.size[0];
  const double scale = grid.CellVolume() * grid.size[1];
  const double share = 1.0 / count;
  Buffer<Vec<2>> result(count);
  const Span<Vec<2>> field = result.Write();
  ForEachLong(
      "solve the field", count, 1 + count / 8, GYRE_LAMBDA(Index i) {
        double sum = 0;
        double total = 0;
        for (Index j = 0; j < count; ++j) {
          const double excess = means[j] - means[i];
          sum += (0.5 - share * (i - j + (j > i ? count : 0))) * excess;
          total += excess;
        }
        const double difference = (means[(i + 1) % count] - means[(i + count - 1) % count]) / 2;
        field[i] = Vec<2>{difference / 12 - sum, share * total} * scale;
      });
  return result;
}

/// The offset from a line's nodes to their departure points, in cells.
struct LineShift {
  std::int64_t whole;
  double fraction;
  /// The shift's change from one line to the next.
  double shear;
  double meanSlope;
};

/// shiftOf(line) gives the shift and its shear.
template <int Axis, class ShiftOf>
void ShiftLines(const UniformGrid& grid, const ShiftOf& shiftOf, FieldsView from, FieldsView to) {
  constexpr int kAlong = 1 + Axis;
  constexpr int kAcross = 2 - Axis;
  const Index length = grid.size[Axis];
  // A periodic line's slopes sum to zero. Enforcing that is what conserves the mass.
  const Buffer<double> slopeBuffer = AverageLines(grid, Axis, from[kAlong]);
  const Span<const double> meanSlopes = slopeBuffer.Read();
  const Buffer<LineShift> shiftBuffer = Tabulate<LineShift>(
      "plan shifts", meanSlopes.Count(), GYRE_LAMBDA(Index line) {
        const Vec<2> shift = shiftOf(line);
        const double whole = std::floor(shift[0]);
        return LineShift{(static_cast<std::int64_t>(whole) % length + length) % length, shift[0] - whole,
                         shift[1], meanSlopes[line]};
      });
  const Span<const LineShift> shifts = shiftBuffer.Read();
  ForEachGridNode(
      "shift lines", grid.size, GYRE_LAMBDA(const Index3& at) {
        const LineShift shift = shifts[at[1 - Axis]];
        Index3 place = at;
        place[Axis] += static_cast<Index>(shift.whole);
        place[Axis] -= place[Axis] >= length ? length : 0;
        const Vec<4> low = from.Get<4>(grid.At(place));
        place[Axis] = place[Axis] + 1 == length ? 0 : place[Axis] + 1;
        const Vec<4> high = from.Get<4>(grid.At(place));
        const CipProfile value(low[0], low[kAlong] - shift.meanSlope, high[0],
                               high[kAlong] - shift.meanSlope);
        const CipProfile across(low[kAcross], low[kMixedSlope], high[kAcross], high[kMixedSlope]);
        const double x = shift.fraction;
        Vec<4> next;
        next[0] = value.ValueAt(x);
        next[kAlong] = value.SlopeAt(x);
        next[kAcross] = across.ValueAt(x) + shift.shear * next[kAlong];
        next[kMixedSlope] = across.SlopeAt(x) + shift.shear * value.SecondDerivativeAt(x);
        to.Set(grid.At(at), next);
      });
}

void StreamElectrons(const UniformGrid& grid, double duration, FieldsView from, FieldsView to) {
  const auto shiftOf = GYRE_LAMBDA(Index line) {
    return Vec<2>{grid.Position({0, line, 0})[1], grid.spacing[1]} * (-duration / grid.spacing[0]);
  };
  ShiftLines<kSpaceAxis>(grid, shiftOf, from, to);
}

void AccelerateElectrons(const UniformGrid& grid, double duration, FieldsView from, FieldsView to) {
  const Buffer<Vec<2>> fieldBuffer = SolveField(grid, from[0]);
  const Span<const Vec<2>> field = fieldBuffer.Read();
  const auto shiftOf = GYRE_LAMBDA(Index line) {
    return field[line] * (duration / grid.spacing[1]);
  };
  ShiftLines<kSpeedAxis>(grid, shiftOf, from, to);
}

std::vector<Measure> MeasurePlasma(const UniformGrid& grid, const double* distribution) {
  const Buffer<Vec<2>> fieldBuffer = SolveField(grid, distribution);
  const Span<const Vec<2>> field = fieldBuffer.Read();
  const auto moments = GYRE_LAMBDA(const Index3& at) {
    const double f = distribution[grid.At(at)];
    const double speed = grid.Position(at)[1];
    return Vec3{f, f * speed * speed / 2, field[at[0]][0] * field[at[0]][0] / 2};
  };
  const Vec3 sums = ReduceGridNodes<Vec3>("measure the plasma", grid.size, moments);
  return {{"Mass", sums[0] * grid.CellVolume()},
          {"KineticEnergy", sums[1] * grid.CellVolume()},
          {"FieldEnergy", sums[2] * grid.spacing[0] / grid.size[1]}};
}

ImageContents DeliverPlasma(const UniformGrid& grid, double beamSpeed, const double* distribution,
                            ScalarType type) {
  const Buffer<Vec<2>> fieldBuffer = SolveField(grid, distribution);
  const Span<const Vec<2>> field = fieldBuffer.Read();
  const auto perturbationAt = GYRE_LAMBDA(const Index3& at) {
    return distribution[grid.At(at)] - BeamsAt(grid.Position(at)[1], beamSpeed)[0];
  };
  const auto fieldAt = GYRE_LAMBDA(const Index3& at) {
    return field[at[0]][0];
  };
  return {{DeliverField("Distribution", grid, type, distribution),
           DeliverScalars("Perturbation", grid.size, type, perturbationAt),
           DeliverScalars("Electric Field", grid.size, type, fieldAt)}};
}

class VlasovSolver : public Copyable<VlasovSolver> {
public:
  explicit VlasovSolver(const VlasovProblem& problem)
      : problem_(problem), grid_(problem.Shape(), 0, 0), now_(grid_, 4), next_(now_) {
    StartBeams(grid_, problem, now_.View());
  }

  /// A line may shift by any number of cells. The step must resolve the plasma's oscillation, and the beams'
  /// passage through the wave.
  double StableStep() const override {
    return 0.05 / std::max(1.0, problem_.waveNumber * (1 + problem_.beamSpeed));
  }

  void Step(double duration) override {
    StreamElectrons(grid_, duration / 2, now_.View(), next_.View());
    AccelerateElectrons(grid_, duration, next_.View(), now_.View());
    StreamElectrons(grid_, duration / 2, now_.View(), next_.View());
    std::swap(now_, next_);
  }

  std::vector<Measure> Measures() override { return MeasurePlasma(grid_, now_.View()[0]); }

  ImageContents Deliver(ScalarType type) override {
    return DeliverPlasma(grid_, problem_.beamSpeed, now_.View()[0], type);
  }

private:
  VlasovProblem problem_;
  UniformGrid grid_;
  GridFields now_;
  GridFields next_;
};

} // namespace

std::unique_ptr<Simulation> StartSolver(const VlasovProblem& problem) {
  return std::make_unique<VlasovSolver>(problem);
}

} // namespace gyre::GYRE_BACKEND
