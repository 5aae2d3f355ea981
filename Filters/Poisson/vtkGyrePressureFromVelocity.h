#ifndef vtkGyrePressureFromVelocity_h
#define vtkGyrePressureFromVelocity_h

#include "Properties/PressureFromVelocity.h"
#include "vtkGyrePoissonFilter.h"

/**
 * @class vtkGyrePressureFromVelocity
 * @brief The pressure of an incompressible flow, from its velocity, in the array "Pressure".
 */
class VTKGYREFILTERS_EXPORT vtkGyrePressureFromVelocity : public vtkGyrePoissonFilter {
public:
  static vtkGyrePressureFromVelocity* New();
  vtkTypeMacro(vtkGyrePressureFromVelocity, vtkGyrePoissonFilter);
  GYRE_PRESSURE_FROM_VELOCITY_PROPERTIES();

protected:
  vtkGyrePressureFromVelocity() = default;
  ~vtkGyrePressureFromVelocity() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
