#ifndef vtkGyreSurfaceCurvature_h
#define vtkGyreSurfaceCurvature_h

#include "Properties/SurfaceCurvature.h"
#include "vtkGyreMeshFilter.h"

/**
 * @class vtkGyreSurfaceCurvature
 * @brief Normals and curvatures at the points of a surface, from a least-squares quadric.
 *
 * The output is the input with five more point arrays. For solids the surface is their boundary.
 */
class VTKGYREFILTERS_EXPORT vtkGyreSurfaceCurvature : public vtkGyreMeshFilter {
public:
  static vtkGyreSurfaceCurvature* New();
  vtkTypeMacro(vtkGyreSurfaceCurvature, vtkGyreMeshFilter);
  GYRE_SURFACE_CURVATURE_PROPERTIES();

protected:
  vtkGyreSurfaceCurvature() = default;
  ~vtkGyreSurfaceCurvature() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
