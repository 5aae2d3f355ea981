#pragma once

#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/Topology/Skin/MergeCandidates.h"

namespace gyre::GYRE_BACKEND {

/// Finds the cells that hold some points in a mesh whose cells may overlap. It needs neither adjacency nor a
/// tree of the cells, so it works while the mesh is being built.

constexpr Word kNoPrecedence = ~Word{0};

/// Where cells overlap, the lowest wins: the finer, and among those of about one size the first. It holds the
/// cell's address. kNoPrecedence for a cell without size.
GYRE_COLD_FN Word PrecedenceOf(const MeshView& mesh, Index rank, Index c) {
  const double size =
      (c < mesh.storedCellCount ? MeasureCell(mesh, mesh.CellAt(c)) : CellMeasuresView().Of(mesh, c)).size;
  if (!(size > 0 && size < kInfinity)) {
    return kNoPrecedence;
  }
  // Three classes an octave, whose limits are no powers of two.
  const auto sizeClass = static_cast<Word>(Min(4094.0, Max(0.0, 3 * std::log2(size) + 2048.37)));
  return sizeClass << 52 | Address{rank, c}.Key();
}

GYRE_HOST_FN Address AddressOfPrecedence(Word precedence) {
  return precedence == kNoPrecedence ? Address() : Address::OfKey(precedence << 12 >> 12);
}

struct CoverProbe {
  Vec3 point;
  /// Only cells of lower precedence count, and never this one.
  Word below = kNoPrecedence;
  Address except{};
};

/// The cell that wins at a point.
struct Cover {
  Word precedence = kNoPrecedence;
  /// The corner that is nearest to the point.
  Address corner{};

  GYRE_HOST_FN bool Exists() const { return precedence != kNoPrecedence; }
  GYRE_HOST_FN Address CellAddress() const { return AddressOfPrecedence(precedence); }
};

/// Among the Role::Mesh cells of all ranks. Collective.
Buffer<Cover> FindCovers(const MeshView& mesh, const Neighbourhood& neighbourhood,
                         Span<const CoverProbe> probes);

} // namespace gyre::GYRE_BACKEND
