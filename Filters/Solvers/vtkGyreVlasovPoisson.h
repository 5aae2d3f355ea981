#ifndef vtkGyreVlasovPoisson_h
#define vtkGyreVlasovPoisson_h

#include "vtkGyreSolver.h"

/**
 * @class vtkGyreVlasovPoisson
 * @brief Electrons in the phase space of x and v: the two-stream instability, and Landau damping.
 */
class VTKGYREFILTERS_EXPORT vtkGyreVlasovPoisson : public vtkGyreSolver {
public:
  static vtkGyreVlasovPoisson* New();
  vtkTypeMacro(vtkGyreVlasovPoisson, vtkGyreSolver);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Problems { TWO_STREAM, LANDAU_DAMPING };

  ///@{
  /** One of Problems. */
  vtkSetMacro(Problem, int);
  vtkGetMacro(Problem, int);
  ///@}

  ///@{
  /** That of the one wave that fills the box; 0 is the problem's usual one. */
  vtkSetMacro(WaveNumber, double);
  vtkGetMacro(WaveNumber, double);
  ///@}

  ///@{
  /** Of the two streams, in thermal speeds. */
  vtkSetMacro(BeamSpeed, double);
  vtkGetMacro(BeamSpeed, double);
  ///@}

  ///@{
  /** Of the density's first ripple. */
  vtkSetMacro(Amplitude, double);
  vtkGetMacro(Amplitude, double);
  ///@}

  vtkGyreVlasovPoisson(const vtkGyreVlasovPoisson&) = delete;
  void operator=(const vtkGyreVlasovPoisson&) = delete;

protected:
  vtkGyreVlasovPoisson() = default;
  ~vtkGyreVlasovPoisson() override = default;

#ifndef __VTK_WRAP__
  gyre::Scenario Describe() const override;
#endif

private:
  int Problem = 0;
  double WaveNumber = 0;
  double BeamSpeed = 2.4;
  double Amplitude = 0.001;
};

#endif
