#pragma once

#include "Core/Math/Rigid.h"
#include "Mesh/Boundary/BlockLabels.h"

namespace gyre::GYRE_BACKEND {

/// A frame of reference that turns steadily, or is at rest.
struct FrameMotion {
  Vec3 origin;
  Vec3 rate;

  GYRE_FN Vec3 VelocityAt(const Vec3& point) const { return Cross(rate, point - origin); }
  GYRE_FN Mat3 Gradient() const { return CrossMatrix(rate); }
};

/// The frame in which each cell's flow is steady.
struct RotatingFramesView {
  /// The first is at rest.
  Span<const FrameMotion> motions;
  /// Each cell's rotating frame. Empty if all cells are at rest.
  Span<const Index> frameOfCell;

  GYRE_FN Index NumberOf(Index c) const { return frameOfCell.Empty() ? 0 : frameOfCell[c]; }
  GYRE_FN FrameMotion Of(Index c) const {
    return frameOfCell.Empty() ? FrameMotion{} : motions[frameOfCell[c]];
  }
};

struct RotatingFrames {
  Buffer<FrameMotion> motions;
  Buffer<Index> frameOfCell;

  /// Whether any rank has a rotating frame.
  bool Exist() const { return !motions.Empty(); }
  RotatingFramesView Read() const { return {motions.Read(), frameOfCell.Read()}; }
};

/// A cell is in the frame of its block, or of a zone that repeats it. `sourceOfCell` has the Address::Key()
/// of the cell that each one repeats. Collective.
RotatingFrames AssignFrames(const MeshView& mesh, const BlockLabelsView& labels,
                            Span<const Word> sourceOfCell, const std::vector<RotatingFrame>& frames);

class DeviceMesh;

/// For each point, the highest number among the frames of its cells. Collective.
Buffer<Index> FramesOfPoints(const DeviceMesh& mesh);

} // namespace gyre::GYRE_BACKEND
