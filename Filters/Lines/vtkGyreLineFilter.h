#ifndef vtkGyreLineFilter_h
#define vtkGyreLineFilter_h

#include "vtkGyreMeshFilter.h"

#ifndef __VTK_WRAP__
namespace gyre {
class LoadedFlow;
struct FlowOptions;
struct LineNames;
struct TraceOptions;
} // namespace gyre
#endif

/**
 * @class vtkGyreLineFilter
 * @brief The base of the filters that follow the velocity in input array 0 from the points of input 1.
 *
 * Every line is whole on one rank, and the ranks share the seeds evenly.
 */
class VTKGYREFILTERS_EXPORT vtkGyreLineFilter : public vtkGyreMeshFilter {
public:
  vtkTypeMacro(vtkGyreLineFilter, vtkGyreMeshFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Integrators { RUNGE_KUTTA2, RUNGE_KUTTA4, RUNGE_KUTTA45 };
  enum Units { LENGTH_UNIT = 1, CELL_LENGTH_UNIT };
  enum PeriodicLineForms { WRAP, UNROLL };

  /** The seeds: the points of any dataset, or collection of them. */
  void SetSourceConnection(vtkAlgorithmOutput* source) { this->SetInputConnection(1, source); }

  ///@{
  /** One of Integrators. */
  vtkSetMacro(IntegratorType, int);
  vtkGetMacro(IntegratorType, int);
  ///@}

  ///@{
  /** One of Units, for the three steps. A cell's length is the diagonal of its bounding box. */
  vtkSetMacro(IntegrationStepUnit, int);
  vtkGetMacro(IntegrationStepUnit, int);
  ///@}

  ///@{
  /** The step of the fixed methods, and the first of the adaptive one. */
  vtkSetMacro(InitialIntegrationStep, double);
  vtkGetMacro(InitialIntegrationStep, double);
  ///@}

  ///@{
  /** The shortest adaptive step. */
  vtkSetMacro(MinimumIntegrationStep, double);
  vtkGetMacro(MinimumIntegrationStep, double);
  ///@}

  ///@{
  /** The longest adaptive step. */
  vtkSetMacro(MaximumIntegrationStep, double);
  vtkGetMacro(MaximumIntegrationStep, double);
  ///@}

  ///@{
  /** The error allowed in one adaptive step, over the mesh's diagonal. */
  vtkSetMacro(MaximumError, double);
  vtkGetMacro(MaximumError, double);
  ///@}

  ///@{
  /** The most steps of a streamline, or of a particle between two time steps. */
  vtkSetMacro(MaximumNumberOfSteps, int);
  vtkGetMacro(MaximumNumberOfSteps, int);
  ///@}

  ///@{
  /** The widest gap between two faces that a line crosses, over the cell's shortest edge. */
  vtkSetMacro(GapTolerance, double);
  vtkGetMacro(GapTolerance, double);
  ///@}

  ///@{
  /** Whether the velocity on boundary blocks keeps lines out of walls. On by default. */
  vtkSetMacro(UseBoundaryValues, bool);
  vtkGetMacro(UseBoundaryValues, bool);
  ///@}

  ///@{
  /** Whether the input's other arrays are sampled along the lines. On by default. */
  vtkSetMacro(InterpolateArrays, bool);
  vtkGetMacro(InterpolateArrays, bool);
  ///@}

  ///@{
  /** One of Frames. */
  vtkSetMacro(Frame, int);
  vtkGetMacro(Frame, int);
  ///@}

  ///@{
  /** One of PeriodicLineForms. */
  vtkSetMacro(PeriodicLines, int);
  vtkGetMacro(PeriodicLines, int);
  ///@}

  vtkGyreLineFilter(const vtkGyreLineFilter&) = delete;
  void operator=(const vtkGyreLineFilter&) = delete;

protected:
  vtkGyreLineFilter();
  ~vtkGyreLineFilter() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  int RequestUpdateExtent(vtkInformation* request, vtkInformationVector** inputs,
                          vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;

#ifndef __VTK_WRAP__
  /** Throws gyre::Error for an impossible property, or number of seeds. */
  gyre::TraceOptions ChooseOptions() const;

  /** As PrepareMesh(), but there is no mesh either where its cells are lines. */
  gyre::MeshWork PrepareFlowMesh(vtkDataObject* input);

  /** Chooses the arrays to carry. Collective. */
  gyre::LineNames ChooseNames(const gyre::MeshWork& work, bool withVorticity) const;

  /** Collective. */
  std::unique_ptr<gyre::LoadedFlow> LoadFlow(const gyre::MeshWork& work, const gyre::LineNames& names,
                                             gyre::FlowOptions options);
#endif

  /** Warns of seeds that lie outside, and says why there is no line at all. Collective. */
  void ExplainMissingLines(vtkIdType seeds, vtkIdType outsideHere, bool hasLinesHere);

private:
  int IntegratorType = RUNGE_KUTTA45;
  int IntegrationStepUnit = CELL_LENGTH_UNIT;
  double InitialIntegrationStep = 0.2;
  double MinimumIntegrationStep = 0.01;
  double MaximumIntegrationStep = 0.5;
  double MaximumError = 1e-6;
  int MaximumNumberOfSteps = 2000;
  double GapTolerance = 1e-3;
  bool UseBoundaryValues = true;
  bool InterpolateArrays = true;
  int Frame = ABSOLUTE_FRAME;
  int PeriodicLines = WRAP;
  std::string SeedRefusal;
};

#endif
