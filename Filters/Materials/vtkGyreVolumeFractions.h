#ifndef vtkGyreVolumeFractions_h
#define vtkGyreVolumeFractions_h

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
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Methods { EXACT, SAMPLING };

  /** Empties port 1. */
  void RemoveAllSurfaces();

  ///@{
  /** The shapes as text, or a file of such text; not both. */
  vtkSetStdStringFromCharMacro(Shapes);
  vtkGetCharFromStdStringMacro(Shapes);
  vtkSetStdStringFromCharMacro(ShapesFile);
  vtkGetCharFromStdStringMacro(ShapesFile);
  ///@}

  ///@{
  /** One of Methods. */
  vtkSetMacro(Method, int);
  vtkGetMacro(Method, int);
  ///@}

  ///@{
  /** For sampling: the points in each mixed cell, and what shifts their pattern. */
  vtkSetMacro(SamplesPerCell, int);
  vtkGetMacro(SamplesPerCell, int);
  vtkSetMacro(RandomSeed, int);
  vtkGetMacro(RandomSeed, int);
  ///@}

  ///@{
  /** Whether to add each material's centroids. On by default. */
  vtkSetMacro(ComputeCentroids, bool);
  vtkGetMacro(ComputeCentroids, bool);
  ///@}

  /** The samples that the last update tested, on all ranks. */
  vtkGetMacro(LastSampleCount, double);

  vtkGyreVolumeFractions(const vtkGyreVolumeFractions&) = delete;
  void operator=(const vtkGyreVolumeFractions&) = delete;

protected:
  vtkGyreVolumeFractions();
  ~vtkGyreVolumeFractions() override = default;

  int FillInputPortInformation(int port, vtkInformation* information) override;
  double EstimateCoreSeconds(vtkInformationVector** inputs) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  std::string Shapes;
  std::string ShapesFile;
  int Method = EXACT;
  int SamplesPerCell = 50000;
  int RandomSeed = 0;
  bool ComputeCentroids = true;
  double LastSampleCount = 0;
};

#endif
