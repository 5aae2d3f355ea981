#ifndef vtkGyreInterfaceReconstruction_h
#define vtkGyreInterfaceReconstruction_h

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
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Methods { MOMENT_OF_FLUID, YOUNGS };

  ///@{
  /** One of Methods. */
  vtkSetMacro(Method, int);
  vtkGetMacro(Method, int);
  ///@}

  ///@{
  /** The cell arrays that hold the fractions. Without any, they are found by their names. */
  void AddFractionArray(const char* name);
  void ClearFractionArrays();
  ///@}

  ///@{
  /** A material with this fraction or less is left out of a cell. */
  vtkSetMacro(MinimumFraction, double);
  vtkGetMacro(MinimumFraction, double);
  ///@}

  vtkGyreInterfaceReconstruction(const vtkGyreInterfaceReconstruction&) = delete;
  void operator=(const vtkGyreInterfaceReconstruction&) = delete;

protected:
  vtkGyreInterfaceReconstruction();
  ~vtkGyreInterfaceReconstruction() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Method = MOMENT_OF_FLUID;
  std::vector<std::string> FractionArrays;
  double MinimumFraction = 1e-12;
};

#endif
