#ifndef vtkGyrePoisson_h
#define vtkGyrePoisson_h

#include "Properties/Poisson.h"
#include "vtkGyrePoissonFilter.h"

/**
 * @class vtkGyrePoisson
 * @brief Solves laplacian(p) = f on any mesh, into the array "Solution".
 *
 * Input arrays 2 to 4 are optional: the boundary values, the mask of where they hold, and the boundary
 * gradient. Output 1 is a table of the residuals, on the first rank.
 */
class VTKGYREFILTERS_EXPORT vtkGyrePoisson : public vtkGyrePoissonFilter {
public:
  static vtkGyrePoisson* New();
  vtkTypeMacro(vtkGyrePoisson, vtkGyrePoissonFilter);
  GYRE_POISSON_PROPERTIES();

protected:
  vtkGyrePoisson();
  ~vtkGyrePoisson() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  bool NeedsContinuousField() const override { return false; }
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
