#ifndef vtkGyreInterfaceReconstruction_h
#define vtkGyreInterfaceReconstruction_h

#include "Properties/InterfaceReconstruction.h"
#include "vtkGyreMeshFilter.h"

/**
 * @class vtkGyreInterfaceReconstruction
 * @brief Cuts each cell into one piece a material, from its volume fractions.
 *
 * Port 0 is an unstructured grid of the pieces, and port 1 poly data of the interfaces between them.
 */
class VTKGYREFILTERS_EXPORT vtkGyreInterfaceReconstruction : public vtkGyreMeshFilter {
public:
  static vtkGyreInterfaceReconstruction* New();
  vtkTypeMacro(vtkGyreInterfaceReconstruction, vtkGyreMeshFilter);
  GYRE_INTERFACE_RECONSTRUCTION_PROPERTIES();

protected:
  vtkGyreInterfaceReconstruction();
  ~vtkGyreInterfaceReconstruction() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};

#endif
