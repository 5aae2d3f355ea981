#ifndef vtkGyreFrontTracking_h
#define vtkGyreFrontTracking_h

#include "vtkGyreMeshFilter.h"

#include <optional>

#ifndef __VTK_WRAP__
namespace gyre {
class LoadedFlow;
template <class Data>
struct LoadedStep;
struct FrontSchedule;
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
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Velocities { FLOW, DEFORMATION, SHEAR, NONE };
  enum TopologyChanges { CHANGES_OFF, CHANGES_ON, CHANGES_AUTO };

  ///@{
  /** Where u comes from: one of Velocities. FLOW without a flow is NONE. */
  vtkSetMacro(Velocity, int);
  vtkGetMacro(Velocity, int);
  ///@}

  ///@{
  /** The time after which the two test fields have brought each point back. */
  vtkSetMacro(Period, double);
  vtkGetMacro(Period, double);
  ///@}

  ///@{
  /** a and b. */
  vtkSetMacro(NormalSpeed, double);
  vtkGetMacro(NormalSpeed, double);
  vtkSetMacro(CurvatureCoefficient, double);
  vtkGetMacro(CurvatureCoefficient, double);
  ///@}

  ///@{
  /** The frames. An EndTime of 0 is automatic, unless StartTime is negative. */
  vtkSetMacro(StartTime, double);
  vtkGetMacro(StartTime, double);
  vtkSetMacro(EndTime, double);
  vtkGetMacro(EndTime, double);
  vtkSetMacro(NumberOfFrames, int);
  vtkGetMacro(NumberOfFrames, int);
  ///@}

  ///@{
  /** The longest step, and the longest edge. 0 is automatic. */
  vtkSetMacro(TimeStep, double);
  vtkGetMacro(TimeStep, double);
  vtkSetMacro(EdgeLength, double);
  vtkGetMacro(EdgeLength, double);
  ///@}

  ///@{
  /** The steps between remeshings; 0 never remeshes. */
  vtkSetMacro(RemeshInterval, int);
  vtkGetMacro(RemeshInterval, int);
  ///@}

  ///@{
  /** Whether closed fronts merge, split and vanish: one of TopologyChanges. */
  vtkSetMacro(AllowTopologyChanges, int);
  vtkGetMacro(AllowTopologyChanges, int);
  ///@}

  ///@{
  /** A front that needs more is an error. */
  vtkSetMacro(MaximumTriangles, int);
  vtkGetMacro(MaximumTriangles, int);
  ///@}

  ///@{
  /** Whether the flow's boundary blocks give the velocity on the faces that they cover. */
  vtkSetMacro(UseBoundaryValues, bool);
  vtkGetMacro(UseBoundaryValues, bool);
  ///@}

  /** The steps that the last update took. */
  vtkGetMacro(LastStepCount, vtkIdType);

  /** Its seconds for geometry, propagation, remeshing and topology changes. */
  vtkGetVectorMacro(LastFrontTimings, double, 4);

  vtkGyreFrontTracking(const vtkGyreFrontTracking&) = delete;
  void operator=(const vtkGyreFrontTracking&) = delete;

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
  gyre::FrontSchedule Schedule() const;
  gyre::Frames ChooseFrames();
  gyre::FrontOptions ChooseOptions();
  double ChooseTime();
  /** Null where the input has no surface. */
  std::unique_ptr<Stepper> StartStepper(const gyre::FrontOptions& options);
  /** The times at which the flow is read. */
  gyre::TimeSteps ChooseFlowSteps();
  gyre::LoadedStep<gyre::LoadedFlow> LoadFlowStep(std::optional<double> time);
  void Report(const gyre::FrontView& view, const gyre::FrontOptions& options);

  /** At the last whole step that the last update took. */
  std::unique_ptr<Stepper> Checkpoint;
  std::optional<double> AskedTime;
#endif

  int Velocity = FLOW;
  double Period = 3;
  double NormalSpeed = 0;
  double CurvatureCoefficient = 0;
  double StartTime = 0;
  double EndTime = 0;
  int NumberOfFrames = 51;
  double TimeStep = 0;
  double EdgeLength = 0;
  int RemeshInterval = 2;
  int AllowTopologyChanges = CHANGES_AUTO;
  int MaximumTriangles = 10000000;
  bool UseBoundaryValues = true;
  vtkIdType LastStepCount = 0;
  double LastFrontTimings[4] = {};
};

#endif
