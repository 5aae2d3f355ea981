#ifndef vtkGyreGradient_h
#define vtkGyreGradient_h

#include "Properties/Gradient.h"
#include "vtkGyreMeshFilter.h"

/**
 * @class vtkGyreGradient
 * @brief The gradient of input array 0, and the quantities that follow from a velocity gradient.
 */
class VTKGYREFILTERS_EXPORT vtkGyreGradient : public vtkGyreMeshFilter {
public:
  static vtkGyreGradient* New();
  vtkTypeMacro(vtkGyreGradient, vtkGyreMeshFilter);
  GYRE_GRADIENT_PROPERTIES();

protected:
  vtkGyreGradient() = default;
  ~vtkGyreGradient() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
