#include "Runtime/Input/OpenFoam/ReaderTree.h"

#include <algorithm>

namespace gyre::foam {
namespace {

bool IsUnder(const Block& block, const Block& mesh, const char* branch) {
  const std::size_t depth = mesh.names.size();
  return IsInternalMesh(mesh) && block.names.size() > depth && block.names[depth - 1] == branch &&
         std::equal(mesh.names.begin(), mesh.names.end() - 1, block.names.begin());
}

} // namespace

bool IsInternalMesh(const Block& block) {
  return !block.names.empty() && block.names.back() == "internalMesh";
}

Names RegionPathOf(const Block& mesh) {
  return {mesh.names.begin(), mesh.names.end() - (IsInternalMesh(mesh) ? 1 : 0)};
}

bool IsPatchOfRegion(const Block& block, const Block& mesh) {
  return IsUnder(block, mesh, "boundary");
}

bool IsZoneOfRegion(const Block& block, const Block& mesh) {
  return IsUnder(block, mesh, "zones");
}

} // namespace gyre::foam
