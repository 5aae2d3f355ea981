#ifndef vtkGyreSurfaceCurvature_h
#define vtkGyreSurfaceCurvature_h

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
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Stencils { TWO_RING, ONE_AND_A_HALF_RING };

  ///@{
  /** One of Stencils. */
  vtkSetMacro(Stencil, int);
  vtkGetMacro(Stencil, int);
  ///@}

  vtkGyreSurfaceCurvature(const vtkGyreSurfaceCurvature&) = delete;
  void operator=(const vtkGyreSurfaceCurvature&) = delete;

protected:
  vtkGyreSurfaceCurvature() = default;
  ~vtkGyreSurfaceCurvature() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Stencil = TWO_RING;
};

#endif
