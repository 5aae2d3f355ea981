#pragma once

#include "Mesh/Locate/Single/InnerWalk.h"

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

template <class Single>
FilteredWalker<Single> Filtered(const Single& single) {
  return {single};
}

} // namespace gyre::GYRE_BACKEND
