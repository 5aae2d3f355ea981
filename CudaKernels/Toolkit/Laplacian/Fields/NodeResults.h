#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Fields/DeviceField.h"
#include "Mesh/Topology/StandIns.h"
#include "Toolkit/Derivatives/GreenGauss.h"
#include "Toolkit/Laplacian/DiscreteLaplacian.h"

namespace gyre::GYRE_BACKEND {

/// Extends values at the nodes to the points or cells that are not nodes.
template <int N>
struct NodeValues {
  MeshView mesh;
  bool onPoints;
  Span<const std::uint8_t> liveCells;
  Span<const std::uint8_t> present;
  Span<const Index> nodeOfPoint;
  FieldView<N> values;
  Span<const Index> transformOfPoint;
  Span<const Rigid> transforms;

  static NodeValues Of(const DeviceMesh& mesh, const DiscreteLaplacian& laplacian, FieldView<N> values) {
    return {mesh.View(),
            laplacian.location == Location::Points,
            laplacian.liveCells.Read(),
            laplacian.present.Read(),
            laplacian.nodeOfPoint.Read(),
            values,
            laplacian.transformOfPoint.Read(),
            mesh.Images().transforms.Read()};
  }

  GYRE_FN Vec<N> operator()(Index row) const {
    return present[NodeOf(row)] != 0 ? FromNode(row) : WithoutNode(row);
  }

private:
  GYRE_FN Index NodeOf(Index row) const { return nodeOfPoint.Empty() ? row : nodeOfPoint[row]; }

  GYRE_FN Vec<N> FromNode(Index row) const {
    const Index transform = transformOfPoint.Empty() ? kNone : transformOfPoint[row];
    return transform == kNone ? values[NodeOf(row)] : Transformed(transforms[transform], values[NodeOf(row)]);
  }
  GYRE_FN bool IsLive(Index c) const { return liveCells.Empty() || liveCells[c] != 0; }

  /// NaN in a hole, and zero outside the mesh. Higher-order points and degenerate cells are interpolated.
  GYRE_COLD_FN Vec<N> WithoutNode(Index row) const {
    if (!onPoints) {
      return IsLive(row) ? NearCell(mesh.CellAt(row)) : Vec<N>{} * (mesh.IsMesh(row) ? kNotANumber : 0);
    }
    Index live = kNone;
    mesh.ForEachCellAround(row, [&](Index c) { live = live == kNone && IsLive(c) ? c : live; });
    if (live != kNone) {
      return WithinCell(mesh.CellAt(live), mesh.Position(row));
    }
    return Vec<N>{} * (mesh.FirstCellAround(row) != kNone ? kNotANumber : 0);
  }

  /// The mean of the nodes that share a corner with a cell, or failing that, of the next ring.
  GYRE_FN Vec<N> NearCell(const Cell& cell) const {
    Vec<N> sum{};
    int count = 0;
    const auto forEachTouching = [&](const Cell& middle, const auto& visit) {
      for (int k = 0; k < middle.CornerCount(); ++k) {
        mesh.ForEachCellAround(middle[k], visit);
      }
    };
    const auto take = [&](Index c) {
      sum += present[c] != 0 ? values[c] : Vec<N>{};
      count += present[c];
    };
    forEachTouching(cell, take);
    if (count == 0) {
      forEachTouching(cell, [&](Index c) { forEachTouching(mesh.CellAt(c), take); });
    }
    return sum / count;
  }

  /// Interpolates from the ends of the edge that the point is on, or else from the corners of its face, or of
  /// the cell. A Dirichlet value therefore applies to a whole face.
  GYRE_FN Vec<N> WithinCell(const Cell& cell, const Vec3& position) const {
    const auto sampleAt = [&](Index p) { return Sample<N>{mesh.Position(p) - position, FromNode(p)}; };
    const Mat<N> gradient = IntegrateOverCell<N>(mesh, cell, sampleAt).ofValues;
    const auto fromMeanOf = [&](const auto& ids, int count) {
      Vec<N> sum{};
      for (int k = 0; k < count; ++k) {
        sum += sampleAt(ids[k]).value - gradient * sampleAt(ids[k]).position;
      }
      return sum / count;
    };
    constexpr double kNear = 0.01;
    const Vec3 inwards = VertexMean(mesh, cell, cell.CornerCount()) - position;
    Vec<N> value = fromMeanOf(cell, cell.CornerCount());
    bool isOnEdge = false;
    ForEachFace(cell, [&](int, const Face& face) {
      const Vec3 normal = face.size > 2 ? GeometryOfPolygon(mesh, face).area : Vec3{};
      if (!isOnEdge &&
          std::fabs(Dot(normal, sampleAt(face[0]).position)) < kNear * std::fabs(Dot(normal, inwards))) {
        value = fromMeanOf(face, face.size);
      }
      for (int i = 0; i < face.size; ++i) {
        const Sample<N> a = sampleAt(face[i]);
        const Sample<N> b = sampleAt(face.Next(i));
        const Vec3 edge = b.position - a.position;
        if (Norm(Cross(a.position, edge)) < kNear * Norm(Cross(inwards, edge))) {
          const double share = -Dot(a.position, edge) / SquaredNorm(edge);
          value = a.value + (b.value - a.value) * share - gradient * (a.position + edge * share);
          isOnEdge = true;
        }
      }
    });
    return value;
  }
};

/// An array for every point or cell, from values at the nodes and their ghosts. It is NaN where
/// `missing`, which may be empty, is set. Collective.
template <int N>
HostArray DeliverNodes(DeviceMesh& mesh, const DiscreteLaplacian& laplacian, FieldView<N> values,
                       ScalarType type, Span<const std::uint8_t> missing = {}) {
  const auto ofNodes = NodeValues<N>::Of(mesh, laplacian, values);
  const auto valueAt = GYRE_LAMBDA(Index row) {
    return !missing.Empty() && missing[row] != 0 ? Vec<N>{} * kNotANumber : ofNodes(row);
  };
  DeviceResult result(laplacian.layout.Owned(), N, type);
  const RealRows rows = result.Reals().Through(mesh.InputRows(laplacian.location));
  const auto set = GYRE_LAMBDA(Index row, const Vec<N>& value) {
    for (int i = 0; i < N; ++i) {
      rows.Set(row, i, value[i]);
    }
  };
  ForEach(
      "write results", laplacian.layout.Owned(), GYRE_LAMBDA(Index row) { set(row, valueAt(row)); });
  mesh.CopiesAt(laplacian.location).template Apply<Vec<N>>(valueAt, set);
  StandInsAt(mesh, laplacian.location).template Apply<Vec<N>>(valueAt, set);
  return result.DeliverField();
}

inline HostArray DeliverScalars(DeviceMesh& mesh, const DiscreteLaplacian& laplacian,
                                const Buffer<double>& values, ScalarType type,
                                Span<const std::uint8_t> missing = {}) {
  return DeliverNodes(mesh, laplacian, FieldView<1>{values.Read().Data(), 1}, type, missing);
}

} // namespace gyre::GYRE_BACKEND
