#ifndef vtkGyreBoundaries_h
#define vtkGyreBoundaries_h

#include "Properties/Boundaries.h"
#include "vtkGyreMeshFilter.h"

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
  GYRE_BOUNDARIES_PROPERTIES();

protected:
  vtkGyreBoundaries();
  ~vtkGyreBoundaries() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  /** The properties as the lines that gyre::BoundarySettings reads. Throws gyre::Error if they conflict. */
  std::vector<std::string> ListSettings();
};

#endif
