#ifndef vtkGyreFrontTracking_h
#define vtkGyreFrontTracking_h

#include "Properties/FrontTracking.h"
#include "vtkGyreMeshFilter.h"

#include <optional>

#ifndef __VTK_WRAP__
namespace gyre {
class LoadedFlow;
template <class Data>
struct LoadedStep;
struct Frames;
struct FrontOptions;
struct FrontView;
class TimeSteps;
} // namespace gyre
#endif

/**
 * @class vtkGyreFrontTracking
 * @brief Moves a surface by dx/dt = u + n (a - b H), from StartTime to the time that is asked for.
 *
 * Input 0 is the surface, and the optional input 1 a flow. Output 0 is the front, and output 1 a table of its
 * measures at each frame so far. When only the time has moved on since the last update, it goes on from
 * there.
 */
class VTKGYREFILTERS_EXPORT vtkGyreFrontTracking : public vtkGyreMeshFilter {
public:
  static vtkGyreFrontTracking* New();
  vtkTypeMacro(vtkGyreFrontTracking, vtkGyreMeshFilter);
  GYRE_FRONT_TRACKING_PROPERTIES();

protected:
  vtkGyreFrontTracking();
  ~vtkGyreFrontTracking() override;

  int FillInputPortInformation(int port, vtkInformation* information) override;
  int FillOutputPortInformation(int port, vtkInformation* information) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;
  int FieldPort() const override { return 1; }
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
#ifndef __VTK_WRAP__
  struct Stepper;

  /** Null unless a flow is both given and chosen. */
  vtkInformation* FlowInformation();
  gyre::Frames ChooseFrames();
  double ChooseTime();
  /** Null where the input has no surface. */
  std::unique_ptr<Stepper> StartStepper(const gyre::FrontOptions& options);
  /** The times at which the flow is read. */
  gyre::TimeSteps ChooseFlowSteps();
  gyre::LoadedStep<gyre::LoadedFlow> LoadFlowStep(std::optional<double> time);
  void Report(const gyre::FrontView& view, const gyre::FrontOptions& options);

  /** The state after the last whole step that the last update took. */
  std::unique_ptr<Stepper> Checkpoint;
  std::optional<double> AskedTime;
#endif
};

#endif
