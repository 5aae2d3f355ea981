#pragma once

#include "Mesh/Cells/CellMeasures.h"
#include "Toolkit/Shapes/Scene.h"

namespace gyre::GYRE_BACKEND {

/// A cell that some shape's boundary may cross.
struct MixedCell {
  /// The mean of the cell's corners. All work in the cell is relative to it.
  Vec3 origin;
  /// A point in its hull, relative to the origin.
  Vec3 inner;
  /// The cell's volume, or its area in 2D.
  double size;
  /// The largest side of its box.
  double extent;
  Index cell;
  /// The last solid that fills the whole cell, or kNone.
  Index background;
};

/// The codes in Classification::contents. A code from 0 up is the cell's only material.
namespace content {
constexpr Index kNotMesh = -1;
constexpr Index kNotFinite = -2;
/// This code and those below it are Mixed(i), for mixed cell i.
constexpr Index kFirstMixed = -3;
/// Turns a mixed cell's index into its code, and back.
constexpr Index Mixed(Index place) {
  return kFirstMixed - place;
}
} // namespace content

struct Classification {
  Buffer<Index> contents;
  Buffer<MixedCell> mixed;
  /// For each mixed cell, ascending: the items after its background that cross its hull.
  Lists<Index> items;
};

/// Sorts the cells into pure and mixed ones, by testing their convex hulls against the shapes' BVHs.
Classification Classify(const MeshView& mesh, CellMeasuresView measures, const SceneView& scene);

} // namespace gyre::GYRE_BACKEND
