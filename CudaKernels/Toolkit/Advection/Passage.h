#pragma once

#include "Core/Math/Hash.h"
#include "Core/Math/Rigid.h"

namespace gyre::GYRE_BACKEND {

/// Where a point of a line belongs, in a mesh that repeats.
struct Placement {
  /// From the mesh to where the line is drawn.
  Rigid toWorld;
  /// For lines that wrap: the same for all points in one copy of the mesh.
  double copy = 0;
};

/// A line's way through couplings. The line is always held in the mesh's own coordinates, so each coupling
/// transforms the part of a step that is under way, and trying that part again must undo it.
struct Passage {
  Placement placement;
  /// While `isAway`: the placement with which the part began, and the transform since.
  Placement homePlacement;
  Rigid sinceHome;
  /// That of the periodic face from which a probe was sent, until the line has arrived behind it.
  Index pendingCoupling = kNone;
  bool isAway = false;
  /// Whether any stage of this part lay beyond a periodic face.
  bool hasWrapped = false;
  /// The stages are done, and the line goes straight to the part's end, leaving points at each periodic face.
  bool isOnChord = false;
  /// In place of padding, which would be copied unset.
  bool unused = false;

  /// Notes that the line's coordinates change. With `unrolls` it stays where it is drawn.
  GYRE_FN void Follow(const Rigid& transform, bool unrolls) {
    homePlacement = isAway ? homePlacement : placement;
    sinceHome = isAway ? transform * sinceHome : transform;
    isAway = true;
    if (unrolls) {
      placement.toWorld = placement.toWorld * transform.Inverted();
    }
  }

  /// Going back through a pair undoes this.
  GYRE_FN void WrapThrough(Index coupling) {
    const Index pair = coupling / 2;
    placement.copy += (coupling % 2 == 0 ? 1 : -1) * static_cast<double>(1 + (Scramble(pair) >> 40));
    hasWrapped = true;
  }

  GYRE_FN void StartPart() {
    isAway = hasWrapped = isOnChord = false;
    pendingCoupling = kNone;
  }
};

} // namespace gyre::GYRE_BACKEND
