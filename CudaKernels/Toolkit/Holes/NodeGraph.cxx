#include "Toolkit/Holes/NodeGraph.h"

#include "Mesh/Cells/CellMeasures.h"
#include "Toolkit/Laplacian/Fields/Inputs.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Rounded coordinates link the diagonals of a grid, but only feebly.
Lists<Index> ListFirmLinks(const DiscreteLaplacian& laplacian) {
  constexpr double kFeeble = 0.01;
  const LaplacianView view = laplacian.Read();
  const Buffer<double> volumeBuffer = laplacian.layout.Tabulate<double>(
      "share volumes", GYRE_LAMBDA(Index i) { return view.volumes[i]; });
  const Span<const double> volumes = volumeBuffer.Read();
  const auto linksOf = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    view.ForEachLink(i, [&](const NodeLink& link) {
      const double least = kFeeble * std::sqrt(volumes[i]) * std::sqrt(volumes[link.other]);
      if (view.Has(i) && view.Has(link.other) &&
          std::fabs(link.conductance) * SquaredNorm(link.offset) > least) {
        emit(link.other);
      }
    });
  };
  return Expand<Index>("link nodes", laplacian.layout.Owned(), linksOf);
}

Buffer<Vec3> PlaceNodesOfBox(const DeviceMesh& deviceMesh, Location location, Index count) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  return Tabulate<Vec3>(
      "place nodes", count, GYRE_LAMBDA(Index i) {
        return location == Location::Points ? mesh.Position(i) : CellMeasuresView().Of(mesh, i).centroid;
      });
}

/// The two sides of a layer that is one cell thick are no boundary of the data.
Buffer<NodeKind> ClassifyNodes(const DiscreteLaplacian& laplacian) {
  const LaplacianView view = laplacian.Read();
  const Vec3 normal = laplacian.planeNormal;
  return laplacian.layout.Tabulate<NodeKind>(
      "classify nodes", GYRE_LAMBDA(Index i) {
        NodeKind kind = NodeKind::Inner;
        view.ForEachBoundaryFace(i, [&](Index, const BoundaryFace& face) {
          kind = std::fabs(Dot(face.area, normal)) < 0.999 * Norm(face.area) ? NodeKind::OnBoundary : kind;
        });
        return view.Has(i) ? kind : NodeKind::None;
      });
}

NodeGraph BuildNodeGraph(DeviceMesh& mesh, Location location) {
  DiscreteLaplacian laplacian = BuildLaplacian(mesh, location, FindLiveCells(mesh, {location}), false);
  NodeGraph graph{location == Location::Cells ? laplacian.SpannedDimension() : laplacian.dimension, Halo(),
                  ListFirmLinks(laplacian)};
  graph.kinds = ClassifyNodes(laplacian);
  graph.positions =
      laplacian.box ? PlaceNodesOfBox(mesh, location, graph.kinds.Count()) : std::move(laplacian.positions);
  graph.layout = std::move(laplacian.layout);
  graph.nodeOfRow = std::move(laplacian.nodeOfPoint);
  return graph;
}

template <Location Where>
struct NodeGraphAt : NodeGraph {
  static NodeGraphAt Build(DeviceMesh& mesh) { return {BuildNodeGraph(mesh, Where)}; }
};

} // namespace

const NodeGraph& NodeGraphOf(DeviceMesh& mesh, Location location) {
  if (location == Location::Points) {
    return mesh.DerivedOnAllRanks(NodeGraphAt<Location::Points>::Build);
  }
  return mesh.DerivedOnAllRanks(NodeGraphAt<Location::Cells>::Build);
}

} // namespace gyre::GYRE_BACKEND
