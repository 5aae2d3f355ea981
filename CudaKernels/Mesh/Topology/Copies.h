#pragma once

#include "Mesh/Cells/CellStore.h"
#include "Mesh/Topology/Skin/SkinMatch.h"

namespace gyre::GYRE_BACKEND {

/// Points or cells that are not part of the mesh but show its results: ghosts, and boundary blocks.
struct Copies {
  Buffer<Index> targets;
  GatherPlan sources;

  /// Calls set(target, get(source)), with get() run on the source's rank. Collective.
  template <class T, class Get, class Set>
  void Apply(const Get& get, const Set& set) const {
    const Buffer<T> fetched = sources.Fetch<T>("read results to copy", get);
    const Span<const T> values = fetched.Read();
    const Span<const Index> ids = targets.Read();
    ForEach(
        "copy results", ids.Count(), GYRE_LAMBDA(Index i) { set(ids[i], values[i]); });
  }
};

/// Works out the source of each copy while a mesh is being built. All of it is collective.
class CopyFinder {
public:
  CopyFinder(const MeshView& mesh, const Neighbourhood& neighbourhood, double tolerance);

  /// The pieces of a polyhedron follow the first of them. `parents` is in the input's order.
  void FollowParents(Span<const Index> parents, RowMap inputCell);
  /// Takes out of the mesh each ghost cell that some block holds as well, if `merge`; a ghost without an
  /// owner stays. A zone's cells follow those that they repeat.
  void RetireGhosts(CellStore& store, Span<const std::uint8_t> cellFlags, bool merge);
  /// Takes out of the mesh the cells that have an address here, which they then follow. Returns whether any
  /// rank has one.
  bool RetireCovered(CellStore& store, Span<const Address> covers);

  /// A boundary cell follows the mesh cell that it covers, and its points follow that cell's.
  void FollowCoveredFaces(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match);
  /// Any other point follows the nearest that coincides with it; any other cell, a cell at its first point.
  void FollowCoincidentPoints(const MeshView& mesh);

  Copies OfPoints() const;
  Copies OfCells() const;
  Copies OfBoundaryCells(const MeshView& mesh) const;
  Span<const Word> CellSources() const { return cellSources_.Read(); }
  /// Counts, over all ranks, the cells that should copy a value and have no source. Secondary patches do not
  /// count.
  std::int64_t CountStrayCells(const MeshView& mesh, const BlockLabelsView& labels,
                               const std::vector<Patch>& patches) const;

private:
  const Neighbourhood& neighbourhood_;
  double tolerance_;
  /// Address::Key() for each point and cell; all bits set without a source. Empty where all cells are mesh.
  Buffer<Word> pointSources_;
  Buffer<Word> cellSources_;
};

} // namespace gyre::GYRE_BACKEND
