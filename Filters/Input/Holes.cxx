#include "Input/Holes.h"

#include "Input/OpenFoam/ReaderTree.h"

#include <vtkDataArray.h>
#include <vtkDataSetAttributes.h>
#include <vtksys/SystemTools.hxx>

namespace gyre {

HoleMarks FindHoleMarks(const Block& block, Location location) {
  vtkDataSetAttributes* arrays = block.Attributes(location);
  for (int i = 0; i < arrays->GetNumberOfArrays(); ++i) {
    vtkDataArray* array = arrays->GetArray(i);
    if (array == nullptr || array->GetName() == nullptr || array->GetNumberOfComponents() != 1 ||
        array->GetNumberOfTuples() < block.Count(location)) {
      continue;
    }
    // PLOT3D's convention, which most overset codes follow.
    const std::string name = vtksys::SystemTools::LowerCase(array->GetName());
    if (name == "iblank" || name == "iblank_cell") {
      return {array, 0};
    }
    // OpenFOAM's, also in what foamToVTK writes. The reader's point values are means, and say nothing.
    if (name == "celltypes" && location == Location::Cells &&
        (foam::IsInternalMesh(block) || arrays->HasArray("zoneID") != 0)) {
      return {array, 2};
    }
  }
  return {};
}

} // namespace gyre
