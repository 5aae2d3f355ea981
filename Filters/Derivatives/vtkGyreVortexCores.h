#ifndef vtkGyreVortexCores_h
#define vtkGyreVortexCores_h

#include "Properties/VortexCores.h"
#include "vtkGyreMeshFilter.h"

/**
 * @class vtkGyreVortexCores
 * @brief The vortex cores of the velocity in input array 0: one polyline each, or one vertex in 2D.
 *
 * The first rank's output holds all cores whole.
 */
class VTKGYREFILTERS_EXPORT vtkGyreVortexCores : public vtkGyreMeshFilter {
public:
  static vtkGyreVortexCores* New();
  vtkTypeMacro(vtkGyreVortexCores, vtkGyreMeshFilter);
  GYRE_VORTEX_CORES_PROPERTIES();

protected:
  vtkGyreVortexCores() = default;
  ~vtkGyreVortexCores() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
