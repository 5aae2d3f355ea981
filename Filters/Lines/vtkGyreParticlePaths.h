#ifndef vtkGyreParticlePaths_h
#define vtkGyreParticlePaths_h

#include "Properties/ParticlePaths.h"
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
  GYRE_PARTICLE_PATHS_PROPERTIES();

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

  /** The state at the last time step that the last update reached. */
  std::unique_ptr<Stepper> Checkpoint;
#endif
};

#endif
