#include "Linear/Iteration.h"

#include "Math/Vec.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The residuals so far, and whether to go on.
class History {
public:
  History(const LinearSystem& system, double squaredLoad)
      : system_(system), squaredLoad_(squaredLoad), residuals_{squaredLoad > 0 ? 1.0 : 0.0} {}

  void Add(double squaredResidual) {
    residuals_.push_back(std::sqrt(squaredResidual / squaredLoad_));
    const double byResidual = std::log(Last()) / std::log(Goal());
    const double byCount = static_cast<double>(residuals_.size() - 1) / system_.maximumIterations;
    progress_ = Min(Max(Max(progress_, byCount), byResidual), 1.0);
    Run::Current().BeginStage(progress_);
  }
  void Correct(double squaredResidual) { residuals_.back() = std::sqrt(squaredResidual / squaredLoad_); }

  double Last() const { return residuals_.back(); }
  bool GoesOn() const {
    return Last() > Goal() && std::isfinite(Last()) &&
           residuals_.size() <= static_cast<std::size_t>(system_.maximumIterations);
  }
  std::vector<double> Residuals() const { return residuals_; }

private:
  double Goal() const { return Max(system_.tolerance, std::numeric_limits<double>::epsilon()); }

  const LinearSystem& system_;
  double squaredLoad_;
  std::vector<double> residuals_;
  double progress_ = 0;
};

double InnerProduct(const Halo& layout, Span<const double> a, Span<const double> b) {
  return layout.Sum<double>(
      "inner product", GYRE_LAMBDA(Index i) { return a[i] * b[i]; });
}

/// a . b and a . c.
Vec<2> InnerProducts(const Halo& layout, Span<const double> a, Span<const double> b, Span<const double> c) {
  return layout.Sum<Vec<2>>(
      "inner products", GYRE_LAMBDA(Index i) {
        return Vec<2>{a[i] * b[i], a[i] * c[i]};
      });
}

/// Returns its squared norm.
double ComputeResidual(const LinearSystem& system, Span<double> x, Span<double> residual) {
  system.apply(x, residual);
  const Span<const double> load = system.load;
  return system.layout.Sum<double>(
      "residual", GYRE_LAMBDA(Index i) {
        const double rest = load[i] - residual[i];
        residual[i] = rest;
        return rest * rest;
      });
}

/// Moves x along `direction`, whose image is given, and returns the residual's squared norm.
double Advance(const Halo& layout, double step, Span<const double> direction, Span<const double> image,
               Span<double> x, Span<double> residual) {
  return layout.Sum<double>(
      "advance", GYRE_LAMBDA(Index i) {
        const double rest = residual[i] - step * image[i];
        x[i] += step * direction[i];
        residual[i] = rest;
        return rest * rest;
      });
}

/// The residual that iterate() updates drifts from the true one. So it starts again from the true one, for as
/// long as that gains something.
template <class Iterate>
std::vector<double> WithRestarts(const LinearSystem& system, Span<double> x, const Iterate& iterate) {
  History history(system, InnerProduct(system.layout, system.load, system.load));
  Buffer<double> residual = Copy(system.load);
  for (double before = kInfinity; history.GoesOn() && history.Last() < 0.5 * before;) {
    before = history.Last();
    iterate(history, residual.Write());
    history.Correct(ComputeResidual(system, x, residual.Write()));
  }
  return history.Residuals();
}

/// direction = fresh + factor (direction - shift image)
void Turn(Index count, Span<const double> fresh, double factor, double shift, Span<const double> image,
          Span<double> direction) {
  ForEach(
      "turn direction", count, GYRE_LAMBDA(Index i) {
        direction[i] = fresh[i] + factor * (shift == 0 ? direction[i] : direction[i] - shift * image[i]);
      });
}

bool IsUsableStep(double step) {
  return step != 0 && std::isfinite(step);
}

} // namespace

std::vector<double> ConjugateGradients(const LinearSystem& system, const LinearMap& precondition,
                                       Span<double> x) {
  const Halo& layout = system.layout;
  Buffer<double> smoothed = Buffer<double>::Zeros(layout.Size());
  Buffer<double> direction = Buffer<double>::Zeros(layout.Size());
  Buffer<double> image = Buffer<double>::Zeros(layout.Size());
  return WithRestarts(system, x, [&](History& history, Span<double> residual) {
    for (double energy = 0; history.GoesOn();) {
      precondition(residual, smoothed.Write());
      const Vec<2> products = InnerProducts(layout, smoothed.Read(), residual, image.Read());
      Turn(layout.Owned(), smoothed.Read(), energy == 0 ? 0 : -products[1] / energy, 0, {},
           direction.Write());
      system.apply(direction.Write(), image.Write());
      energy = InnerProduct(layout, direction.Read(), image.Read());
      const double step = products[0] / energy;
      if (energy <= 0 || !IsUsableStep(step)) {
        return;
      }
      history.Add(Advance(layout, step, direction.Read(), image.Read(), x, residual));
    }
  });
}

std::vector<double> StabilisedBiconjugateGradients(const LinearSystem& system, const LinearMap& precondition,
                                                   Span<double> x) {
  const Halo& layout = system.layout;
  Buffer<double> smoothed = Buffer<double>::Zeros(layout.Size());
  Buffer<double> direction = Buffer<double>::Zeros(layout.Size());
  Buffer<double> image = Buffer<double>::Zeros(layout.Size());
  Buffer<double> secondImage = Buffer<double>::Zeros(layout.Size());
  return WithRestarts(system, x, [&](History& history, Span<double> residual) {
    // The residual itself, the usual choice, can be all but orthogonal to its own image.
    Buffer<double> shadow = Buffer<double>::Zeros(layout.Size());
    precondition(residual, shadow.Write());
    for (double overlap = 1, step = 0, secondStep = 1; history.GoesOn();) {
      const double before = std::exchange(overlap, InnerProduct(layout, shadow.Read(), residual));
      Turn(layout.Owned(), residual, overlap / before * (step / secondStep), secondStep, image.Read(),
           direction.Write());
      precondition(direction.Write(), smoothed.Write());
      system.apply(smoothed.Write(), image.Write());
      step = overlap / InnerProduct(layout, shadow.Read(), image.Read());
      if (!IsUsableStep(step)) {
        return;
      }
      history.Add(Advance(layout, step, smoothed.Read(), image.Read(), x, residual));
      if (!history.GoesOn()) {
        return;
      }
      precondition(residual, smoothed.Write());
      system.apply(smoothed.Write(), secondImage.Write());
      const Vec<2> products = InnerProducts(layout, secondImage.Read(), residual, secondImage.Read());
      secondStep = products[0] / products[1];
      if (!IsUsableStep(secondStep)) {
        return;
      }
      history.Add(Advance(layout, secondStep, smoothed.Read(), secondImage.Read(), x, residual));
    }
  });
}

std::vector<double> Relax(const LinearSystem& system, Span<const double> steps,
                          Span<const std::uint8_t> colours, int colourCount, Span<double> x) {
  History history(system, InnerProduct(system.layout, system.load, system.load));
  Buffer<double> residualBuffer = Copy(system.load);
  const Span<double> residual = residualBuffer.Write();
  while (history.GoesOn()) {
    double squaredResidual = 0;
    for (int colour = 0; colour < colourCount; ++colour) {
      ForEach(
          "relax", system.layout.Owned(), GYRE_LAMBDA(Index i) {
            if (colours.Empty() || colours[i] == colour) {
              x[i] += steps[i] * residual[i];
            }
          });
      squaredResidual = ComputeResidual(system, x, residual);
    }
    history.Add(squaredResidual);
  }
  return history.Residuals();
}

} // namespace gyre::GYRE_BACKEND
