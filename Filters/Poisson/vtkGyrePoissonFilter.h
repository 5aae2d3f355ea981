#ifndef vtkGyrePoissonFilter_h
#define vtkGyrePoissonFilter_h

#include "vtkGyreMeshFilter.h"

#ifndef __VTK_WRAP__
namespace gyre {
struct HostArray;
struct MaskedField;
struct OptionalField;
struct SolveOptions;
struct SolveReport;
} // namespace gyre
class vtkDataSet;
#endif

/**
 * @class vtkGyrePoissonFilter
 * @brief The base of the filters that solve a Poisson equation.
 *
 * Input array 0 is the field. Array 1 is optional: a mask that is zero where the mesh has holes.
 */
class VTKGYREFILTERS_EXPORT vtkGyrePoissonFilter : public vtkGyreMeshFilter {
public:
  vtkTypeMacro(vtkGyrePoissonFilter, vtkGyreMeshFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  ///@{
  /** The residual's 2-norm to reach, over that of the zero guess. */
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);
  ///@}

  ///@{
  /** The solver stops here, with a warning, if it has not reached the tolerance. */
  vtkSetMacro(MaximumIterations, int);
  vtkGetMacro(MaximumIterations, int);
  ///@}

  /** Whether the last update found the multigrid hierarchy of its first equation on the device already. */
  vtkGetMacro(LastHierarchyReused, bool);

  vtkGyrePoissonFilter(const vtkGyrePoissonFilter&) = delete;
  void operator=(const vtkGyrePoissonFilter&) = delete;

protected:
  vtkGyrePoissonFilter() = default;
  ~vtkGyrePoissonFilter() override = default;

  double EstimateCoreSeconds(vtkInformationVector** inputs) override;

#ifndef __VTK_WRAP__
  /** Checks the shared properties, and then does as PrepareMesh(). */
  gyre::MeshWork PrepareSolve(vtkDataObject* input, const char* arrayProperty, gyre::FieldKind kind);
  gyre::SolveOptions OptionsFor(const gyre::MeshWork& work) const;

  /** The name of an optional input array. Unset, it is that of its property. */
  std::string OptionalName(int index, const char* property);
  /** For cell data it is looked for on points too. Throws gyre::Error if it is set and missing. Collective.
   */
  gyre::OptionalField ReadOptional(const gyre::MeshWork& work, int index, const char* property,
                                   gyre::FieldKind kind);
  /** The field and its mask. Collective. */
  gyre::MaskedField ReadMasked(const gyre::MeshWork& work);

  /** Warns if the solve for this array missed the tolerance, or its mesh is unfit. */
  void WarnOfTrouble(const gyre::SolveReport& report, const char* array);
  static void AddResult(const gyre::MeshWork& work, const std::vector<vtkDataSet*>& targets,
                        const gyre::HostArray& result, const char* name);

  bool LastHierarchyReused = false;
#endif

private:
  double Tolerance = 1e-8;
  int MaximumIterations = 1000;
};

#endif
