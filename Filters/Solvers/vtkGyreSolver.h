#ifndef vtkGyreSolver_h
#define vtkGyreSolver_h

#include "Properties/Solver.h"
#include "vtkGyreAlgorithm.h"

#ifndef __VTK_WRAP__
namespace gyre {
struct Frames;
struct Scenario;
} // namespace gyre
#endif

/**
 * @class vtkGyreSolver
 * @brief The base of the sources that run a simulation up to the time that is asked for.
 *
 * Output 0 is an image, and output 1 a table of measures at each frame so far. The state stays on the device:
 * a later time goes on from it, and an earlier time or a changed property starts again. The first rank does
 * all the work, and the others' outputs are empty.
 */
class VTKGYREFILTERS_EXPORT vtkGyreSolver : public vtkGyreAlgorithm {
public:
  vtkTypeMacro(vtkGyreSolver, vtkGyreAlgorithm);
  GYRE_SOLVER_PROPERTIES();

protected:
  enum Ports { IMAGE_PORT, TABLE_PORT, FRONT_PORT };

  vtkGyreSolver();
  ~vtkGyreSolver() override;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;
  bool SharesWorkAmongRanks() const override { return false; }

#ifndef __VTK_WRAP__
  /** Throws gyre::Error for an impossible property. */
  virtual gyre::Scenario Describe() const = 0;
#endif

private:
#ifndef __VTK_WRAP__
  struct Checkpoint;

  gyre::Frames ChooseFrames(const gyre::Scenario& scenario) const;
  bool IsWorkingRank();

  std::unique_ptr<Checkpoint> Reached;
#endif

  double AskedTime = 0;
};

#endif
