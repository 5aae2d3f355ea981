#include "Toolkit/Holes/Roughness.h"

#include "Core/Math/SymmetricEigen.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// One row of the operator: a least-squares plane, with weights of one over distance squared.
struct PlaneRow {
  Vec3 slope;
  double level;
  double own;

  GYRE_FN double WeightAt(const Vec3& offset) const {
    return own == 0 ? 0 : -(level + Dot(slope, offset)) / SquaredNorm(offset);
  }
};

GYRE_FN PlaneRow FitPlaneRow(const NodeGraphView& graph, Span<const std::uint8_t> isUsed, Index node) {
  const auto forEachOffset = [&](const auto& visit) {
    for (const Index other : graph.links[node]) {
      if (isUsed[other] != 0) {
        visit(graph.positions[other] - graph.positions[node]);
      }
    }
  };
  double total = 0;
  Vec3 mean{};
  forEachOffset([&](const Vec3& offset) {
    const double weight = 1 / SquaredNorm(offset);
    total += weight;
    mean += offset * weight;
  });
  if (total == 0) {
    return {};
  }
  mean = mean / total;
  if (SquaredNorm(mean) * total < 1e-24) {
    return {{}, 0.5 / total, 0.5};
  }
  Mat3 covariance{};
  forEachOffset(
      [&](const Vec3& offset) { covariance += Outer(offset - mean, (offset - mean) / SquaredNorm(offset)); });
  const Mat3 inverse = PseudoInverse(covariance, graph.dimension, 1e-9);
  const Vec3 tilt = inverse * mean;
  // Too few neighbours do if the node lies in line with them.
  const bool spansMesh = Trace(covariance * inverse) > graph.dimension - 0.5;
  if (!spansMesh && !(SquaredNorm(covariance * tilt - mean) * total < 1e-8)) {
    return {};
  }
  const PlaneRow row{tilt * -1.0, 1 / total + Dot(tilt, mean), 1};
  double size = 1;
  forEachOffset([&](const Vec3& offset) { size += std::fabs(row.WeightAt(offset)); });
  return {row.slope / size, row.level / size, 1 / size};
}

void WeighLinks(const NodeGraph& nodeGraph, Span<const std::uint8_t> isUsed, Span<const Index> nodes,
                Span<double> ofNodes, Span<double> forward, Span<double> backward) {
  const NodeGraphView graph = nodeGraph.Read();
  Buffer<PlaneRow> rowBuffer = Buffer<PlaneRow>::Zeros(nodeGraph.layout.Size());
  const Span<PlaneRow> rows = rowBuffer.Write();
  ForEach(
      "fit planes", nodes.Count(),
      GYRE_LAMBDA(Index i) { rows[nodes[i]] = FitPlaneRow(graph, isUsed, nodes[i]); });
  nodeGraph.layout.Fill(rows);
  ForEach(
      "weigh links", nodes.Count(), GYRE_LAMBDA(Index i) {
        const Index node = nodes[i];
        ofNodes[node] = rows[node].own;
        for (Index link = graph.links.offsets[node]; link < graph.links.offsets[node + 1]; ++link) {
          const Index other = graph.links.items[link];
          const Vec3 offset = graph.positions[other] - graph.positions[node];
          forward[link] = isUsed[other] != 0 ? rows[node].WeightAt(offset) : 0;
          backward[link] = rows[other].WeightAt(offset * -1.0);
        }
      });
}

} // namespace

Roughness::Roughness(const NodeGraph& graph, Span<const std::uint8_t> isUsed, Span<const Index> nodes)
    : links_(graph.links.Read()), ofNodes_(graph.layout.Owned()), forward_(links_.items.Size()),
      backward_(links_.items.Size()) {
  WeighLinks(graph, isUsed, nodes, ofNodes_.Write(), forward_.Write(), backward_.Write());
}

} // namespace gyre::GYRE_BACKEND
