#include "Toolkit/Isosurface/HangingNodes.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// A hanging node that a mesher moved onto a curved wall lies off its edge, by a share of its tile's width.
constexpr double kReachOfWidth = 0.2;

Buffer<HangingNode> ListCornersOfTiles(const TiledFaces& tiled, int dimension) {
  const auto produce = GYRE_LAMBDA(Index contact, Emit<HangingNode> & emit) {
    if (!tiled.IsTiled(contact)) {
      return;
    }
    for (const MortarPiece& piece : tiled.mortars.pieces[tiled.contacts.all[contact].mortar]) {
      const OpenFace& tile = tiled.mortars.faces[piece.partner];
      const double reach = kReachOfWidth * (dimension == 3 ? tile.area / tile.size : tile.area);
      for (Index k = 0; tiled.IsTile(piece) && k < tiled.names[piece.partner].Count(); ++k) {
        emit({tiled.mortars.corners[piece.partner][k].position, reach, tiled.names[piece.partner][k]});
      }
    }
  };
  return Expand<HangingNode>("list corners of tiles", tiled.contacts.all.Count(), produce).items;
}

/// A cell that has only an edge on the change of level has no mortar, and may lie on any rank.
Buffer<HangingNode> ShareWithRanks(const MeshView& mesh, Span<const std::uint8_t> isOnMortar,
                                   Span<const HangingNode> own) {
  const auto boxOf = GYRE_LAMBDA(Index p) {
    return isOnMortar[p] != 0 ? Box::Around(mesh.Position(p)) : Box();
  };
  const std::vector<Box> boxes =
      Ranks().AllGather(Reduce("bound mortars", mesh.pointCount, Box(), boxOf, Plus()));
  std::vector<std::vector<HangingNode>> outgoing(boxes.size());
  for (const HangingNode& node : Download(own)) {
    for (int rank = 0; rank < Ranks().Size(); ++rank) {
      if (rank == Ranks().Rank() || boxes[rank].Overlaps(Box::Around(node.position, node.reach))) {
        outgoing[rank].push_back(node);
      }
    }
  }
  return UploadJoined(Ranks().Exchange(std::move(outgoing)));
}

} // namespace

Buffer<HangingNode> FindHangingNodes(const MeshView& mesh, const TiledFaces& tiled,
                                     Span<const std::uint8_t> isOnMortar) {
  Buffer<HangingNode> corners = ListCornersOfTiles(tiled, mesh.dimension);
  if (Ranks().Size() > 1) {
    corners = ShareWithRanks(mesh, isOnMortar, corners.Read());
  }
  const Sorted<HangingNode> sorted = SortBy(
      corners.Read(), 32 + BitsFor(Ranks().Size()),
      GYRE_LAMBDA(const HangingNode& node) { return node.name; });
  const Span<const HangingNode> all = sorted.items.Read();
  const auto produce = GYRE_LAMBDA(Index i, Emit<HangingNode> & emit) {
    if (i == 0 || all[i - 1].name != all[i].name) {
      HangingNode node = all[i];
      for (Index j = i + 1; j < all.Count() && all[j].name == node.name; ++j) {
        node.reach = Min(node.reach, all[j].reach);
      }
      emit(node);
    }
  };
  return Expand<HangingNode>("merge corners of tiles", all.Count(), produce).items;
}

} // namespace gyre::GYRE_BACKEND
