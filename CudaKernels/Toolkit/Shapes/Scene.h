#pragma once

#include "Core/Exec/Memory/Transfer.h"
#include "Toolkit/Shapes/Hull.h"
#include "Toolkit/Shapes/PackedScene.h"

namespace gyre::GYRE_BACKEND {

/// All shapes, in the order in which they cover each other. An item is a triangle or a whole other shape;
/// items are numbered in that order too.
struct SceneView {
  Span<const Solid> solids;
  Span<const BvhNode> solidTree;
  /// One for each item.
  Span<const Triangle> triangles;
  Span<const Index> owners;
  Span<const BvhNode> triangleTrees;
  /// The solids that take their outside, which no box bounds.
  Span<const Index> outsiders;
  Index fill;

  GYRE_FN const Solid& SolidOf(Index item) const { return solids[owners[item]]; }
  GYRE_FN Index MaterialOf(Index solid) const { return solid == kNone ? fill : solids[solid].material; }

  GYRE_COLD_FN int WindingAround(const Solid& surface, const Vec3& point) const {
    const bool isNear = triangleTrees[surface.root].box.Overlaps({point, point});
    return isNear ? WindingNumber(triangleTrees, surface.root, triangles, point) : 0;
  }

  GYRE_FN bool Takes(const Solid& solid, const Vec3& point) const {
    return solid.Takes(solid.IsSurface() ? WindingAround(solid, point) != 0 : solid.Holds(point));
  }

  /// Calls visit(s) for each solid after `floor` whose bounds meet the box. The visits may raise `floor`.
  template <class Visit>
  GYRE_FN void ForEachSolidNear(const Box& box, const Index& floor, const Visit& visit) const {
    const auto enters = [&](const BvhNode& node) { return node.maxItem > floor && node.box.Overlaps(box); };
    if (!solidTree.Empty()) {
      FindInBvh(solidTree, 0, enters, [&](Index s) {
        visit(s);
        return false;
      });
    }
  }

  /// The last solid after `floor` for which covers(s), or else `floor`. Only those that reach the box are
  /// asked.
  template <class Covers>
  GYRE_FN Index LastCovering(const Box& box, Index floor, const Covers& covers) const {
    for (Index i = outsiders.Count() - 1; i >= 0 && outsiders[i] > floor; --i) {
      floor = covers(outsiders[i]) ? outsiders[i] : floor;
    }
    ForEachSolidNear(box, floor,
                     [&](Index s) { floor = solids[s].takesOutside == 0 && covers(s) ? s : floor; });
    return floor;
  }

  /// No solid up to `floor` is asked.
  GYRE_COLD_FN Index MaterialAt(Vec3 point, Index floor) const {
    return MaterialOf(LastCovering({point, point}, floor, [&](Index s) { return Takes(solids[s], point); }));
  }

  GYRE_FN bool Crosses(Index item, const Hull& hull) const {
    const Solid& solid = SolidOf(item);
    return solid.IsSurface() ? hull.IsCrossedBy(triangles[item]) : hull.SideOf(solid) == Side::Both;
  }

  /// Calls visit(item), ascending, for the solid's items that cross the hull, until one returns true.
  template <class Visit>
  GYRE_FN bool FindCrossing(const Solid& solid, const Hull& hull, const Visit& visit) const {
    const auto visitIfCrossing = [&](Index item) { return Crosses(item, hull) && visit(item); };
    if (!solid.IsSurface()) {
      return visitIfCrossing(solid.firstItem);
    }
    const Box box = hull.Bounds();
    return FindInBvh(
        triangleTrees, solid.root, [&](const BvhNode& node) { return node.MayMeet(box); }, visitIfCrossing);
  }
};

class Scene {
public:
  explicit Scene(const PackedScene& packed)
      : solids_(Unpack<Solid>(packed.solids)), solidTree_(Unpack<BvhNode>(packed.solidTree)),
        triangles_(Unpack<Triangle>(packed.triangles)), owners_(Upload(packed.owners)),
        triangleTrees_(Unpack<BvhNode>(packed.triangleTrees)), outsiders_(Upload(packed.outsiders)),
        fill_(packed.fill) {}

  SceneView Read() const {
    return {solids_.Read(), solidTree_.Read(),     triangles_.Read(),
            owners_.Read(), triangleTrees_.Read(), outsiders_.Read(),
            fill_};
  }

private:
  template <class T>
  static Buffer<T> Unpack(const Bytes& bytes) {
    HostColumn<char> column(sizeof(T));
    column.AppendInPlace(bytes.size() / sizeof(T), bytes.data());
    return UploadAs<T>(column);
  }

  Buffer<Solid> solids_;
  Buffer<BvhNode> solidTree_;
  Buffer<Triangle> triangles_;
  Buffer<Index> owners_;
  Buffer<BvhNode> triangleTrees_;
  Buffer<Index> outsiders_;
  Index fill_;
};

} // namespace gyre::GYRE_BACKEND
