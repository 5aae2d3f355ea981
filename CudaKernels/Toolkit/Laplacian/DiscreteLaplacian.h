#pragma once

#include "Toolkit/Laplacian/Grid/TensorGrid.h"
#include "Toolkit/Linear/Sparse.h"

/// The discrete Laplacian in flux form: finite elements for point data (Assembly/Element.h), and cell-centred
/// finite volumes for cell data (Assembly/CellLinks.cxx). Its nodes are the mesh's points or cells, each with
/// a control volume. The flux along a link between two nodes is its conductance, which is minus the matrix
/// entry, times the difference of their values.
namespace gyre::GYRE_BACKEND {

struct NodeLink {
  Index other;
  double conductance;
  Vec3 offset;
  /// The non-orthogonal correction vector: the face's area vector less conductance times offset. For point
  /// data it is zero, except across a mortar.
  Vec3 skew;

  /// Across a coupling, the transform from the other node's frame to this one's. The two may then be the same
  /// node.
  const Rigid* transform = nullptr;

  GYRE_FN Vec3 Area() const { return offset * conductance + skew; }

  /// A value of the other node, transformed into this node's frame.
  template <class T>
  GYRE_FN T Seen(const T& value) const {
    return transform == nullptr ? value : Transformed(*transform, value);
  }
};

/// A face of a cell on the boundary or at a hole, or a point's share of such faces.
struct BoundaryFace {
  /// The outward area vector.
  Vec3 area;
  /// The vector from the node to the face's centroid. It and the conductance are zero for point data.
  Vec3 offset;
  double conductance;
  Index node;
  /// kNone for point data.
  Index faceInCell;

  GYRE_FN Vec3 Skew() const { return area - offset * conductance; }
};

struct LaplacianView {
  int dimension;
  TensorGridView box;
  /// These three are empty for a box. The corrections are also empty for an orthogonal mesh.
  CsrView conductances;
  Span<const Vec3> positions;
  Span<const Vec3> skews;
  Span<const double> volumes;
  Span<const std::uint8_t> present;
  ListsView<BoundaryFace> boundary;
  /// Each link's index in `transforms`, or kNone. Empty without couplings.
  Span<const Index> linkTransforms;
  Span<const Rigid> transforms;

  GYRE_FN bool Has(Index node) const { return present[node] != 0; }

  template <class Visit>
  GYRE_FN void ForEachLink(Index node, const Visit& visit) const {
    if (box.dimension > 0) {
      box.ForEachNeighbour(Unflatten(node, box.size), [&](int axis, int side, double conductance,
                                                          double length) {
        visit(NodeLink{
            node + side * StrideOf(axis, box.size), conductance, box.directions[axis] * (side * length), {}});
      });
      return;
    }
    for (Index entry = conductances.offsets[node], end = conductances.offsets[node + 1]; entry < end;
         ++entry) {
      const Index other = conductances.columns[entry];
      const Rigid* transform = linkTransforms.Empty() || linkTransforms[entry] == kNone
                                   ? nullptr
                                   : &transforms[linkTransforms[entry]];
      const Vec3 tip = transform == nullptr ? positions[other] : (*transform)(positions[other]);
      visit(NodeLink{other, conductances.values[entry], tip - positions[node],
                     skews.Empty() ? Vec3{} : skews[entry], transform});
    }
  }

  /// Calls visit(index, face).
  template <class Visit>
  GYRE_FN void ForEachBoundaryFace(Index node, const Visit& visit) const {
    for (Index face = boundary.offsets[node], end = boundary.offsets[node + 1]; face < end; ++face) {
      visit(face, boundary.items[face]);
    }
  }
};

struct DiscreteLaplacian {
  Location location = Location::Points;
  int dimension = 0;
  /// 1 for each live cell: one that is part of the mesh, and not in a hole. Empty where all are live.
  Buffer<std::uint8_t> liveCells;
  /// A node has the number of its point or cell.
  Halo layout;
  std::optional<TensorGrid> box;
  CsrMatrix conductances;
  Buffer<Vec3> positions;
  Buffer<Vec3> skews;
  /// Whether any link or boundary face on any rank needs the non-orthogonal correction.
  bool isSkew = false;
  /// By over 1% of a face. Rounded coordinates stay below that, and must not change the choice of a scheme.
  bool isSkewBeyondRounding = false;
  /// For cell data: whether finite volumes would be unstable, so that the solve must go through the points.
  bool isTooNonOrthogonal = false;
  /// Whether any rank has mortars. Their fluxes balance only to within the discretisation error.
  bool hasMortars = false;
  /// With mortars, a link's midpoint is not where its flux is wanted. Half a node's vorticity times this
  /// vector corrects its outflow for that.
  Buffer<Vec3> momentArms;
  Buffer<double> volumes;
  /// 0 where a point or cell is not a node.
  Buffer<std::uint8_t> present;
  /// The node that represents each point. Empty where no points are merged.
  Buffer<Index> nodeOfPoint;
  Lists<BoundaryFace> boundary;
  /// For cell data, on all ranks: the faces inside the mesh that do not have one other face to match.
  std::int64_t unpairedFaces = 0;
  /// Whether holes leave no node on any rank.
  bool isEmpty = false;
  /// The unit normal of a mesh that is plane or one flat layer; otherwise zero.
  Vec3 planeNormal{};

  /// Whether links cross periodic pairs and symmetry planes. Otherwise those faces are boundary faces.
  bool isCoupled = false;
  Buffer<Index> linkTransforms;
  Buffer<Rigid> transforms;
  /// For point data across couplings: the index in PointImages::transforms of the transform from each point's
  /// node to the point, and one over the number of times that the point is its own image.
  Buffer<Index> transformOfPoint;
  Buffer<double> imageWeights;

  bool IsPlane() const { return SquaredNorm(planeNormal) > 0; }
  int SpannedDimension() const { return IsPlane() ? 2 : dimension; }

  LaplacianView Read() const {
    return {dimension,
            box ? box->Read(liveCells.Read()) : TensorGridView(),
            conductances.Read(),
            positions.Read(),
            skews.Read(),
            volumes.Read(),
            present.Read(),
            boundary.Read(),
            linkTransforms.Read(),
            transforms.Read()};
  }
};

/// Collective.
DiscreteLaplacian BuildLaplacian(DeviceMesh& mesh, Location location, Buffer<std::uint8_t> liveCells,
                                 bool isCoupled);

} // namespace gyre::GYRE_BACKEND
