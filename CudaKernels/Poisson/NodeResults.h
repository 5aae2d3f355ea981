#pragma once

#include "Exec/DeviceResult.h"
#include "Gradient/GreenGauss.h"
#include "Mesh/DeviceField.h"
#include "Poisson/Network.h"

namespace gyre::GYRE_BACKEND {

/// Values at the nodes, and at the points or cells that are none.
template <int N>
struct NodeValues {
  MeshView mesh;
  bool onPoints;
  Span<const std::uint8_t> liveCells;
  Span<const std::uint8_t> present;
  Span<const Index> nodeOfPoint;
  FieldView<N> values;

  GYRE_FN Vec<N> operator()(Index row) const {
    const Index node = NodeOf(row);
    return present[node] != 0 ? values[node] : WithoutNode(row);
  }

private:
  GYRE_FN Index NodeOf(Index row) const { return nodeOfPoint.Empty() ? row : nodeOfPoint[row]; }

  /// NaN in a hole, and zero outside the mesh. What is left are higher-order nodes, and corners of flat
  /// cells.
  GYRE_COLD_FN Vec<N> WithoutNode(Index row) const {
    Index live = kNone;
    if (onPoints) {
      mesh.ForEachCellAround(
          row, [&](Index c) { live = live == kNone && (liveCells.Empty() || liveCells[c] != 0) ? c : live; });
    }
    if (live != kNone) {
      return WithinCell(mesh.CellAt(live), mesh.Position(row));
    }
    const bool isHole = onPoints ? mesh.FirstCellAround(row) != kNone : mesh.IsMesh(row);
    return Vec<N>{} * (isHole ? kNotANumber : 0);
  }

  GYRE_FN Vec<N> WithinCell(const Cell& cell, const Vec3& position) const {
    Sample<N> sum{};
    int count = 0;
    for (int k = 0; k < cell.CornerCount(); ++k) {
      if (present[NodeOf(cell[k])] != 0) {
        sum.position += mesh.Position(cell[k]) - position;
        sum.value += values[NodeOf(cell[k])];
        ++count;
      }
    }
    const GreenGauss<N> sums = IntegrateOverCell<N>(mesh, cell, [&](Index p) {
      return Sample<N>{mesh.Position(p), values[NodeOf(p)]};
    });
    return (sum.value - sums.ofValues * sum.position) / Max(count, 1);
  }
};

/// An array for every point or cell, from values at the nodes and their ghosts. Collective.
template <int N>
HostArray DeliverNodes(const DeviceMesh& mesh, const Network& network, FieldView<N> values, ScalarType type) {
  const NodeValues<N> valueAt{mesh.View(),
                              network.location == Location::Points,
                              network.liveCells.Read(),
                              network.present.Read(),
                              network.nodeOfPoint.Read(),
                              values};
  DeviceResult result(network.layout.Owned(), N, type);
  const RealRows rows = result.Reals();
  const auto set = GYRE_LAMBDA(Index row, const Vec<N>& value) {
    for (int i = 0; i < N; ++i) {
      rows.Set(row, i, value[i]);
    }
  };
  ForEach(
      "write results", network.layout.Owned(), GYRE_LAMBDA(Index row) { set(row, valueAt(row)); });
  mesh.CopiesAt(network.location).template Apply<Vec<N>>(valueAt, set);
  return result.Deliver();
}

inline HostArray DeliverScalars(const DeviceMesh& mesh, const Network& network, const Buffer<double>& values,
                                ScalarType type) {
  return DeliverNodes(mesh, network, FieldView<1>{values.Read().Data(), 1}, type);
}

} // namespace gyre::GYRE_BACKEND
