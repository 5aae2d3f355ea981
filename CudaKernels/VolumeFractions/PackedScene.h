#pragma once

#include "Exec/Communicator.h"
#include "VolumeFractions/Shapes.h"

namespace gyre {

/// The arrays of a Scene as bytes, since each device has types of its own.
struct PackedScene {
  Bytes solids;
  Bytes solidTree;
  Bytes triangles;
  Bytes triangleTrees;
  std::vector<Index> owners;
  std::vector<Index> outsiders;
  Index fill = 0;
  std::vector<std::string> warnings;
};

/// Planar polygons become walls from `bottom` to `top`. Throws Error for a `poly` that is no solid.
PackedScene PackScene(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces, double bottom,
                      double top);

} // namespace gyre
