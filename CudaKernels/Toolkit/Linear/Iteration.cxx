#include "Toolkit/Linear/Iteration.h"

#include "Core/Math/Vec.h"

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
  /// Whether the last `count` iterations have failed to halve the least residual before them.
  bool HasStalled(std::size_t count) const {
    if (residuals_.size() <= count + 1) {
      return false;
    }
    const auto split = residuals_.end() - static_cast<std::ptrdiff_t>(count);
    return *std::min_element(split, residuals_.end()) >
           0.5 * *std::min_element(residuals_.begin() + 1, split);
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

/// direction = fresh + factor (direction - shift image)
void Turn(Index count, Span<const double> fresh, double factor, double shift, Span<const double> image,
          Span<double> direction) {
  ForEach(
      "turn direction", count, GYRE_LAMBDA(Index i) {
        direction[i] = fresh[i] + factor * (shift == 0 ? direction[i] : direction[i] - shift * image[i]);
      });
}

class Krylov {
public:
  Krylov(const LinearSystem& system, const LinearMap& precondition, Span<double> x)
      : system_(system), layout_(system.layout), precondition_(precondition), x_(x),
        history_(system, InnerProduct(layout_, system.load, system.load)), residual_(Copy(system.load)),
        smoothed_(Zeros()), direction_(Zeros()), image_(Zeros()) {}

  std::vector<double> Solve() {
    // The updated residual drifts from the true one. So it starts again from that, while this gains
    // something.
    bool isFirst = true;
    for (double before = kInfinity; history_.GoesOn() && history_.Last() < 0.5 * before; isFirst = false) {
      before = isFirst ? kInfinity : history_.Last();
      Balance();
      if (system_.isSymmetric || isFirst) {
        RunConjugateGradients();
      } else {
        RunBiconjugateGradients();
      }
      history_.Correct(ComputeResidual(system_, x_, residual_.Write()));
    }
    return history_.Residuals();
  }

private:
  /// The iterations without progress after which conjugate gradients give up on a matrix that is not
  /// symmetric.
  static constexpr std::size_t kPatience = 4;

  Buffer<double> Zeros() const { return Buffer<double>::Zeros(layout_.Size()); }

  /// Near round-off, the part of the residual that no step can remove would make the iteration diverge.
  void Balance() {
    constexpr double kNearRoundOff = 1e-7;
    if (history_.Last() < kNearRoundOff) {
      system_.balance(residual_.Write());
    }
  }

  /// Returns whether to go on.
  bool Step(double step, const Buffer<double>& direction, const Buffer<double>& image) {
    if (step == 0 || !std::isfinite(step)) {
      return false;
    }
    history_.Add(Advance(layout_, step, direction.Read(), image.Read(), x_, residual_.Write()));
    if (history_.GoesOn()) {
      Balance();
    }
    return history_.GoesOn();
  }

  void RunConjugateGradients() {
    Vec<2> products{};
    double energy = 0;
    do {
      precondition_(residual_.Write(), smoothed_.Write());
      products = InnerProducts(layout_, smoothed_.Read(), residual_.Read(), image_.Read());
      Turn(layout_.Owned(), smoothed_.Read(), energy == 0 ? 0 : -products[1] / energy, 0, {},
           direction_.Write());
      system_.apply(direction_.Write(), image_.Write());
      energy = InnerProduct(layout_, direction_.Read(), image_.Read());
    } while (energy > 0 && Step(products[0] / energy, direction_, image_) &&
             (system_.isSymmetric || !history_.HasStalled(kPatience)));
  }

  void RunBiconjugateGradients() {
    // The residual itself, the usual shadow, can be all but orthogonal to its own image.
    Buffer<double> shadow = Zeros();
    Buffer<double> secondImage = Zeros();
    precondition_(residual_.Write(), shadow.Write());
    double overlap = 1;
    double step = 0;
    double secondStep = 1;
    do {
      const double before = std::exchange(overlap, InnerProduct(layout_, shadow.Read(), residual_.Read()));
      Turn(layout_.Owned(), residual_.Read(), overlap / before * (step / secondStep), secondStep,
           image_.Read(), direction_.Write());
      precondition_(direction_.Write(), smoothed_.Write());
      system_.apply(smoothed_.Write(), image_.Write());
      step = overlap / InnerProduct(layout_, shadow.Read(), image_.Read());
      if (!Step(step, smoothed_, image_)) {
        return;
      }
      precondition_(residual_.Write(), smoothed_.Write());
      system_.apply(smoothed_.Write(), secondImage.Write());
      const Vec<2> products =
          InnerProducts(layout_, secondImage.Read(), residual_.Read(), secondImage.Read());
      secondStep = products[0] / products[1];
    } while (Step(secondStep, smoothed_, secondImage));
  }

  const LinearSystem& system_;
  const Halo& layout_;
  const LinearMap& precondition_;
  Span<double> x_;
  History history_;
  Buffer<double> residual_;
  Buffer<double> smoothed_;
  Buffer<double> direction_;
  Buffer<double> image_;
};

} // namespace

std::vector<double> SolveByKrylov(const LinearSystem& system, const LinearMap& precondition, Span<double> x) {
  return Krylov(system, precondition, x).Solve();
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
