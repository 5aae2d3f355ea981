#ifndef vtkGyreTestFlow_h
#define vtkGyreTestFlow_h

#include "Properties/TestFlow.h"
#include "vtkGyreAlgorithm.h"

/**
 * @class vtkGyreTestFlow
 * @brief An analytic flow on a cube of cells, with the array "Velocity" on points and on cells.
 */
class VTKGYREFILTERS_EXPORT vtkGyreTestFlow : public vtkGyreAlgorithm {
public:
  static vtkGyreTestFlow* New();
  vtkTypeMacro(vtkGyreTestFlow, vtkGyreAlgorithm);
  GYRE_TEST_FLOW_PROPERTIES();

protected:
  vtkGyreTestFlow();
  ~vtkGyreTestFlow() override = default;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;
};

#endif
