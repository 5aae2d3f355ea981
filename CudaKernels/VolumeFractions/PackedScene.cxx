#include "VolumeFractions/PackedScene.h"

#include "Exec/Error.h"
#include "Exec/HostThreads.h"
#include "VolumeFractions/Shells.h"
#include "VolumeFractions/Solid.h"
#include "VolumeFractions/TreeBuilder.h"

namespace gyre::on_cpu {
namespace {

Vec3 ToVec3(const Coordinates& x) {
  return {x[0], x[1], x[2]};
}

/// Of a vector of any size.
Vec3 DirectionOf(const Vec3& step) {
  const double largest = MaxAbs(step);
  return Normalized({step[0] / largest, step[1] / largest, step[2] / largest});
}

template <class T>
void AppendBytes(Bytes& bytes, const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const char*>(values.data());
  bytes.insert(bytes.end(), first, first + values.size() * sizeof(T));
}

struct Faceted : ClosedSurface {
  std::vector<BoxNode> tree;
};

/// Rays run along x, so they never miss the lids that this leaves out.
std::vector<Triangle> WallsOn(const std::vector<Coordinates>& outline, double bottom, double top) {
  std::vector<Triangle> walls;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Coordinates& a = outline[i];
    const Coordinates& b = outline[(i + 1) % outline.size()];
    walls.push_back({{{a[0], a[1], bottom}, {b[0], b[1], bottom}, {b[0], b[1], top}}});
    walls.push_back({{{a[0], a[1], bottom}, {b[0], b[1], top}, {a[0], a[1], top}}});
  }
  return walls;
}

/// The surfaces first, then one for each statement, empty unless it is a `poly`.
std::vector<Faceted> FacetAll(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces,
                              double bottom, double top) {
  std::vector<Faceted> all(surfaces.size() + shapes.statements.size());
  RunChunks(all.size(), 1 + all.size() / 1024, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      ClosedSurface& closed = all[i];
      if (i < surfaces.size()) {
        closed = CloseSurface(surfaces[i]);
      } else if (const ShapeStatement& shape = shapes.statements[i - surfaces.size()];
                 shape.primitive == Primitive::Poly) {
        closed = shape.isPlanar ? ClosedSurface{WallsOn(shape.poly.points, bottom, top)}
                                : CloseSurface(shape.poly);
      } else {
        continue;
      }
      all[i].tree = BuildTreeOfTriangles(closed.triangles);
    }
  });
  return all;
}

/// Sets the solid's geometry, and returns its bounds.
Box ShapeSolid(const ShapeStatement& shape, Solid& solid) {
  const Vec3 first = ToVec3(shape.first);
  const Vec3 second = ToVec3(shape.second);
  solid.round = {first, {}, shape.radius};
  solid.far = second;
  Box box = Box::Around(first, shape.radius);
  if (shape.primitive == Primitive::Halfspace) {
    solid.round.axis = DirectionOf(second);
    solid.planeCount = 1;
    box = Box::Around(first, kInfinity);
  } else if (shape.primitive == Primitive::Box) {
    solid.planeCount = shape.isPlanar ? 4 : 6;
    box.high = second;
  } else if (shape.primitive == Primitive::Cylinder) {
    solid.round.axis = DirectionOf(second - first);
    solid.planeCount = 2;
    box += Box::Around(second, shape.radius);
  } else if (shape.isPlanar) {
    solid.round.axis = {0, 0, 1};
  }
  if (shape.isPlanar) {
    box.low[2] = -kInfinity;
    box.high[2] = kInfinity;
  }
  return box;
}

void RequireSolid(const Faceted& poly, const std::string& where) {
  if (poly.openEdges > 0) {
    throw Error(Text(where, "the faces of this 'poly' leave ", poly.openEdges,
                     " edges open. Add the missing face, or check the indices, which count from 0."));
  }
  if (poly.triangles.empty()) {
    throw Error(Text(where, "this 'poly' is flat. Check its points."));
  }
}

void WarnOfSurface(const Faceted& surface, std::size_t index, std::vector<std::string>& warnings) {
  if (surface.triangles.empty()) {
    warnings.push_back(Text("Surface ", index, " encloses no volume, so nothing lies inside it. It has ",
                            surface.openEdges, " open edges. Give a closed surface."));
  } else if (surface.openEdges > 0) {
    warnings.push_back(
        Text("Surface ", index, " has ", surface.openEdges,
             " open edges. Each hole was capped from its rim; close them to choose the caps."));
  }
}

PackedScene Pack(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces, double bottom,
                 double top) {
  const std::vector<Faceted> faceted = FacetAll(shapes, surfaces, bottom, top);
  const auto placeOf = [&](Index id) {
    return static_cast<Index>(std::lower_bound(shapes.materials.begin(), shapes.materials.end(), id) -
                              shapes.materials.begin());
  };
  PackedScene scene;
  scene.fill = placeOf(shapes.fill);
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    WarnOfSurface(faceted[i], i, scene.warnings);
  }
  std::vector<Solid> solids;
  std::vector<Box> boxes;
  // A surface without volume stands as one triangle without area.
  Faceted nothing{{{Triangle{}}}, {}};
  nothing.tree = BuildTreeOfTriangles(nothing.triangles);
  for (const ShapeStatement& shape : shapes.statements) {
    const auto index = static_cast<Index>(solids.size());
    const bool isSurface = shape.primitive == Primitive::Surface;
    const Faceted& own = faceted[isSurface ? shape.surface : surfaces.size() + index];
    if (shape.primitive == Primitive::Poly) {
      RequireSolid(own, shapes.At(shape.line));
    }
    const Faceted& items = own.triangles.empty() ? nothing : own;
    Solid& solid = solids.emplace_back();
    solid.material = placeOf(shape.material);
    solid.takesOutside = shape.takesOutside ? 1 : 0;
    solid.firstItem = static_cast<Index>(scene.owners.size());
    solid.itemCount = static_cast<Index>(items.triangles.size());
    solid.root = kNone;
    scene.owners.resize(CheckedIndex(1.0 * solid.firstItem + solid.itemCount, "triangles"), index);
    AppendBytes(scene.triangles, items.triangles);
    if (isSurface || shape.primitive == Primitive::Poly) {
      solid.root = static_cast<Index>(scene.triangleTrees.size() / sizeof(BoxNode));
      std::vector<BoxNode> tree = items.tree;
      for (BoxNode& node : tree) {
        node.after += solid.root;
        node.first += solid.firstItem;
      }
      AppendBytes(scene.triangleTrees, tree);
    }
    boxes.push_back(solid.IsSurface() ? items.tree[0].box : ShapeSolid(shape, solid));
    if (shape.takesOutside) {
      scene.outsiders.push_back(index);
    }
  }
  AppendBytes(scene.solids, solids);
  AppendBytes(scene.solidTree, BuildTreeOfBoxes(boxes));
  return scene;
}

} // namespace
} // namespace gyre::on_cpu

gyre::PackedScene gyre::PackScene(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces,
                                  double bottom, double top) {
  const ProfiledStep step("prepare shapes");
  return on_cpu::Pack(shapes, surfaces, bottom, top);
}
