#ifndef vtkGyreTestFlow_h
#define vtkGyreTestFlow_h

#include "vtkGyreAlgorithm.h"

/**
 * @class vtkGyreTestFlow
 * @brief An analytic flow on a cube of cells, with the array "Velocity" on points and on cells.
 */
class VTKGYREFILTERS_EXPORT vtkGyreTestFlow : public vtkGyreAlgorithm {
public:
  static vtkGyreTestFlow* New();
  vtkTypeMacro(vtkGyreTestFlow, vtkGyreAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Flows { ABC, LINEAR, TORNADO, DIPOLE, LAMB_OSEEN, DEFORMATION, SHEAR };
  enum CellTypes { TETRAHEDRA, HEXAHEDRA, MIXED, POLYHEDRA, IMAGE };

  ///@{
  /** One of Flows. */
  vtkSetMacro(Flow, int);
  vtkGetMacro(Flow, int);
  ///@}

  ///@{
  /** One of CellTypes. IMAGE gives image data, and the others an unstructured grid. */
  vtkSetMacro(CellType, int);
  vtkGetMacro(CellType, int);
  ///@}

  ///@{
  /** Cubes along each side. */
  vtkSetMacro(Resolution, int);
  vtkGetMacro(Resolution, int);
  ///@}

  ///@{
  /** The width of the interval that each coordinate moves within, in cube edges. */
  vtkSetMacro(Jitter, double);
  vtkGetMacro(Jitter, double);
  ///@}

  vtkGyreTestFlow(const vtkGyreTestFlow&) = delete;
  void operator=(const vtkGyreTestFlow&) = delete;

protected:
  vtkGyreTestFlow();
  ~vtkGyreTestFlow() override = default;

  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;

private:
  int Flow = ABC;
  int CellType = TETRAHEDRA;
  int Resolution = 32;
  double Jitter = 0;
};

#endif
