#include "Runtime/Input/OpenFoam/PatchFluxes.h"

#include "Core/Exec/Run.h"
#include "Runtime/Input/OpenFoam/Case.h"
#include "Runtime/Input/OpenFoam/CaseFluid.h"
#include "Runtime/Input/OpenFoam/PatchFields.h"

namespace gyre::foam {

std::vector<PatchFlux> ReadPatchFluxes(const MeshWork& work, BoundaryFindings& findings) {
  std::vector<PatchFlux> fluxes(work.boundaries.patches.size());
  // A mean or a relative velocity has other fluxes.
  if (!work.isFieldFromCase || work.field.name.substr(0, work.field.name.find(" [")) != "U") {
    return fluxes;
  }
  for (const Block& block : WithConditionsOf({"phi", Location::Cells, 1}, work.blocks, findings)) {
    if (block.boundaryRows) {
      PatchFlux& flux = fluxes[block.patch];
      flux.isMass = HasMass(ReadDictionaryOnce(FindFieldFile(*block.region, "phi"), findings));
      flux.isVolume = !flux.isMass;
      for (std::int64_t face = 0; face < block.boundaryRows->rows; ++face) {
        flux.sum += block.boundaryRows->At(face);
      }
    }
  }
  return Ranks().AllReduceEach(fluxes, [](const PatchFlux& a, const PatchFlux& b) {
    return PatchFlux{a.sum + b.sum, a.isVolume || b.isVolume, a.isMass || b.isMass};
  });
}

} // namespace gyre::foam
