#pragma once

#include "Core/Exec/Memory/HostColumn.h"
#include "Toolkit/Shapes/Text/Shapes.h"

namespace gyre {

/// The arrays of a Scene as rows of bytes, since each device has types of its own.
struct PackedScene {
  HostColumn<char> solids;
  HostColumn<char> solidBvh;
  HostColumn<char> triangles;
  HostColumn<char> triangleBvhs;
  std::vector<Index> owners;
  std::vector<Index> complements;
  Index fill = 0;
  std::vector<std::string> warnings;
};

/// The mesh's bounds, which only 2D shapes and flat meshes need.
struct MeshExtent {
  Coordinates low{};
  Coordinates high{};
  /// The axis along which a 2D mesh has no extent, or kNone.
  int flatAxis = kNone;
};

/// Throws Error for a `poly` that is no solid.
PackedScene PackScene(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces,
                      const MeshExtent& mesh);

} // namespace gyre
