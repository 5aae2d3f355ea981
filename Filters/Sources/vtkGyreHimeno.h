#ifndef vtkGyreHimeno_h
#define vtkGyreHimeno_h

#include "vtkGyreAlgorithm.h"

/**
 * @class vtkGyreHimeno
 * @brief Himeno's benchmark, as an image with the array "Pressure" and the field data "Gosa".
 */
class VTKGYREFILTERS_EXPORT vtkGyreHimeno : public vtkGyreAlgorithm {
public:
  static vtkGyreHimeno* New();
  vtkTypeMacro(vtkGyreHimeno, vtkGyreAlgorithm);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Sizes { XS, S, M, L, XL };

  ///@{
  /** One of Sizes. */
  vtkSetMacro(Size, int);
  vtkGetMacro(Size, int);
  ///@}

  ///@{
  /** The number of Jacobi iterations. */
  vtkSetMacro(Iterations, int);
  vtkGetMacro(Iterations, int);
  ///@}

  vtkGyreHimeno(const vtkGyreHimeno&) = delete;
  void operator=(const vtkGyreHimeno&) = delete;

protected:
  vtkGyreHimeno();
  ~vtkGyreHimeno() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  int RequestDataObject(vtkInformation* request, vtkInformationVector** inputs,
                        vtkInformationVector* outputs) override;
  int RequestInformation(vtkInformation* request, vtkInformationVector** inputs,
                         vtkInformationVector* outputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;

private:
  int Size = S;
  int Iterations = 3;
};

#endif
