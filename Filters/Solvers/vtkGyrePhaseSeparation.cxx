#include "vtkGyrePhaseSeparation.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkGyrePhaseSeparation);

gyre::Scenario vtkGyrePhaseSeparation::Describe() const {
  const auto& given = this->Properties;
  const int dimension = this->GetDimension();
  const int resolution = this->ChooseResolution(dimension == 2 ? 256 : 64, 4, dimension);
  // The fastest mode grows at a quarter of this rate.
  const double rate = given.mobility * given.quenchDepth * given.quenchDepth / given.gradientEnergy;
  const double width = std::sqrt(2 * given.gradientEnergy / given.quenchDepth);
  gyre::Scenario scenario{gyre::PhaseProblem{resolution, dimension, given.cellSize, given.mobility,
                                             given.quenchDepth, given.saturation, given.gradientEnergy,
                                             static_cast<gyre::PhaseProblem::Start>(given.initialState),
                                             given.mean, given.amplitude, given.mode, given.randomSeed},
                          400 / rate, 2e-8 * dimension * rate * std::pow(width / given.cellSize, 4)};
  if (width < given.cellSize / 2) {
    scenario.warning =
        gyre::Text("An interface is only ", width,
                   " wide, so it will stick to the grid. Lower CellSize to that, or raise GradientEnergy.");
  }
  return scenario;
}
