#ifndef vtkGyreAdvection_h
#define vtkGyreAdvection_h

#include "Properties/Advection.h"
#include "vtkGyreSolver.h"

/**
 * @class vtkGyreAdvection
 * @brief Doswell's frontogenesis: a steady vortex winds up a straight front.
 */
class VTKGYREFILTERS_EXPORT vtkGyreAdvection : public vtkGyreSolver {
public:
  static vtkGyreAdvection* New();
  vtkTypeMacro(vtkGyreAdvection, vtkGyreSolver);
  GYRE_ADVECTION_PROPERTIES();

protected:
  vtkGyreAdvection() = default;
  ~vtkGyreAdvection() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif
};

#endif
