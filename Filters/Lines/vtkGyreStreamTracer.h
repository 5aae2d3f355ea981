#ifndef vtkGyreStreamTracer_h
#define vtkGyreStreamTracer_h

#include "vtkGyreLineFilter.h"

/**
 * @class vtkGyreStreamTracer
 * @brief Streamlines from the seeds: one polyline a seed and direction, the forward ones first.
 */
class VTKGYREFILTERS_EXPORT vtkGyreStreamTracer : public vtkGyreLineFilter {
public:
  static vtkGyreStreamTracer* New();
  vtkTypeMacro(vtkGyreStreamTracer, vtkGyreLineFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Directions { FORWARD, BACKWARD, BOTH };

  ///@{
  /** One of Directions. */
  vtkSetMacro(IntegrationDirection, int);
  vtkGetMacro(IntegrationDirection, int);
  ///@}

  ///@{
  /** The greatest length of a line. Negative is the mesh's longest side. */
  vtkSetMacro(MaximumPropagation, double);
  vtkGetMacro(MaximumPropagation, double);
  ///@}

  ///@{
  /** A line ends at this speed; 0 is a tiny share of the flow's top speed. */
  vtkSetMacro(TerminalSpeed, double);
  vtkGetMacro(TerminalSpeed, double);
  ///@}

  ///@{
  /** Whether to add Vorticity, AngularVelocity, Rotation and Normals. On by default. */
  vtkSetMacro(ComputeVorticity, bool);
  vtkGetMacro(ComputeVorticity, bool);
  ///@}

  ///@{
  /** Whether lines run on the walls of a 3D mesh that has any. Off by default. */
  vtkSetMacro(SurfaceStreamlines, bool);
  vtkGetMacro(SurfaceStreamlines, bool);
  ///@}

  vtkGyreStreamTracer(const vtkGyreStreamTracer&) = delete;
  void operator=(const vtkGyreStreamTracer&) = delete;

protected:
  vtkGyreStreamTracer() = default;
  ~vtkGyreStreamTracer() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int IntegrationDirection = BOTH;
  double MaximumPropagation = -1;
  double TerminalSpeed = 0;
  bool ComputeVorticity = true;
  bool SurfaceStreamlines = false;
};

#endif
