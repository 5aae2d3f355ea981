#include "Toolkit/Linear/Iteration.h"

#include "Core/Math/Vec.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The relative residuals so far, and the stopping test.
class ResidualHistory {
public:
  ResidualHistory(const LinearSystem& system, double squaredRhs)
      : system_(system), squaredRhs_(squaredRhs), residuals_{squaredRhs > 0 ? 1.0 : 0.0} {}

  void Add(double squaredResidual) {
    residuals_.push_back(std::sqrt(squaredResidual / squaredRhs_));
    const double byResidual = std::log(Last()) / std::log(Tolerance());
    const double byCount = static_cast<double>(residuals_.size() - 1) / system_.maximumIterations;
    progress_ = Min(Max(Max(progress_, byCount), byResidual), 1.0);
    Run::Current().BeginStage(progress_);
  }
  void Correct(double squaredResidual) { residuals_.back() = std::sqrt(squaredResidual / squaredRhs_); }

  double Last() const { return residuals_.back(); }
  bool ShouldContinue() const {
    return Last() > Tolerance() && std::isfinite(Last()) &&
           residuals_.size() <= static_cast<std::size_t>(system_.maximumIterations);
  }
  /// Whether the last `count` iterations have failed to halve the smallest residual before them.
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
  double Tolerance() const { return Max(system_.tolerance, std::numeric_limits<double>::epsilon()); }

  const LinearSystem& system_;
  double squaredRhs_;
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

/// residual = b - A x. Returns its squared norm.
double ComputeResidual(const LinearSystem& system, Span<double> x, Span<double> residual) {
  system.apply(x, residual);
  const Span<const double> rhs = system.rhs;
  return system.layout.Sum<double>(
      "residual", GYRE_LAMBDA(Index i) {
        const double r = rhs[i] - residual[i];
        residual[i] = r;
        return r * r;
      });
}

/// x += alpha direction, and residual -= alpha product. Returns the residual's squared norm.
double UpdateSolution(const Halo& layout, double alpha, Span<const double> direction,
                      Span<const double> product, Span<double> x, Span<double> residual) {
  return layout.Sum<double>(
      "update solution", GYRE_LAMBDA(Index i) {
        const double r = residual[i] - alpha * product[i];
        x[i] += alpha * direction[i];
        residual[i] = r;
        return r * r;
      });
}

/// direction = z + factor (direction - shift product)
void UpdateDirection(Index count, Span<const double> z, double factor, double shift,
                     Span<const double> product, Span<double> direction) {
  ForEach(
      "update direction", count, GYRE_LAMBDA(Index i) {
        direction[i] = z[i] + factor * (shift == 0 ? direction[i] : direction[i] - shift * product[i]);
      });
}

class Krylov {
public:
  Krylov(const LinearSystem& system, const LinearMap& precondition, Span<double> x)
      : system_(system), layout_(system.layout), precondition_(precondition), x_(x),
        history_(system, InnerProduct(layout_, system.rhs, system.rhs)), residual_(Copy(system.rhs)),
        preconditioned_(Zeros()), direction_(Zeros()), product_(Zeros()) {}

  std::vector<double> Solve() {
    // The recursive residual drifts from the true one, so restart from the true one while that halves it.
    bool isFirst = true;
    for (double before = kInfinity; history_.ShouldContinue() && history_.Last() < 0.5 * before;
         isFirst = false) {
      before = isFirst ? kInfinity : history_.Last();
      ProjectResidual();
      if (system_.isSymmetric || isFirst) {
        RunConjugateGradients();
      } else {
        RunBiCgStab();
      }
      history_.Correct(ComputeResidual(system_, x_, residual_.Write()));
    }
    return history_.Residuals();
  }

private:
  /// The iterations without progress after which conjugate gradients give up on a matrix that is not
  /// symmetric.
  static constexpr std::size_t kStallIterations = 4;

  Buffer<double> Zeros() const { return Buffer<double>::Zeros(layout_.Size()); }

  /// Near round-off, the residual's component in the null space would make the iteration diverge.
  void ProjectResidual() {
    constexpr double kNearRoundOff = 1e-7;
    if (history_.Last() < kNearRoundOff) {
      system_.projectOntoRange(residual_.Write());
    }
  }

  /// Returns whether to continue, which it does not after a breakdown.
  bool Step(double alpha, const Buffer<double>& direction, const Buffer<double>& product) {
    if (alpha == 0 || !std::isfinite(alpha)) {
      return false;
    }
    history_.Add(UpdateSolution(layout_, alpha, direction.Read(), product.Read(), x_, residual_.Write()));
    if (history_.ShouldContinue()) {
      ProjectResidual();
    }
    return history_.ShouldContinue();
  }

  void RunConjugateGradients() {
    Vec<2> dots{};
    double curvature = 0;
    do {
      precondition_(residual_.Write(), preconditioned_.Write());
      dots = InnerProducts(layout_, preconditioned_.Read(), residual_.Read(), product_.Read());
      UpdateDirection(layout_.Owned(), preconditioned_.Read(), curvature == 0 ? 0 : -dots[1] / curvature, 0,
                      {}, direction_.Write());
      system_.apply(direction_.Write(), product_.Write());
      curvature = InnerProduct(layout_, direction_.Read(), product_.Read());
    } while (curvature > 0 && Step(dots[0] / curvature, direction_, product_) &&
             (system_.isSymmetric || !history_.HasStalled(kStallIterations)));
  }

  void RunBiCgStab() {
    // The shadow residual is preconditioned, since the usual choice r can be nearly orthogonal to A M r.
    Buffer<double> shadow = Zeros();
    Buffer<double> secondProduct = Zeros();
    precondition_(residual_.Write(), shadow.Write());
    double rho = 1;
    double alpha = 0;
    double omega = 1;
    do {
      const double before = std::exchange(rho, InnerProduct(layout_, shadow.Read(), residual_.Read()));
      UpdateDirection(layout_.Owned(), residual_.Read(), rho / before * (alpha / omega), omega,
                      product_.Read(), direction_.Write());
      precondition_(direction_.Write(), preconditioned_.Write());
      system_.apply(preconditioned_.Write(), product_.Write());
      alpha = rho / InnerProduct(layout_, shadow.Read(), product_.Read());
      if (!Step(alpha, preconditioned_, product_)) {
        return;
      }
      precondition_(residual_.Write(), preconditioned_.Write());
      system_.apply(preconditioned_.Write(), secondProduct.Write());
      const Vec<2> dots =
          InnerProducts(layout_, secondProduct.Read(), residual_.Read(), secondProduct.Read());
      omega = dots[0] / dots[1];
    } while (Step(omega, preconditioned_, secondProduct));
  }

  const LinearSystem& system_;
  const Halo& layout_;
  const LinearMap& precondition_;
  Span<double> x_;
  ResidualHistory history_;
  Buffer<double> residual_;
  Buffer<double> preconditioned_;
  Buffer<double> direction_;
  Buffer<double> product_;
};

} // namespace

std::vector<double> SolveByKrylov(const LinearSystem& system, const LinearMap& precondition, Span<double> x) {
  return Krylov(system, precondition, x).Solve();
}

std::vector<double> Relax(const LinearSystem& system, Span<const double> steps,
                          Span<const std::uint8_t> colours, int colourCount, Span<double> x) {
  ResidualHistory history(system, InnerProduct(system.layout, system.rhs, system.rhs));
  Buffer<double> residualBuffer = Copy(system.rhs);
  const Span<double> residual = residualBuffer.Write();
  while (history.ShouldContinue()) {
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
