#ifndef vtkGyreCompressibleFlow_h
#define vtkGyreCompressibleFlow_h

#include "vtkGyreSolver.h"

/**
 * @class vtkGyreCompressibleFlow
 * @brief Euler's equations for one gas by IDO-CF, or for two with a tracked front, which is output 2.
 */
class VTKGYREFILTERS_EXPORT vtkGyreCompressibleFlow : public vtkGyreSolver {
public:
  static vtkGyreCompressibleFlow* New();
  vtkTypeMacro(vtkGyreCompressibleFlow, vtkGyreSolver);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Problems { RAYLEIGH_TAYLOR, SOUND_WAVE, SHOCK_TUBE, MOVING_BUBBLE, SHOCK_BUBBLE };

  ///@{
  /** One of Problems. */
  vtkSetMacro(Problem, int);
  vtkGetMacro(Problem, int);
  ///@}

  ///@{
  /** The ratio of specific heats. */
  vtkSetMacro(Gamma, double);
  vtkGetMacro(Gamma, double);
  ///@}

  ///@{
  /** The same for the second gas. */
  vtkSetMacro(SecondGamma, double);
  vtkGetMacro(SecondGamma, double);
  ///@}

  ///@{
  /** The upper or second gas's over the other's; 0 is the problem's usual one. */
  vtkSetMacro(DensityRatio, double);
  vtkGetMacro(DensityRatio, double);
  ///@}

  ///@{
  /** Downwards, for Rayleigh-Taylor. */
  vtkSetMacro(Gravity, double);
  vtkGetMacro(Gravity, double);
  ///@}

  ///@{
  /** Halfway up the one gas. */
  vtkSetMacro(Pressure, double);
  vtkGetMacro(Pressure, double);
  ///@}

  ///@{
  /** Of the one gas's first velocity. */
  vtkSetMacro(Amplitude, double);
  vtkGetMacro(Amplitude, double);
  ///@}

  ///@{
  /** Across the box, for Rayleigh-Taylor. */
  vtkSetMacro(NumberOfWaves, int);
  vtkGetMacro(NumberOfWaves, int);
  ///@}

  ///@{
  /** The tube's left pressure over its right one. */
  vtkSetMacro(PressureRatio, double);
  vtkGetMacro(PressureRatio, double);
  ///@}

  ///@{
  /** Of the shock that hits the bubble. */
  vtkSetMacro(MachNumber, double);
  vtkGetMacro(MachNumber, double);
  ///@}

  vtkGyreCompressibleFlow(const vtkGyreCompressibleFlow&) = delete;
  void operator=(const vtkGyreCompressibleFlow&) = delete;

protected:
  vtkGyreCompressibleFlow();
  ~vtkGyreCompressibleFlow() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif

private:
#ifndef __VTK_WRAP__
  gyre::Scenario DescribeOneGas() const;
  gyre::Scenario DescribeTwoGases() const;
#endif

  int Problem = 0;
  double Gamma = 1.4;
  double SecondGamma = 1.667;
  double DensityRatio = 0;
  double Gravity = 1;
  double Pressure = 2.5;
  double Amplitude = 0.02;
  int NumberOfWaves = 2;
  double PressureRatio = 10;
  double MachNumber = 1.22;
};

#endif
