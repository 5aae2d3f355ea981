#pragma once

#include "Runtime/Input/Fluid/Formula.h"
#include "Runtime/Input/OpenFoam/Region.h"

/// A region's fluid and its models, from the case's dictionaries. What they do not give throws Error with the
/// reason.
namespace gyre::foam {

/// An incompressible case has its `rho` or the `rhoInf` of its functions, or else 1.
Formula ReadDensity(const Region& region, BoundaryFindings& findings);

/// The dynamic viscosity. A kinematic one is multiplied by this density.
Formula ReadViscosity(const Region& region, const Formula& density, BoundaryFindings& findings);

/// The `rhoInf` that the case's functions agree on, or 0.
double ReadReferenceDensity(const Region& region, BoundaryFindings& findings);

/// Whether it says that it was solved with a turbulence model, and whether without. It need say neither.
bool IsTurbulent(const Region& region, BoundaryFindings& findings);
bool IsLaminar(const Region& region, BoundaryFindings& findings);

/// The coefficient of the `cellLimited` scheme of grad(U) in fvSchemes, or 0.
double ReadGradientLimiter(const Region& region, BoundaryFindings& findings);

/// The file of a field at the region's time; empty where there is none.
fs::path FindFieldFile(const Region& region, const std::string& name);

} // namespace gyre::foam
