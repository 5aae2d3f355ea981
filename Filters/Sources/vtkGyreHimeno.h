#ifndef vtkGyreHimeno_h
#define vtkGyreHimeno_h

#include "Properties/Himeno.h"
#include "vtkGyreAlgorithm.h"

/**
 * @class vtkGyreHimeno
 * @brief Himeno's benchmark, as an image with the array "Pressure" and the field data "Gosa".
 */
class VTKGYREFILTERS_EXPORT vtkGyreHimeno : public vtkGyreAlgorithm {
public:
  static vtkGyreHimeno* New();
  vtkTypeMacro(vtkGyreHimeno, vtkGyreAlgorithm);
  GYRE_HIMENO_PROPERTIES();

protected:
  vtkGyreHimeno();
  ~vtkGyreHimeno() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;
};

#endif
