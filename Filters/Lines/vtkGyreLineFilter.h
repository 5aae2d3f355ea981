#ifndef vtkGyreLineFilter_h
#define vtkGyreLineFilter_h

#include "Properties/LineFilter.h"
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
  GYRE_LINE_FILTER_PROPERTIES();

  /** The seeds: the points of any dataset, or collection of them. */
  void SetSourceConnection(vtkAlgorithmOutput* source) { this->SetInputConnection(1, source); }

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

private:
  std::string SeedRefusal;
};

#endif
