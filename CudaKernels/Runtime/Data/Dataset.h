#pragma once

#include "Runtime/Data/Array.h"

#include <optional>

namespace gyre {

constexpr GyreLattice kEmptyLattice{{0, -1, 0, -1, 0, -1}, {0, 0, 0}, {1, 1, 1}, {1, 0, 0, 0, 1, 0, 0, 0, 1}};

/// The lists of poly data, in the order of their cells.
constexpr GyrePlace kPolyDataOffsets[] = {GYRE_VERTEX_OFFSETS, GYRE_LINE_OFFSETS, GYRE_POLYGON_OFFSETS,
                                          GYRE_STRIP_OFFSETS};

/// The array that these offsets divide.
constexpr GyrePlace IdsAfter(GyrePlace offsets) {
  return static_cast<GyrePlace>(offsets + 1);
}

/// One block of an input or an output. GyreBlock explains its members.
struct Dataset {
  GyreKind kind = GYRE_GROUP;
  std::vector<Array> arrays;
  GyreLattice lattice = kEmptyLattice;
  std::optional<std::string> name;
  int parent = kNone;
  unsigned id = 0;

  /// Each gives null where there is no such array.
  const Array* Find(GyrePlace place) const;
  const Array* Find(GyrePlace place, const std::string& arrayName) const;
  const Array* Active(Location location, GyreRole role) const;
  /// The arrays with a name, but for the ghost array.
  std::vector<const Array*> Named(Location location) const;

  /// Replaces an array of the same place and name.
  void Put(Array array, int roles = 0);
  /// Moves a role to this array, if there is one.
  void Activate(Location location, const std::string& arrayName, GyreRole role);

  /// Whether it stores its points, instead of deriving them from its axes.
  bool HasPoints() const { return kind == GYRE_CURVILINEAR || IsListed(); }
  /// Whether it lists its cells.
  bool IsListed() const { return kind == GYRE_POLY_DATA || kind == GYRE_UNSTRUCTURED; }
  std::int64_t PointsAlong(int axis) const;
  std::int64_t ListCount(GyrePlace offsets) const;
  std::int64_t Count(Location location) const;
};

/// An input, whose blocks come after those that hold them.
struct Data {
  std::vector<std::shared_ptr<const Dataset>> nodes;
  std::optional<double> time;
  std::uint64_t stamp = 0;

  bool IsComposite() const { return !nodes.empty() && nodes[0]->kind == GYRE_GROUP; }
  /// In all blocks.
  double Count(Location location) const;
};

} // namespace gyre
