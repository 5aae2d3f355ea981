#ifndef vtkGyreIncompressibleFlow_h
#define vtkGyreIncompressibleFlow_h

#include "Properties/IncompressibleFlow.h"
#include "vtkGyreSolver.h"

/**
 * @class vtkGyreIncompressibleFlow
 * @brief A Karman street behind a body, or a lid-driven cavity, by projection with multigrid.
 */
class VTKGYREFILTERS_EXPORT vtkGyreIncompressibleFlow : public vtkGyreSolver {
public:
  static vtkGyreIncompressibleFlow* New();
  vtkTypeMacro(vtkGyreIncompressibleFlow, vtkGyreSolver);
  GYRE_INCOMPRESSIBLE_FLOW_PROPERTIES();

protected:
  vtkGyreIncompressibleFlow() = default;
  ~vtkGyreIncompressibleFlow() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif
};

#endif
