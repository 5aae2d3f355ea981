#include "Toolkit/Shapes/PackedScene.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Toolkit/Shapes/Shells.h"
#include "Toolkit/Shapes/Solid.h"
#include "Toolkit/Spatial/HostBvh.h"

namespace gyre::on_cpu {
namespace {

Vec3 ToVec3(const Coordinates& x) {
  return {x[0], x[1], x[2]};
}

/// Normalises a vector of any magnitude, without overflow or underflow.
Vec3 DirectionOf(const Vec3& step) {
  const double largest = MaxAbs(step);
  return Normalized({step[0] / largest, step[1] / largest, step[2] / largest});
}

/// The column shares the items with `owner`, and passes each through adjust() as it is read.
template <class T, class Adjust>
void AppendItems(HostColumn<char>& column, Span<const T> items, const std::shared_ptr<const void>& owner,
                 const Adjust& adjust) {
  column.Append(items.Size(), [items, owner, adjust](std::size_t first, std::size_t count, char* out) {
    std::transform(&items[first], &items[first] + count, reinterpret_cast<T*>(out), adjust);
  });
}

template <class T>
HostColumn<char> ColumnOf(HostVector<T> items) {
  const auto owner = std::make_shared<const HostVector<T>>(std::move(items));
  HostColumn<char> column(sizeof(T));
  AppendItems(column, AsSpan(*owner), owner, [](const T& item) { return item; });
  return column;
}

struct Tessellation : TriangleBvh {
  Index openEdges = 0;
};

/// The side walls of a prism over a 2D outline. It needs no lids, since rays run along x.
HostVector<Triangle> ExtrudeOutline(const std::vector<Coordinates>& outline, const MeshExtent& mesh) {
  const double margin = MaxAbs(ToVec3(mesh.high) - ToVec3(mesh.low));
  const double bottom = mesh.low[2] - margin;
  const double top = mesh.high[2] + 1.5 * margin;
  HostVector<Triangle> walls;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Coordinates& a = outline[i];
    const Coordinates& b = outline[(i + 1) % outline.size()];
    walls.push_back({{{a[0], a[1], bottom}, {b[0], b[1], bottom}, {b[0], b[1], top}}});
    walls.push_back({{{a[0], a[1], bottom}, {b[0], b[1], top}, {a[0], a[1], top}}});
  }
  return walls;
}

/// A shape with a face in the plane of a flat mesh covers the mesh. So points in that plane, within the
/// rounding of a float, are pushed slightly through it.
class FlatMesh {
public:
  explicit FlatMesh(const MeshExtent& mesh)
      : axis_(mesh.flatAxis), level_(mesh.low[std::max(axis_, 0)]),
        offset_(2e-13 * std::max(MaxAbs(ToVec3(mesh.low)), MaxAbs(ToVec3(mesh.high)))),
        reach_(offset_ + std::min(std::numeric_limits<float>::epsilon() * std::fabs(level_),
                                  1e-6 * MaxAbs(ToVec3(mesh.high) - ToVec3(mesh.low)))) {}

  /// `top` is the shape's highest point.
  void PushThrough(Vec3& point, const Vec3& top) const {
    if (axis_ != kNone && std::fabs(point[axis_] - level_) <= reach_) {
      point[axis_] = level_ + (top[axis_] > level_ + reach_ ? -offset_ : offset_);
    }
  }

  void PushThrough(HostVector<Triangle>& triangles) const {
    Box box;
    for (std::size_t t = 0; t < triangles.size() && axis_ != kNone; ++t) {
      box += BoxAround(triangles[t]);
    }
    for (std::size_t t = 0; t < 3 * triangles.size() && axis_ != kNone; ++t) {
      PushThrough(triangles[t / 3][static_cast<int>(t % 3)], box.high);
    }
  }

private:
  int axis_;
  double level_;
  double offset_;
  double reach_;
};

/// Returns one entry for each surface, then one for each statement, which is empty unless that is a `poly`.
std::vector<Tessellation> TessellateAll(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces,
                                        const MeshExtent& mesh) {
  std::vector<Tessellation> all(surfaces.size() + shapes.statements.size());
  const auto tessellate = [&](std::size_t i) {
    ClosedSurface closed;
    if (i < surfaces.size()) {
      closed = CloseSurface(surfaces[i]);
    } else if (const ShapeStatement& shape = shapes.statements[i - surfaces.size()];
               shape.primitive == Primitive::Poly) {
      closed =
          shape.isPlanar ? ClosedSurface{ExtrudeOutline(shape.poly.points, mesh)} : CloseSurface(shape.poly);
    } else {
      return;
    }
    FlatMesh(mesh).PushThrough(closed.triangles);
    all[i] = {BuildBvhOfTriangles(AsSpan(closed.triangles)), closed.openEdges};
  };
  // A surface has all threads if the others would wait for it, or if it takes long enough to need an abort.
  constexpr std::size_t kLong = 1000000;
  std::size_t total = 0;
  for (const PolygonSoup& surface : surfaces) {
    total += surface.polygons.size();
  }
  const auto isLarge = [&](std::size_t i) {
    return i < surfaces.size() && surfaces[i].polygons.size() > std::min(total / 4, kLong);
  };
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    if (isLarge(i)) {
      tessellate(i);
    }
  }
  RunChunks(all.size(), 1 + all.size() / 1024, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      if (!isLarge(i)) {
        tessellate(i);
      }
    }
  });
  return all;
}

/// Sets the solid's geometry, and returns its bounds.
Box ShapeSolid(const ShapeStatement& shape, const MeshExtent& mesh, Solid& solid) {
  Vec3 first = ToVec3(shape.first);
  Vec3 second = ToVec3(shape.second);
  if (const int axis = mesh.flatAxis;
      axis != kNone && !shape.isPlanar && first[axis] != second[axis] &&
      (shape.primitive == Primitive::Box || shape.primitive == Primitive::Cylinder)) {
    const Vec3 top = first[axis] > second[axis] ? first : second;
    FlatMesh(mesh).PushThrough(first, top);
    FlatMesh(mesh).PushThrough(second, top);
  }
  solid.round = {first, {}, shape.radius};
  solid.secondPoint = second;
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

void RequireSolid(const Tessellation& poly, const std::string& where) {
  if (poly.openEdges > 0) {
    throw Error(Text(where, "the faces of this 'poly' leave ", poly.openEdges,
                     " edges open. Add the missing face, or check the indices, which count from 0."));
  }
  if (poly.triangles.empty()) {
    throw Error(Text(where, "this 'poly' is flat. Check its points."));
  }
}

void WarnOfSurface(const Tessellation& surface, std::size_t index, std::vector<std::string>& warnings) {
  if (surface.triangles.empty()) {
    warnings.push_back(Text("Surface ", index, " encloses no volume, so nothing lies inside it. It has ",
                            surface.openEdges, " open edges. Give a closed surface."));
  } else if (surface.openEdges > 0) {
    warnings.push_back(
        Text("Surface ", index, " has ", surface.openEdges,
             " open edges. Each hole was closed across its rim; close them yourself to choose how."));
  }
}

PackedScene Pack(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces, const MeshExtent& mesh) {
  const auto owner = std::make_shared<std::vector<Tessellation>>(TessellateAll(shapes, surfaces, mesh));
  std::vector<Tessellation>& tessellations = *owner;
  // A surface without volume is represented by one triangle without area.
  const Triangle flat{};
  const Tessellation& nothing = tessellations.emplace_back(Tessellation{BuildBvhOfTriangles({&flat, 1})});
  const auto placeOf = [&](Index id) {
    return static_cast<Index>(std::lower_bound(shapes.materials.begin(), shapes.materials.end(), id) -
                              shapes.materials.begin());
  };
  PackedScene scene;
  scene.triangles = HostColumn<char>(sizeof(Triangle));
  scene.triangleBvhs = HostColumn<char>(sizeof(BvhNode));
  scene.fill = placeOf(shapes.fill);
  for (std::size_t i = 0; i < surfaces.size(); ++i) {
    WarnOfSurface(tessellations[i], i, scene.warnings);
  }
  HostVector<Solid> solids;
  std::vector<Box> boxes;
  for (const ShapeStatement& shape : shapes.statements) {
    const auto index = static_cast<Index>(solids.size());
    const bool isSurface = shape.primitive == Primitive::Surface;
    const Tessellation& own = tessellations[isSurface ? shape.surface : surfaces.size() + index];
    if (shape.primitive == Primitive::Poly) {
      RequireSolid(own, shapes.At(shape.line));
    }
    const Tessellation& items = own.triangles.empty() ? nothing : own;
    Solid& solid = solids.emplace_back(Solid{});
    solid.material = placeOf(shape.material);
    solid.takesOutside = shape.takesOutside ? 1 : 0;
    solid.firstItem = static_cast<Index>(scene.owners.size());
    solid.itemCount = static_cast<Index>(items.triangles.size());
    solid.root = kNone;
    scene.owners.resize(CheckedIndex(1.0 * solid.firstItem + solid.itemCount, "triangles"), index);
    AppendItems(scene.triangles, AsSpan(items.triangles), owner, [](const Triangle& each) { return each; });
    Run::Current().Poll();
    if (isSurface || shape.primitive == Primitive::Poly) {
      solid.root = CheckedIndex(static_cast<double>(scene.triangleBvhs.Rows()), "triangles");
      AppendItems(scene.triangleBvhs, AsSpan(items.nodes), owner,
                  [root = solid.root, firstItem = solid.firstItem](BvhNode node) {
                    node.skip += root;
                    node.first += firstItem;
                    return node;
                  });
    }
    boxes.push_back(solid.IsSurface() ? items.nodes[0].box : ShapeSolid(shape, mesh, solid));
    if (shape.takesOutside) {
      scene.complements.push_back(index);
    }
  }
  scene.solids = ColumnOf(std::move(solids));
  scene.solidBvh = ColumnOf(BuildBvhOfBoxes(boxes));
  return scene;
}

} // namespace
} // namespace gyre::on_cpu

gyre::PackedScene gyre::PackScene(const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces,
                                  const MeshExtent& mesh) {
  const ProfiledStep step("prepare shapes");
  return on_cpu::Pack(shapes, surfaces, mesh);
}
