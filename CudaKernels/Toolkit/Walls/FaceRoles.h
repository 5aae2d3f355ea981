#pragma once

#include "Toolkit/Walls/PatchUse.h"
#include "Toolkit/Walls/WallGradient.h"

/// Tells walls from openings by the velocity, where neither the file nor the user has.
namespace gyre::GYRE_BACKEND {

struct FaceRole {
  enum Kind : Index { kNeither, kWall, kOpening };

  Kind kind;
  /// For an opening without a patch, the number of its smooth region; otherwise kNone.
  Index opening;
};

struct FaceRoles {
  /// For each outer face; empty where none was judged.
  Buffer<FaceRole> ofFaces;
  /// The same on all ranks.
  Index openingCount = 0;
};

/// Judges the faces of the patches whose use leaves it open, and with `judgesBareFaces` those that have no
/// patch. The others are neither. Collective.
FaceRoles JudgeFaces(DeviceMesh& mesh, const FieldInput& input, const DeviceField& velocity,
                     Span<const WallFlow> flows, const std::vector<PatchUse>& uses, bool judgesBareFaces);

} // namespace gyre::GYRE_BACKEND
