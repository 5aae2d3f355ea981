#ifndef vtkGyrePhaseSeparation_h
#define vtkGyrePhaseSeparation_h

#include "Properties/PhaseSeparation.h"
#include "vtkGyreSolver.h"

/**
 * @class vtkGyrePhaseSeparation
 * @brief Cahn and Hilliard's equation, d psi/dt = L laplacian(-tau psi + u psi^3 - C laplacian(psi)).
 */
class VTKGYREFILTERS_EXPORT vtkGyrePhaseSeparation : public vtkGyreSolver {
public:
  static vtkGyrePhaseSeparation* New();
  vtkTypeMacro(vtkGyrePhaseSeparation, vtkGyreSolver);
  GYRE_PHASE_SEPARATION_PROPERTIES();

protected:
  vtkGyrePhaseSeparation() = default;
  ~vtkGyrePhaseSeparation() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif
};

#endif
