#ifndef vtkGyreHelmholtzDecomposition_h
#define vtkGyreHelmholtzDecomposition_h

#include "vtkGyrePoissonFilter.h"

/**
 * @class vtkGyreHelmholtzDecomposition
 * @brief Splits a vector into a part with no divergence and the gradient of a potential.
 */
class VTKGYREFILTERS_EXPORT vtkGyreHelmholtzDecomposition : public vtkGyrePoissonFilter {
public:
  static vtkGyreHelmholtzDecomposition* New();
  vtkTypeMacro(vtkGyreHelmholtzDecomposition, vtkGyrePoissonFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Parts { IRROTATIONAL, SOLENOIDAL };

  ///@{
  /** The one of Parts that takes the flow through the boundary. */
  vtkSetMacro(ThroughFlow, int);
  vtkGetMacro(ThroughFlow, int);
  ///@}

  vtkGyreHelmholtzDecomposition(const vtkGyreHelmholtzDecomposition&) = delete;
  void operator=(const vtkGyreHelmholtzDecomposition&) = delete;

protected:
  vtkGyreHelmholtzDecomposition() = default;
  ~vtkGyreHelmholtzDecomposition() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int ThroughFlow = IRROTATIONAL;
};

#endif
