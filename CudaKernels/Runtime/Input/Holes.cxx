#include "Runtime/Input/Holes.h"

#include "Runtime/Input/OpenFoam/ReaderTree.h"
#include "Runtime/Input/Words.h"

namespace gyre {

HoleMarks FindHoleMarks(const Block& block, Location location) {
  for (const Array* array : block.data->Named(location)) {
    if (array->components != 1 || array->rows < block.Count(location)) {
      continue;
    }
    // PLOT3D's convention, which most overset codes follow.
    const std::string name = LowerCase(array->name);
    if (name == "iblank" || name == "iblank_cell") {
      return {array, 0};
    }
    // OpenFOAM's, also in what foamToVTK writes. The reader's point values are means, and say nothing.
    if (name == "celltypes" && location == Location::Cells &&
        (foam::IsInternalMesh(block) || block.Find(location, "zoneID") != nullptr)) {
      return {array, 2};
    }
  }
  return {};
}

} // namespace gyre
