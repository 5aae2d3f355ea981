#pragma once

#include "Toolkit/Holes/NodeGraph.h"

/// A node's roughness is its value less that of the plane through its neighbours' values. It is the Laplacian
/// inside a grid, but vanishes for a linear field at boundaries and on irregular meshes too. Each row of the
/// operator is scaled so that its magnitudes add up to 1.
namespace gyre::GYRE_BACKEND {

/// Four components at a time: a vector and one more.
using Packet = Vec<4>;

GYRE_HOST_FN Packet Times(const Packet& a, const Packet& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
}

/// Rows or columns of the operator.
struct LinkWeights {
  ListsView<Index> links;
  Span<const double> ofNodes;
  Span<const double> ofLinks;

  /// All values must be finite.
  GYRE_FN Packet Apply(Index node, Span<const Packet> values) const {
    Packet sum = values[node] * ofNodes[node];
    for (Index link = links.offsets[node], end = links.offsets[node + 1]; link < end; ++link) {
      sum += values[links.items[link]] * ofLinks[link];
    }
    return sum;
  }

  /// The sums of the weights' magnitudes and of their squares.
  GYRE_FN Vec<2> Norms(Index node) const {
    Vec<2> sums{std::fabs(ofNodes[node]), ofNodes[node] * ofNodes[node]};
    for (Index link = links.offsets[node], end = links.offsets[node + 1]; link < end; ++link) {
      sums += {std::fabs(ofLinks[link]), ofLinks[link] * ofLinks[link]};
    }
    return sums;
  }
};

class Roughness {
public:
  /// The operator among the nodes that are used, for some of those; the others' roughness counts as zero. So
  /// does that of a node whose neighbours fix no plane. Collective.
  Roughness(const NodeGraph& graph, Span<const std::uint8_t> isUsed, Span<const Index> nodes);

  /// Both hold only for the nodes that were given.
  LinkWeights Rows() const { return {links_, ofNodes_.Read(), forward_.Read()}; }
  LinkWeights Columns() const { return {links_, ofNodes_.Read(), backward_.Read()}; }

private:
  ListsView<Index> links_;
  Buffer<double> ofNodes_;
  Buffer<double> forward_;
  Buffer<double> backward_;
};

} // namespace gyre::GYRE_BACKEND
