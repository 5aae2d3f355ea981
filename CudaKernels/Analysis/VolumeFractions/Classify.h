#pragma once

#include "Mesh/Cells/CellMeasures.h"
#include "Toolkit/Shapes/Scene.h"

namespace gyre::GYRE_BACKEND {

/// A cell that some shape's boundary may cross.
struct MixedCell {
  /// The mean of its corners, to which all work in it is relative.
  Vec3 origin;
  /// A point in its hull, relative to the origin.
  Vec3 inner;
  double size;
  /// The largest side of its box.
  double extent;
  Index cell;
  /// The last solid that takes all of it, or kNone.
  Index background;
};

/// What a cell holds: from 0 up, one material.
namespace content {
constexpr Index kNotMesh = -1;
constexpr Index kNotFinite = -2;
/// This and below: Mixed() of its place among the mixed cells.
constexpr Index kFirstMixed = -3;
/// Its own inverse.
constexpr Index Mixed(Index place) {
  return kFirstMixed - place;
}
} // namespace content

struct Classification {
  Buffer<Index> contents;
  Buffer<MixedCell> mixed;
  /// For each mixed cell, ascending: the items after its floor that cross its hull.
  Lists<Index> items;
};

Classification Classify(const MeshView& mesh, CellMeasuresView measures, const SceneView& scene);

} // namespace gyre::GYRE_BACKEND
