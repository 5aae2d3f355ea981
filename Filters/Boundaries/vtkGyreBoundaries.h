#ifndef vtkGyreBoundaries_h
#define vtkGyreBoundaries_h

#include "vtkGyreMeshFilter.h"

#include <array>

/**
 * @class vtkGyreBoundaries
 * @brief Shows what Gyre takes each boundary for, and overrides it.
 *
 * Output 0 is the input, with the settings added to its field data, where the Gyre filters downstream find
 * them. Output 1 has the boundary faces, with the cell arrays BoundaryKind and PatchId.
 */
class VTKGYREFILTERS_EXPORT vtkGyreBoundaries : public vtkGyreMeshFilter {
public:
  static vtkGyreBoundaries* New();
  vtkTypeMacro(vtkGyreBoundaries, vtkGyreMeshFilter);
  void PrintSelf(ostream& os, vtkIndent indent) override;

  enum Axisymmetries { AUTO, OFF, X, Y, Z };

  ///@{
  /** Blocks or groups by name, with * for any text. */
  void AddWall(const char* name) { this->AddName(WALLS, name); }
  void ClearWalls() { this->ClearNames(WALLS); }
  void AddOpening(const char* name) { this->AddName(OPENINGS, name); }
  void ClearOpenings() { this->ClearNames(OPENINGS); }
  void AddSymmetry(const char* name) { this->AddName(SYMMETRY, name); }
  void ClearSymmetry() { this->ClearNames(SYMMETRY); }
  void AddInterior(const char* name) { this->AddName(INTERIOR, name); }
  void ClearInterior() { this->ClearNames(INTERIOR); }
  ///@}

  ///@{
  /** Two names a pair. The shift or turn between them is found from their shapes. */
  void AddPeriodicSide(const char* name) { this->AddName(PERIODIC_PAIRS, name); }
  void ClearPeriodicPairs() { this->ClearNames(PERIODIC_PAIRS); }
  ///@}

  ///@{
  /** Along which axes opposite sides of the bounding box are a periodic pair. */
  vtkSetVector3Macro(PeriodicAxes, int);
  vtkGetVector3Macro(PeriodicAxes, int);
  ///@}

  ///@{
  /** One of Axisymmetries. */
  vtkSetMacro(Axisymmetry, int);
  vtkGetMacro(Axisymmetry, int);
  ///@}

  ///@{
  /** The blocks in the rotating frame. Without any, all are. */
  void AddRotatingBlock(const char* name) { this->AddName(ROTATING_BLOCKS, name); }
  void ClearRotatingBlocks() { this->ClearNames(ROTATING_BLOCKS); }
  ///@}

  ///@{
  /** A point on the frame's axis, and its angular velocity in radians a unit of time. */
  vtkSetVector3Macro(RotationOrigin, double);
  vtkGetVector3Macro(RotationOrigin, double);
  vtkSetVector3Macro(RotationRate, double);
  vtkGetVector3Macro(RotationRate, double);
  ///@}

  vtkGyreBoundaries(const vtkGyreBoundaries&) = delete;
  void operator=(const vtkGyreBoundaries&) = delete;

protected:
  vtkGyreBoundaries();
  ~vtkGyreBoundaries() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  enum NameLists { WALLS, OPENINGS, SYMMETRY, INTERIOR, PERIODIC_PAIRS, ROTATING_BLOCKS, LIST_COUNT };

  void AddName(int list, const char* name);
  void ClearNames(int list);
  /** As gyre::BoundarySettings reads them. Throws gyre::Error for settings that contradict each other. */
  std::vector<std::string> ListSettings();

  std::array<std::vector<std::string>, LIST_COUNT> Names;
  int PeriodicAxes[3] = {};
  int Axisymmetry = AUTO;
  double RotationOrigin[3] = {};
  double RotationRate[3] = {};
};

#endif
