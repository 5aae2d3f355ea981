#include "vtkGyreBurgers.h"

#include "Core/Exec/Error.h"
#include "Solvers/Scenario.h"

#include <vtkObjectFactory.h>

#include <cmath>

vtkStandardNewMacro(vtkGyreBurgers);

gyre::Scenario vtkGyreBurgers::Describe() const {
  constexpr double kMaxCellReynolds = 8;
  RequirePositive("Viscosity", this->Viscosity);
  RequirePositive("Speed", this->Speed);
  const int resolution = this->ChooseResolution(256, 8);
  const double stepRate = resolution * (1.2 * this->Speed + 3.6 * this->Viscosity * resolution);
  gyre::Scenario scenario{gyre::BurgersProblem{resolution, this->Viscosity, this->Speed}, 0.5 / this->Speed,
                          2e-8 * stepRate};
  if (const double needed = this->Speed / (kMaxCellReynolds * this->Viscosity); resolution < needed) {
    scenario.warning = gyre::Text("The shocks will be thinner than a cell, so they ripple and move at the "
                                  "wrong speed. Raise Viscosity, or Resolution to ",
                                  std::ceil(needed), ".");
  }
  return scenario;
}

void vtkGyreBurgers::PrintSelf(ostream& os, vtkIndent indent) {
  this->Superclass::PrintSelf(os, indent);
  os << indent << "Viscosity: " << this->Viscosity << "\n";
  os << indent << "Speed: " << this->Speed << "\n";
}
