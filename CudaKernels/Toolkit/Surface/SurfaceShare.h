#pragma once

#include "Core/Exec/Ranks/SpreadSets.h"
#include "Toolkit/Surface/TriangleMesh.h"

namespace gyre::GYRE_BACKEND {

/// How a rank's triangles belong to a surface that is spread over the ranks: some are its own, and the others
/// are ghosts around them. All ranks keep their triangles in one order. Functions that take a share that is
/// spread are collective.
class SurfaceShare {
public:
  /// This rank has the whole surface.
  SurfaceShare() = default;
  /// Takes TriangleOwners::addresses.
  explicit SurfaceShare(Buffer<Address> addresses)
      : isSpread_(true), addresses_(std::move(addresses)), fromOwners_(addresses_.Read()) {}

  bool IsSpread() const { return isSpread_; }
  TriangleOwners Owners() const { return {addresses_.Read(), Ranks().Rank()}; }

  template <class T, class Combine>
  T Total(const T& own, const Combine& combine) const {
    return isSpread_ ? Ranks().AllReduce(own, combine) : own;
  }

  /// valueOf(t) for each of this rank's `count` triangles, as its owner finds it.
  template <class T, class ValueOf>
  Buffer<T> TabulateOnOwners(const char* label, Index count, const ValueOf& valueOf) const {
    return isSpread_ ? fromOwners_.Fetch<T>(label, valueOf) : Tabulate<T>(label, count, valueOf);
  }

  /// Joins the parts into which each rank has put the points of its own triangles.
  SpreadSets JoinAtPoints(const TriangleMeshView& mesh, Span<const Index> partOfPoint) const;

private:
  bool isSpread_ = false;
  Buffer<Address> addresses_;
  GatherPlan fromOwners_;
};

} // namespace gyre::GYRE_BACKEND
