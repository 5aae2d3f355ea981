#ifndef vtkGyreHelmholtzDecomposition_h
#define vtkGyreHelmholtzDecomposition_h

#include "Properties/HelmholtzDecomposition.h"
#include "vtkGyrePoissonFilter.h"

/**
 * @class vtkGyreHelmholtzDecomposition
 * @brief Splits a vector into a part with no divergence and the gradient of a potential.
 */
class VTKGYREFILTERS_EXPORT vtkGyreHelmholtzDecomposition : public vtkGyrePoissonFilter {
public:
  static vtkGyreHelmholtzDecomposition* New();
  vtkTypeMacro(vtkGyreHelmholtzDecomposition, vtkGyrePoissonFilter);
  GYRE_HELMHOLTZ_DECOMPOSITION_PROPERTIES();

protected:
  vtkGyreHelmholtzDecomposition() = default;
  ~vtkGyreHelmholtzDecomposition() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
