#include "Runtime/Policy/PoissonPolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

#include <algorithm>
#include <cmath>

namespace gyre {

void WarnOfTrouble(const SolveReport& report, const SolveOptions& options, const char* array) {
  if (report.isAllHoles) {
    Warn("Every cell is masked out or has a NaN value, so the result is NaN. Check ValidMask and the input.");
  }
  if (report.unpairedFaces > 0) {
    Warn(Text(report.unpairedFaces,
              " faces inside the mesh do not match exactly one other, as where three cells meet. "
              "Cell data does not cross them rightly. Use point data."));
  }
  const double reached = report.residuals.back();
  const std::size_t iterations = report.residuals.size() - 1;
  if (reached <= options.tolerance) {
    return;
  }
  Warn(Text(array, " did not converge: the residual is ", reached, " after ", iterations,
            " iterations, and Tolerance is ", options.tolerance, ". ",
            iterations >= static_cast<std::size_t>(options.maximumIterations)
                ? "Raise MaximumIterations."
                : "It has stopped falling, through round-off or badly shaped cells. Raise Tolerance."));
}

void WarnOfImbalance(const SolveReport& report) {
  // A source that misses the compatibility condition by less than this share may do so by discretisation
  // error.
  constexpr double kRemovedShareToWarnOf = 0.05;
  if (!(report.removedShare > kRemovedShareToWarnOf)) {
    return;
  }
  const std::vector<double>& removed = report.removedSources;
  const double largest = *std::max_element(removed.begin(), removed.end(),
                                           [](double a, double b) { return std::fabs(a) < std::fabs(b); });
  Warn(Text(
      "The source is incompatible with the flux through the boundary, and no value is fixed. The constant ",
      largest, " was removed from its mean",
      removed.size() > 1 ? Text(" in one of ", removed.size(), " regions") : "",
      "; see the field data RemovedSource. To keep the source, set BoundaryGradient or FixedMask."));
}

} // namespace gyre
