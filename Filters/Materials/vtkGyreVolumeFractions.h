#ifndef vtkGyreVolumeFractions_h
#define vtkGyreVolumeFractions_h

#include "Properties/VolumeFractions.h"
#include "vtkGyreMeshFilter.h"

/**
 * @class vtkGyreVolumeFractions
 * @brief Each cell's fractions and centroids of the materials that shapes and surfaces lay down.
 *
 * Port 1 takes any number of surfaces, which the shapes count from 0.
 */
class VTKGYREFILTERS_EXPORT vtkGyreVolumeFractions : public vtkGyreMeshFilter {
public:
  static vtkGyreVolumeFractions* New();
  vtkTypeMacro(vtkGyreVolumeFractions, vtkGyreMeshFilter);
  GYRE_VOLUME_FRACTIONS_PROPERTIES();

protected:
  vtkGyreVolumeFractions();
  ~vtkGyreVolumeFractions() override = default;

  int FillInputPortInformation(int port, vtkInformation* information) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
