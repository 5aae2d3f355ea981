#ifndef vtkGyreVlasovPoisson_h
#define vtkGyreVlasovPoisson_h

#include "Properties/VlasovPoisson.h"
#include "vtkGyreSolver.h"

/**
 * @class vtkGyreVlasovPoisson
 * @brief Electrons in the phase space of x and v: the two-stream instability, and Landau damping.
 */
class VTKGYREFILTERS_EXPORT vtkGyreVlasovPoisson : public vtkGyreSolver {
public:
  static vtkGyreVlasovPoisson* New();
  vtkTypeMacro(vtkGyreVlasovPoisson, vtkGyreSolver);
  GYRE_VLASOV_POISSON_PROPERTIES();

protected:
  vtkGyreVlasovPoisson() = default;
  ~vtkGyreVlasovPoisson() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif
};

#endif
