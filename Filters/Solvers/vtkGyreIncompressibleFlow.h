#ifndef vtkGyreIncompressibleFlow_h
#define vtkGyreIncompressibleFlow_h

#include "vtkGyreSolver.h"

/**
 * @class vtkGyreIncompressibleFlow
 * @brief A Karman street behind a body, or a lid-driven cavity, by projection with multigrid.
 */
class VTKGYREFILTERS_EXPORT vtkGyreIncompressibleFlow : public vtkGyreSolver {
public:
  static vtkGyreIncompressibleFlow* New();
  vtkTypeMacro(vtkGyreIncompressibleFlow, vtkGyreSolver);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Problems { CYLINDER, SQUARE, CAVITY };

  ///@{
  /** One of Problems. */
  vtkSetMacro(Problem, int);
  vtkGetMacro(Problem, int);
  ///@}

  ///@{
  /** One over the viscosity. */
  vtkSetMacro(ReynoldsNumber, double);
  vtkGetMacro(ReynoldsNumber, double);
  ///@}

  ///@{
  /** For the divergence's root mean square. */
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);
  ///@}

  vtkGyreIncompressibleFlow(const vtkGyreIncompressibleFlow&) = delete;
  void operator=(const vtkGyreIncompressibleFlow&) = delete;

protected:
  vtkGyreIncompressibleFlow() = default;
  ~vtkGyreIncompressibleFlow() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif

private:
  int Problem = 0;
  double ReynoldsNumber = 200;
  double Tolerance = 1e-6;
};

#endif
