#ifndef vtkGyrePhaseSeparation_h
#define vtkGyrePhaseSeparation_h

#include "vtkGyreSolver.h"

/**
 * @class vtkGyrePhaseSeparation
 * @brief Cahn and Hilliard's equation, d psi/dt = L laplacian(-tau psi + u psi^3 - C laplacian(psi)).
 */
class VTKGYREFILTERS_EXPORT vtkGyrePhaseSeparation : public vtkGyreSolver {
public:
  static vtkGyrePhaseSeparation* New();
  vtkTypeMacro(vtkGyrePhaseSeparation, vtkGyreSolver);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum InitialStates { NOISE, MODE };

  ///@{
  /** 2 or 3. */
  vtkSetMacro(Dimension, int);
  vtkGetMacro(Dimension, int);
  ///@}

  ///@{
  /** L. */
  vtkSetMacro(Mobility, double);
  vtkGetMacro(Mobility, double);
  ///@}

  ///@{
  /** tau. */
  vtkSetMacro(QuenchDepth, double);
  vtkGetMacro(QuenchDepth, double);
  ///@}

  ///@{
  /** u. */
  vtkSetMacro(Saturation, double);
  vtkGetMacro(Saturation, double);
  ///@}

  ///@{
  /** C. */
  vtkSetMacro(GradientEnergy, double);
  vtkGetMacro(GradientEnergy, double);
  ///@}

  ///@{
  /** One of InitialStates. */
  vtkSetMacro(InitialState, int);
  vtkGetMacro(InitialState, int);
  ///@}

  ///@{
  /** Of psi. */
  vtkSetMacro(Mean, double);
  vtkGetMacro(Mean, double);
  ///@}

  ///@{
  /** Of the first disturbance. */
  vtkSetMacro(Amplitude, double);
  vtkGetMacro(Amplitude, double);
  ///@}

  ///@{
  /** The waves along each axis. */
  vtkSetVector3Macro(Mode, int);
  vtkGetVector3Macro(Mode, int);
  ///@}

  ///@{
  /** For the noise. */
  vtkSetMacro(RandomSeed, int);
  vtkGetMacro(RandomSeed, int);
  ///@}

  ///@{
  /** The spacing. */
  vtkSetMacro(CellSize, double);
  vtkGetMacro(CellSize, double);
  ///@}

  vtkGyrePhaseSeparation(const vtkGyrePhaseSeparation&) = delete;
  void operator=(const vtkGyrePhaseSeparation&) = delete;

protected:
  vtkGyrePhaseSeparation() = default;
  ~vtkGyrePhaseSeparation() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif

private:
  int Dimension = 2;
  double Mobility = 1;
  double QuenchDepth = 1;
  double Saturation = 1;
  double GradientEnergy = 1;
  int InitialState = 0;
  double Mean = 0;
  double Amplitude = 0.3;
  int Mode[3] = {8, 0, 0};
  int RandomSeed = 1;
  double CellSize = 1;
};

#endif
