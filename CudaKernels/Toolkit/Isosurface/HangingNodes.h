#pragma once

#include "Mesh/Locate/Bvh.h"
#include "Toolkit/Isosurface/WeldedPoints.h"

namespace gyre::GYRE_BACKEND {

/// A corner of a fine face that lies on a coarse one.
struct HangingNode {
  Vec3 position;
  /// How far from an edge it may lie, and still split it.
  double reach;
  std::uint64_t name;
};

/// Tells the faces that finer ones cover exactly, as at a change of refinement level.
struct TiledFaces {
  ContactsView contacts;
  MortarsView mortars;
  /// The name of each corner of each mortar face.
  ListsView<std::uint64_t> names;

  /// Rounding leaves slivers of the faces beside a tile.
  GYRE_FN bool IsTile(const MortarPiece& piece) const {
    return !mortars.IsFringe(piece) && Norm(piece.area) > 0.7 * mortars.faces[piece.partner].area;
  }

  GYRE_COLD_FN bool IsTiled(Index contact) const {
    const Index face =
        contact == kNone || contacts.all[contact].coupling != kNone ? kNone : contacts.all[contact].mortar;
    if (face == kNone) {
      return false;
    }
    double share = 0;
    int tiles = 0;
    for (const MortarPiece& piece : mortars.pieces[face]) {
      share += IsTile(piece) ? piece.share : 0;
      tiles += IsTile(piece) ? 1 : 0;
    }
    bool isTiled = tiles > 1 && share > 0.95;
    for (const std::uint64_t corner : names[face]) {
      isTiled = isTiled && IsCornerOfTile(face, corner);
    }
    return isTiled;
  }

private:
  GYRE_FN bool IsCornerOfTile(Index face, std::uint64_t name) const {
    for (const MortarPiece& piece : mortars.pieces[face]) {
      for (const std::uint64_t corner : names[piece.partner]) {
        if (corner == name && IsTile(piece)) {
          return true;
        }
      }
    }
    return false;
  }
};

/// The corners of the tiles that this rank's cells may touch, in the order of their names. `isOnMortar` marks
/// the points whose edges they may split. Collective.
Buffer<HangingNode> FindHangingNodes(const MeshView& mesh, const TiledFaces& tiled,
                                     Span<const std::uint8_t> isOnMortar);

} // namespace gyre::GYRE_BACKEND
