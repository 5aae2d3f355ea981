#ifndef vtkGyrePoissonFilter_h
#define vtkGyrePoissonFilter_h

#include "Properties/PoissonFilter.h"
#include "vtkGyreMeshFilter.h"

#ifndef __VTK_WRAP__
namespace gyre {
struct MaskedField;
struct OptionalField;
struct SolveOptions;
} // namespace gyre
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
  GYRE_POISSON_FILTER_PROPERTIES();

protected:
  vtkGyrePoissonFilter() = default;
  ~vtkGyrePoissonFilter() override = default;

  double EstimateCoreSeconds(vtkInformationVector** inputs) override;

#ifndef __VTK_WRAP__
  /** PrepareMesh(), as the first part of the progress. */
  gyre::MeshWork PrepareSolve(vtkDataObject* input, const char* arrayProperty, gyre::FieldKind kind);
  gyre::SolveOptions OptionsFor(const gyre::MeshWork& work) const;

  /** The name of an optional input array. Unset, it is that of its property. */
  std::string OptionalName(int index, const char* property);
  /** Reads an optional input array. For a field on cells, a point array will do too. Throws gyre::Error if
   * the property names an array that is missing. Collective. */
  gyre::OptionalField ReadOptional(const gyre::MeshWork& work, int index, const char* property,
                                   gyre::FieldKind kind);
  /** The field and its mask. Collective. */
  gyre::MaskedField ReadMasked(const gyre::MeshWork& work);
#endif
};

#endif
