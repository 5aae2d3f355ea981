#pragma once

#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/Topology/Skin/MergeCandidates.h"

namespace gyre::GYRE_BACKEND {

/// Point location in a mesh whose cells may overlap, as in the donor search of an overset mesh. It needs
/// neither adjacency nor the cells' BVH, so it works while the mesh is being built.

constexpr Word kNoPrecedence = ~Word{0};

/// Where cells overlap, the lowest precedence wins: the finer cell, and among those of about one size the
/// first. The low bits are the cell's address. A cell without size has kNoPrecedence.
GYRE_COLD_FN Word PrecedenceOf(const MeshView& mesh, Index rank, Index c) {
  const double size =
      (c < mesh.storedCellCount ? MeasureCell(mesh, mesh.CellAt(c)) : CellMeasuresView().Of(mesh, c)).size;
  if (!(size > 0 && size < kInfinity)) {
    return kNoPrecedence;
  }
  // There are three size classes an octave. Their limits avoid the powers of two, which are common sizes.
  const auto sizeClass = static_cast<Word>(Min(4094.0, Max(0.0, 3 * std::log2(size) + 2048.37)));
  return sizeClass << 52 | Address{rank, c}.Key();
}

GYRE_HOST_FN Address AddressOfPrecedence(Word precedence) {
  return precedence == kNoPrecedence ? Address() : Address::OfKey(precedence << 12 >> 12);
}

struct CoverProbe {
  Vec3 point;
  /// Only cells whose precedence is below `below` count, and never the cell `except`.
  Word below = kNoPrecedence;
  Address except{};
};

/// The cell that wins at a point.
struct Cover {
  Word precedence = kNoPrecedence;
  /// The cell's corner that is nearest to the point.
  Address corner{};

  GYRE_HOST_FN bool Exists() const { return precedence != kNoPrecedence; }
  GYRE_HOST_FN Address CellAddress() const { return AddressOfPrecedence(precedence); }
};

/// Finds the winning cell at each probe, among the Role::Mesh cells of all ranks. Collective.
Buffer<Cover> FindCovers(const MeshView& mesh, const Neighbourhood& neighbourhood,
                         Span<const CoverProbe> probes);

} // namespace gyre::GYRE_BACKEND
