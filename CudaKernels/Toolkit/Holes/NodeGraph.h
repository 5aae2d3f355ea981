#pragma once

#include "Mesh/DeviceMesh.h"
#include "Toolkit/Linear/Halo.h"

/// The points or cells of the undivided mesh, each linked to its nearest neighbours: 4 or 6 in a grid. They
/// are the nodes and links of the Laplacian. No link crosses a periodic pair or a mirror.
namespace gyre::GYRE_BACKEND {

enum class NodeKind : std::uint8_t { None, Inner, OnBoundary };

struct NodeGraphView {
  /// The number of directions that a node's links span.
  int dimension;
  /// Ghosts have none.
  ListsView<Index> links;
  Span<const Vec3> positions;
  Span<const NodeKind> kinds;
  Span<const Index> nodeOfRow;

  /// The node that stands for a point or cell. It may be a ghost, or of the kind None.
  GYRE_FN Index NodeOf(Index row) const { return nodeOfRow.Empty() ? row : nodeOfRow[row]; }
  GYRE_FN bool Has(Index node) const { return kinds[node] != NodeKind::None; }
};

struct NodeGraph {
  int dimension;
  /// A node has the number of its point or cell.
  Halo layout;
  Lists<Index> links;
  Buffer<Vec3> positions;
  Buffer<NodeKind> kinds;
  Buffer<Index> nodeOfRow;

  NodeGraphView Read() const {
    return {dimension, links.Read(), positions.Read(), kinds.Read(), nodeOfRow.Read()};
  }
};

/// It stays with the mesh. Collective.
const NodeGraph& NodeGraphOf(DeviceMesh& mesh, Location location);

} // namespace gyre::GYRE_BACKEND
