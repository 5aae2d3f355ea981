#ifndef vtkGyreAdvection_h
#define vtkGyreAdvection_h

#include "vtkGyreSolver.h"

/**
 * @class vtkGyreAdvection
 * @brief Doswell's frontogenesis: a steady vortex winds up a straight front.
 */
class VTKGYREFILTERS_EXPORT vtkGyreAdvection : public vtkGyreSolver {
public:
  static vtkGyreAdvection* New();
  vtkTypeMacro(vtkGyreAdvection, vtkGyreSolver);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Schemes { CUBIC_SEMI_LAGRANGIAN, CIP };

  ///@{
  /** One of Schemes. */
  vtkSetMacro(Scheme, int);
  vtkGetMacro(Scheme, int);
  ///@}

  ///@{
  /** The temperature starts as -tanh(y / FrontWidth). */
  vtkSetMacro(FrontWidth, double);
  vtkGetMacro(FrontWidth, double);
  ///@}

  vtkGyreAdvection(const vtkGyreAdvection&) = delete;
  void operator=(const vtkGyreAdvection&) = delete;

protected:
  vtkGyreAdvection() = default;
  ~vtkGyreAdvection() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif

private:
  int Scheme = 1;
  double FrontWidth = 0.05;
};

#endif
