#pragma once

#include "Mesh/Locate/Single/SplitMesh.h"

namespace gyre::GYRE_BACKEND {

/// A walker as Walk.h describes it, which tries single precision first: a floating-point filter. Points on or
/// near a face take double precision, so that the same ones lie in the mesh, and the same weights are 0.
template <class Single>
struct FilteredWalker {
  using Cursor = typename Single::Cursor;

  Single single;

  GYRE_FN Cursor Open(CellLocation where) const { return single.Open(where); }

  GYRE_FN bool Walk(Cursor& cursor, const Vec3& from, Vec3& to, Exit& exit) const {
    const CellLocation start = cursor.where;
    const SplitPoint end = single.PointAt(to);
    if (single.Reach(cursor, single.PointAt(from), end) && single.HoldsStrictly(cursor, end)) {
      return true;
    }
    auto exact = single.exact.Open(start);
    const bool hasArrived = single.exact.Walk(exact, from, to, exit);
    cursor = single.Open(exact.where);
    return hasArrived;
  }

  template <class Visit>
  GYRE_FN void ForEachWeight(const Cursor& cursor, const Vec3& position, const Visit& visit) const {
    if (const SplitPoint point = single.PointAt(position); single.HoldsStrictly(cursor, point)) {
      single.ForEachWeight(cursor, point, visit);
    } else {
      single.exact.ForEachWeight(single.exact.Open(cursor.where), position, visit);
    }
  }

  GYRE_FN double CellLength(const Cursor& cursor) const { return single.CellLength(cursor); }
};

/// Calls use(walker) with a filter over `exact`, or where `split` is null with `exact` itself.
template <class Walker, class Use>
void WithFilter(const SplitMesh* split, const Walker& exact, const Use& use) {
  if constexpr (!std::is_same_v<Walker, SurfaceWalker>) {
    if (split != nullptr) {
      use(FilteredWalker<decltype(split->Beside(exact))>{split->Beside(exact)});
      return;
    }
  }
  use(exact);
}

/// The same for the walker that MeshLocator::WithWalker() chooses.
template <class Use>
void WithFilteredWalker(const SplitMesh* split, const MeshLocator& locator, const Use& use) {
  locator.WithWalker([&](const auto& exact) { WithFilter(split, exact, use); });
}

} // namespace gyre::GYRE_BACKEND
