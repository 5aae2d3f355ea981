#ifndef vtkGyrePressureFromVelocity_h
#define vtkGyrePressureFromVelocity_h

#include "vtkGyrePoissonFilter.h"

/**
 * @class vtkGyrePressureFromVelocity
 * @brief The pressure of an incompressible flow, from its velocity, in the array "Pressure".
 */
class VTKGYREFILTERS_EXPORT vtkGyrePressureFromVelocity : public vtkGyrePoissonFilter {
public:
  static vtkGyrePressureFromVelocity* New();
  vtkTypeMacro(vtkGyrePressureFromVelocity, vtkGyrePoissonFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /** The density. */
  vtkSetMacro(Density, double);
  vtkGetMacro(Density, double);
  ///@}

  ///@{
  /** The dynamic viscosity. */
  vtkSetMacro(Viscosity, double);
  vtkGetMacro(Viscosity, double);
  ///@}

  ///@{
  /** Whether an input with time steps is unsteady flow. On by default. */
  vtkSetMacro(IncludeTimeDerivative, bool);
  vtkGetMacro(IncludeTimeDerivative, bool);
  ///@}

  vtkGyrePressureFromVelocity(const vtkGyrePressureFromVelocity&) = delete;
  void operator=(const vtkGyrePressureFromVelocity&) = delete;

protected:
  vtkGyrePressureFromVelocity() = default;
  ~vtkGyrePressureFromVelocity() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  double Density = 1;
  double Viscosity = 0;
  bool IncludeTimeDerivative = true;
};

#endif
