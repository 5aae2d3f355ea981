#pragma once

#include "Runtime/Input/MeshWork.h"
#include "Toolkit/Walls/PatchUse.h"

namespace gyre {

/// The patches that a filter reports on. The same on all ranks.
struct PatchChoice {
  std::vector<PatchUse> uses;
  /// Whether the faces without a patch are to be searched too.
  bool includesBareFaces = false;
};

/// The patches that these names match, or without names those of a kind: Wall or Opening. Throws Error for a
/// name that matches none. Collective.
PatchChoice ChoosePatches(const MeshWork& work, const Names& names, BoundaryKind kind);

/// A name for each patch. Those that several have start with their region's. Collective.
Names NamePatches(const MeshWork& work);

} // namespace gyre
