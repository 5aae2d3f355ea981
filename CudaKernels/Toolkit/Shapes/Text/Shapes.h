#pragma once

#include "Core/Exec/Types.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

/// Shapes as users give them. docs/volume-fractions.md describes the text.
namespace gyre {

using Coordinates = std::array<double, 3>;
using TriangleIds = std::array<Index, 3>;

/// Polygons as the user gave them: in any orientation, and welded or not.
struct PolygonSoup {
  std::vector<Coordinates> points;
  /// Each polygon's size, then its point ids.
  std::vector<Index> polygons;
};

enum class Primitive : std::uint8_t { Sphere, Halfspace, Box, Poly, Cylinder, Surface };

struct ShapeStatement {
  Primitive primitive = Primitive::Sphere;
  bool takesOutside = false;
  /// Whether its points have two coordinates, so that it extends through all z.
  bool isPlanar = false;
  Index material = 0;
  Index line = 0;
  /// A centre, a point and a normal, two corners, or the ends of an axis.
  Coordinates first{};
  Coordinates second{};
  double radius = 0;
  Index surface = 0;
  /// The points and faces of a `poly`. A planar one has no polygons, and its points are its outline.
  PolygonSoup poly;
};

struct ShapeList {
  /// What to call the text in messages.
  std::string source;
  Index fill = 0;
  std::vector<ShapeStatement> statements;
  /// The ids that get arrays, ascending.
  std::vector<Index> materials;
  std::vector<std::string> warnings;

  /// The start of a message about a line.
  std::string At(Index line) const;
};

constexpr Index kMaxMaterials = 4096;

/// Throws Error, with the line and the cause. Without any shape in the text, each surface is a material.
ShapeList ParseShapes(std::string_view text, const std::string& source, Index surfaceCount);

} // namespace gyre
