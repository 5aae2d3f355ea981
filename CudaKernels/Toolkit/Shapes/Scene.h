#pragma once

#include "Core/Exec/Memory/Transfer.h"
#include "Toolkit/Shapes/ConvexHull.h"
#include "Toolkit/Shapes/PackedScene.h"

namespace gyre::GYRE_BACKEND {

/// A GPU waits for the queries that meet the most triangles, so this many threads share each leaf of a BVH.
constexpr Index kSharesOfLeaf = kOnGpu ? 4 : 1;

/// All shapes, in painter's order: later solids cover earlier ones. An item is a triangle of a surface, or a
/// whole analytic shape, and items are numbered in the same order. In a query, the `background` is the last
/// solid that is known to cover the whole region, or kNone; no earlier one can show.
struct SceneView {
  Span<const Solid> solids;
  Span<const BvhNode> solidBvh;
  /// For each item, its triangle (unused for an analytic shape) and its solid.
  Span<const Triangle> triangles;
  Span<const Index> owners;
  Span<const BvhNode> triangleBvhs;
  /// The solids that fill their outside, which no box bounds.
  Span<const Index> complements;
  Index fill;

  GYRE_FN const Solid& SolidOf(Index item) const { return solids[owners[item]]; }
  GYRE_FN Index MaterialOf(Index solid) const { return solid == kNone ? fill : solids[solid].material; }

  GYRE_COLD_FN int WindingAround(const Solid& surface, const Vec3& point) const {
    const bool isNear = triangleBvhs[surface.root].box.Overlaps({point, point});
    return isNear ? WindingNumber(triangleBvhs, surface.root, triangles, point) : 0;
  }

  GYRE_FN bool Fills(const Solid& solid, const Vec3& point) const {
    return solid.Fills(solid.IsSurface() ? WindingAround(solid, point) != 0 : solid.Contains(point));
  }

  /// Calls visit(s) for each solid after `background` whose bounds meet the box. The visits may raise
  /// `background`.
  template <class Visit>
  GYRE_FN void ForEachSolidNear(const Box& box, const Index& background, const Visit& visit) const {
    const auto enters = [&](const BvhNode& node) {
      return node.maxItem > background && node.box.Overlaps(box);
    };
    if (!solidBvh.Empty()) {
      FindInBvh(solidBvh, 0, enters, [&](Index s) {
        visit(s);
        return false;
      });
    }
  }

  /// The last solid after `background` for which covers(s), or else `background`. Only solids that may reach
  /// the box are tested.
  template <class Covers>
  GYRE_FN Index LastCovering(const Box& box, Index background, const Covers& covers) const {
    for (Index i = complements.Count() - 1; i >= 0 && complements[i] > background; --i) {
      background = covers(complements[i]) ? complements[i] : background;
    }
    ForEachSolidNear(box, background, [&](Index s) {
      background = solids[s].takesOutside == 0 && covers(s) ? s : background;
    });
    return background;
  }

  /// Tests only the solids after `background`.
  GYRE_COLD_FN Index MaterialAt(Vec3 point, Index background) const {
    return MaterialOf(
        LastCovering({point, point}, background, [&](Index s) { return Fills(solids[s], point); }));
  }

  GYRE_FN bool Crosses(Index item, const ConvexHull& hull) const {
    const Solid& solid = SolidOf(item);
    return solid.IsSurface() ? hull.IsCrossedBy(triangles[item]) : hull.SideOf(solid) == Side::Both;
  }

  /// Calls visit(item), ascending, for the solid's items that may meet the box, until one returns true.
  template <Index Shares = 1, class Visit>
  GYRE_FN bool FindItemNear(const Solid& solid, const Box& box, const Visit& visit, Index share = 0) const {
    if (!solid.IsSurface()) {
      return share == 0 && visit(solid.firstItem);
    }
    return FindInBvh<Shares>(
        triangleBvhs, solid.root, [&](const BvhNode& node) { return node.MayMeet(box); }, visit, share);
  }

  /// The same without a stop, for one of kSharesOfLeaf successive threads.
  template <class Visit>
  GYRE_FN void ForEachItemNear(const Solid& solid, const Box& box, Index thread, const Visit& visit) const {
    const auto goOn = [&](Index item) {
      visit(item);
      return false;
    };
    FindItemNear<kSharesOfLeaf>(solid, box, goOn, thread % kSharesOfLeaf);
  }
};

class Scene {
public:
  explicit Scene(const PackedScene& packed)
      : solids_(UploadAs<Solid>(packed.solids)), solidBvh_(UploadAs<BvhNode>(packed.solidBvh)),
        triangles_(UploadAs<Triangle>(packed.triangles)), owners_(Upload(packed.owners)),
        triangleBvhs_(UploadAs<BvhNode>(packed.triangleBvhs)), complements_(Upload(packed.complements)),
        fill_(packed.fill) {}

  SceneView Read() const {
    return {solids_.Read(), solidBvh_.Read(),     triangles_.Read(),
            owners_.Read(), triangleBvhs_.Read(), complements_.Read(),
            fill_};
  }

private:
  Buffer<Solid> solids_;
  Buffer<BvhNode> solidBvh_;
  Buffer<Triangle> triangles_;
  Buffer<Index> owners_;
  Buffer<BvhNode> triangleBvhs_;
  Buffer<Index> complements_;
  Index fill_;
};

} // namespace gyre::GYRE_BACKEND
