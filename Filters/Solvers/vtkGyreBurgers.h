#ifndef vtkGyreBurgers_h
#define vtkGyreBurgers_h

#include "vtkGyreSolver.h"

/**
 * @class vtkGyreBurgers
 * @brief Burgers' equation in a periodic unit square, where smooth waves steepen into shocks.
 */
class VTKGYREFILTERS_EXPORT vtkGyreBurgers : public vtkGyreSolver {
public:
  static vtkGyreBurgers* New();
  vtkTypeMacro(vtkGyreBurgers, vtkGyreSolver);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /** Kinematic. */
  vtkSetMacro(Viscosity, double);
  vtkGetMacro(Viscosity, double);
  ///@}

  ///@{
  /** No component is faster at the start. */
  vtkSetMacro(Speed, double);
  vtkGetMacro(Speed, double);
  ///@}

  vtkGyreBurgers(const vtkGyreBurgers&) = delete;
  void operator=(const vtkGyreBurgers&) = delete;

protected:
  vtkGyreBurgers() = default;
  ~vtkGyreBurgers() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif

private:
  double Viscosity = 0.002;
  double Speed = 1;
};

#endif
