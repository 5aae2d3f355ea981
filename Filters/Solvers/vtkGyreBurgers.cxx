#include "vtkGyreBurgers.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkGyreBurgers);

gyre::Scenario vtkGyreBurgers::Describe() const {
  const auto& given = this->Properties;
  constexpr double kMaxCellReynolds = 8;
  const int resolution = this->ChooseResolution(256, 8);
  const double stepRate = resolution * (1.2 * given.speed + 3.6 * given.viscosity * resolution);
  gyre::Scenario scenario{gyre::BurgersProblem{resolution, given.viscosity, given.speed}, 0.5 / given.speed,
                          2e-8 * stepRate};
  if (const double needed = given.speed / (kMaxCellReynolds * given.viscosity); resolution < needed) {
    scenario.warning = gyre::Text("The shocks will be thinner than a cell, so they ripple and move at the "
                                  "wrong speed. Raise Viscosity, or Resolution to ",
                                  std::ceil(needed), ".");
  }
  return scenario;
}
