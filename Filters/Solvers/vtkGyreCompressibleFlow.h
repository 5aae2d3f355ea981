#ifndef vtkGyreCompressibleFlow_h
#define vtkGyreCompressibleFlow_h

#include "Properties/CompressibleFlow.h"
#include "vtkGyreSolver.h"

/**
 * @class vtkGyreCompressibleFlow
 * @brief Euler's equations for one gas by IDO-CF, or for two with a tracked front, which is output 2.
 */
class VTKGYREFILTERS_EXPORT vtkGyreCompressibleFlow : public vtkGyreSolver {
public:
  static vtkGyreCompressibleFlow* New();
  vtkTypeMacro(vtkGyreCompressibleFlow, vtkGyreSolver);
  GYRE_COMPRESSIBLE_FLOW_PROPERTIES();

protected:
  vtkGyreCompressibleFlow();
  ~vtkGyreCompressibleFlow() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif
};

#endif
