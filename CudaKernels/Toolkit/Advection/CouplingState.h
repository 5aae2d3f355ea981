#pragma once

#include "Core/Math/Hash.h"
#include "Core/Math/Rigid.h"

namespace gyre::GYRE_BACKEND {

/// Which periodic or mirror image of the mesh a point of a line lies in.
struct Placement {
  /// The transform from the mesh to where the line is drawn.
  Rigid toWorld;
  /// For lines that wrap, a label that is the same for all points in one periodic copy of the mesh.
  double copy = 0;
};

/// The couplings that a line has passed. A line is always held in the mesh's own coordinates, so each
/// coupling transforms the substep that is under way, and rejecting that substep must undo the transform.
struct CouplingState {
  Placement placement;
  /// While `isTransformed`: the placement with which the substep began, and the transform since.
  Placement originPlacement;
  Rigid sinceOrigin;
  /// The coupling of the periodic face from which a probe was sent, until the line has arrived behind it.
  Index pendingCoupling = kNone;
  bool isTransformed = false;
  /// Whether any stage of this substep lay beyond a periodic face.
  bool hasWrapped = false;
  /// The stages are done, and the line walks straight to the substep's end, recording a point at each
  /// periodic face.
  bool isOnChord = false;
  /// In place of padding, which would be copied unset.
  bool unused = false;

  /// Notes a change of the line's coordinates. With `unrolls` the placement makes up for it, so that the
  /// drawn line does not jump.
  GYRE_FN void Follow(const Rigid& transform, bool unrolls) {
    originPlacement = isTransformed ? originPlacement : placement;
    sinceOrigin = isTransformed ? transform * sinceOrigin : transform;
    isTransformed = true;
    if (unrolls) {
      placement.toWorld = placement.toWorld * transform.Inverted();
    }
  }

  /// Changes the label of the copy. Going back through the same periodic pair restores it.
  GYRE_FN void WrapThrough(Index coupling) {
    const Index pair = coupling / 2;
    placement.copy += (coupling % 2 == 0 ? 1 : -1) * static_cast<double>(1 + (Scramble(pair) >> 40));
    hasWrapped = true;
  }

  GYRE_FN void StartSubstep() {
    isTransformed = hasWrapped = isOnChord = false;
    pendingCoupling = kNone;
  }
};

} // namespace gyre::GYRE_BACKEND
