#pragma once

#include "Toolkit/Linear/Halo.h"

/// Iterative solvers. Each starts from x = 0, and returns the relative 2-norm of the residual, first for that
/// guess and then after each iteration. The last is the true residual b - A x. All are collective.
namespace gyre::GYRE_BACKEND {

/// A linear operator. Both vectors are as long as the layout, and the input's ghosts may be overwritten.
/// Entries that are not unknowns are zero in both, and need not be written.
using LinearMap = std::function<void(Span<double> in, Span<double> out)>;

struct LinearSystem {
  const Halo& layout;
  LinearMap apply;
  Span<const double> rhs;
  double tolerance;
  int maximumIterations;
  bool isSymmetric;
  /// For a singular matrix: removes from a residual what round-off has put outside the matrix's range.
  std::function<void(Span<double>)> projectOntoRange;
};

/// Flexible conjugate gradients (Notay 2000), which tolerate a matrix and a preconditioner that are only
/// nearly symmetric. Where they stall on a nonsymmetric matrix, BiCGStab (van der Vorst 1992) takes over.
/// Each application of the preconditioner counts as an iteration.
std::vector<double> SolveByKrylov(const LinearSystem& system, const LinearMap& precondition, Span<double> x);

/// Multicolour SOR: adds steps[i] times the residual to x[i], one colour after the other. Without colours it
/// is Jacobi's method.
std::vector<double> Relax(const LinearSystem& system, Span<const double> steps,
                          Span<const std::uint8_t> colours, int colourCount, Span<double> x);

} // namespace gyre::GYRE_BACKEND
