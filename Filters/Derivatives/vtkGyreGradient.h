#ifndef vtkGyreGradient_h
#define vtkGyreGradient_h

#include "vtkGyreMeshFilter.h"

/**
 * @class vtkGyreGradient
 * @brief The gradient of input array 0, and the quantities that follow from a velocity gradient.
 */
class VTKGYREFILTERS_EXPORT vtkGyreGradient : public vtkGyreMeshFilter {
public:
  static vtkGyreGradient* New();
  vtkTypeMacro(vtkGyreGradient, vtkGyreMeshFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Methods { GREEN_GAUSS, LEAST_SQUARES, FINITE_VOLUME };
  enum ResultLocations { SAME_AS_INPUT, CELLS, POINTS };

  ///@{
  /** One of Methods. */
  vtkSetMacro(Method, int);
  vtkGetMacro(Method, int);
  ///@}

  ///@{
  /** One of ResultLocations. */
  vtkSetMacro(ResultLocation, int);
  vtkGetMacro(ResultLocation, int);
  ///@}

  ///@{
  /** Whether boundary blocks that carry a cell array give its values on their faces. On by default. */
  vtkSetMacro(UseBoundaryValues, bool);
  vtkGetMacro(UseBoundaryValues, bool);
  ///@}

  ///@{
  /** Whether, and under what name, to output the gradient; component 3 i + j is du_i/dx_j. On by default. */
  vtkSetMacro(ComputeGradient, bool);
  vtkGetMacro(ComputeGradient, bool);
  vtkSetStdStringFromCharMacro(ResultArrayName);
  vtkGetCharFromStdStringMacro(ResultArrayName);
  ///@}

  ///@{
  /** Whether, and under what name, to output the divergence. */
  vtkSetMacro(ComputeDivergence, bool);
  vtkGetMacro(ComputeDivergence, bool);
  vtkSetStdStringFromCharMacro(DivergenceArrayName);
  vtkGetCharFromStdStringMacro(DivergenceArrayName);
  ///@}

  ///@{
  /** Whether, and under what name, to output the vorticity. */
  vtkSetMacro(ComputeVorticity, bool);
  vtkGetMacro(ComputeVorticity, bool);
  vtkSetStdStringFromCharMacro(VorticityArrayName);
  vtkGetCharFromStdStringMacro(VorticityArrayName);
  ///@}

  ///@{
  /** Whether, and under what name, to output Q = -tr(J J)/2. */
  vtkSetMacro(ComputeQCriterion, bool);
  vtkGetMacro(ComputeQCriterion, bool);
  vtkSetStdStringFromCharMacro(QCriterionArrayName);
  vtkGetCharFromStdStringMacro(QCriterionArrayName);
  ///@}

  ///@{
  /** Whether, and under what name, to output lambda-2. */
  vtkSetMacro(ComputeLambda2, bool);
  vtkGetMacro(ComputeLambda2, bool);
  vtkSetStdStringFromCharMacro(Lambda2ArrayName);
  vtkGetCharFromStdStringMacro(Lambda2ArrayName);
  ///@}

  ///@{
  /** Whether, and under what name, to output the imaginary part of J's eigenvalues. */
  vtkSetMacro(ComputeSwirlingStrength, bool);
  vtkGetMacro(ComputeSwirlingStrength, bool);
  vtkSetStdStringFromCharMacro(SwirlingStrengthArrayName);
  vtkGetCharFromStdStringMacro(SwirlingStrengthArrayName);
  ///@}

  ///@{
  /** Whether, and under what name, to output the vorticity normal to the plane of swirl. */
  vtkSetMacro(ComputeEigenHelicity, bool);
  vtkGetMacro(ComputeEigenHelicity, bool);
  vtkSetStdStringFromCharMacro(EigenHelicityArrayName);
  vtkGetCharFromStdStringMacro(EigenHelicityArrayName);
  ///@}

  vtkGyreGradient(const vtkGyreGradient&) = delete;
  void operator=(const vtkGyreGradient&) = delete;

protected:
  vtkGyreGradient() = default;
  ~vtkGyreGradient() override = default;

  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Method = GREEN_GAUSS;
  int ResultLocation = SAME_AS_INPUT;
  bool UseBoundaryValues = true;
  bool ComputeGradient = true;
  bool ComputeDivergence = false;
  bool ComputeVorticity = false;
  bool ComputeQCriterion = false;
  bool ComputeLambda2 = false;
  bool ComputeSwirlingStrength = false;
  bool ComputeEigenHelicity = false;
  std::string ResultArrayName = "Gradient";
  std::string DivergenceArrayName = "Divergence";
  std::string VorticityArrayName = "Vorticity";
  std::string QCriterionArrayName = "Q Criterion";
  std::string Lambda2ArrayName = "Lambda2";
  std::string SwirlingStrengthArrayName = "Swirling Strength";
  std::string EigenHelicityArrayName = "Eigen Helicity";
};

#endif
