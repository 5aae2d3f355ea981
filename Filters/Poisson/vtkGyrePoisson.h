#ifndef vtkGyrePoisson_h
#define vtkGyrePoisson_h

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
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum BoundaryConditions { DIRICHLET, NEUMANN };
  enum Solvers { MULTIGRID, SOR, JACOBI };

  ///@{
  /** One of BoundaryConditions, for the boundary that the mask leaves free. */
  vtkSetMacro(BoundaryCondition, int);
  vtkGetMacro(BoundaryCondition, int);
  ///@}

  ///@{
  /** One of Solvers. */
  vtkSetMacro(Solver, int);
  vtkGetMacro(Solver, int);
  ///@}

  vtkGyrePoisson(const vtkGyrePoisson&) = delete;
  void operator=(const vtkGyrePoisson&) = delete;

protected:
  vtkGyrePoisson();
  ~vtkGyrePoisson() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  bool NeedsContinuousField() const override { return false; }
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int BoundaryCondition = DIRICHLET;
  int Solver = MULTIGRID;
};

#endif
