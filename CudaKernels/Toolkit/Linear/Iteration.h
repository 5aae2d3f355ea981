#pragma once

#include "Toolkit/Linear/Halo.h"

/// Iterative solvers. Each starts from x = 0, and returns the residual's 2-norm over the load's: first for
/// that guess, and then after each iteration. The last is computed from x itself. All are collective.
namespace gyre::GYRE_BACKEND {

/// Maps a vector to another. Both are as long as the layout, and the input's ghosts may be overwritten.
/// Entries that are no unknowns are zero in both, and need not be written.
using LinearMap = std::function<void(Span<double> in, Span<double> out)>;

struct LinearSystem {
  const Halo& layout;
  LinearMap apply;
  Span<const double> rhs;
  double tolerance;
  int maximumIterations;
  bool isSymmetric;
  /// Takes from a residual what round-off has put outside the matrix's range.
  std::function<void(Span<double>)> projectOntoRange;
};

/// Flexible conjugate gradients, which bear a matrix and a preconditioner that are nearly symmetric. Where
/// the matrix is too far from that, BiCGStab takes over. Each use of the preconditioner counts as an
/// iteration.
std::vector<double> SolveByKrylov(const LinearSystem& system, const LinearMap& precondition, Span<double> x);

/// Adds steps[i] times the residual to x[i], one colour after the other. Without colours it is Jacobi's
/// method.
std::vector<double> Relax(const LinearSystem& system, Span<const double> steps,
                          Span<const std::uint8_t> colours, int colourCount, Span<double> x);

} // namespace gyre::GYRE_BACKEND
