#ifndef vtkGyreParticlePaths_h
#define vtkGyreParticlePaths_h

#include "vtkGyreLineFilter.h"

#ifndef __VTK_WRAP__
namespace gyre {
class LoadedFlow;
template <class Data>
struct LoadedStep;
struct ParticleSchedule;
} // namespace gyre
#endif

/**
 * @class vtkGyreParticlePaths
 * @brief Pathlines or streaklines from StartTime to the time that is asked for, or else to the last.
 *
 * It updates its input once for each time step, and holds two of them. When only the time has moved on since
 * the last update, it goes on from there.
 */
class VTKGYREFILTERS_EXPORT vtkGyreParticlePaths : public vtkGyreLineFilter {
public:
  static vtkGyreParticlePaths* New();
  vtkTypeMacro(vtkGyreParticlePaths, vtkGyreLineFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum LineTypes { PATHLINES, STREAKLINES };

  ///@{
  /** When the first particles leave the seeds. One before the first time step means that step. */
  vtkSetMacro(StartTime, double);
  vtkGetMacro(StartTime, double);
  ///@}

  ///@{
  /** One of LineTypes. */
  vtkSetMacro(LineType, int);
  vtkGetMacro(LineType, int);
  ///@}

  ///@{
  /** For streaklines: the particles that leave each seed between two time steps. */
  vtkSetMacro(ReleasesPerStep, int);
  vtkGetMacro(ReleasesPerStep, int);
  ///@}

  vtkGyreParticlePaths(const vtkGyreParticlePaths&) = delete;
  void operator=(const vtkGyreParticlePaths&) = delete;

protected:
  vtkGyreParticlePaths();
  ~vtkGyreParticlePaths() override;

  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
#ifndef __VTK_WRAP__
  struct Stepper;

  gyre::ParticleSchedule Schedule();

  /** Whether the last update's particles can go on to this schedule's end. */
  bool CanResume(const gyre::ParticleSchedule& schedule);
  /** Updates the input to this time, and loads its flow. The first step chooses the arrays. */
  gyre::LoadedStep<gyre::LoadedFlow> LoadTimeStep(double time, Stepper& stepper);

  /** At the last time step that the last update reached. */
  std::unique_ptr<Stepper> Checkpoint;
#endif

  double StartTime = 0;
  int LineType = PATHLINES;
  int ReleasesPerStep = 1;
};

#endif
