#pragma once

#include "Core/Exec/Memory/RowMap.h"
#include "Mesh/Cells/CellStore.h"
#include "Mesh/Cells/HighOrder/Basis.h"

namespace gyre::GYRE_BACKEND {

/// Quadratic, Lagrange and Bezier cells. Each is replaced in the mesh by its linear sub-cells, its parts, so
/// whatever knows nothing of them still uses all their nodes. Gradients and interpolation ask here for the
/// polynomial. A Bezier cell becomes the Lagrange cell through the same surface: its control points move to
/// its nodes.

/// The weight of one node in the value, or in the derivatives, at another node.
struct NodeTerm {
  Jet jet;
  std::int64_t node;
};

/// The high-order cell that one of the mesh's cells is a part of.
struct WholeCell {
  /// Null for a linear cell.
  const Element* element;
  const Index* ids;
  /// The part's corners among them.
  Span<const Index> nodesOfPart;
};

struct HighOrderView {
  BasisView basis;
  /// For each node of each element, the derivatives of the basis that are not zero there.
  ListsView<NodeTerm> slopes;
  ListsView<Index> nodesOfParts;
  /// The input cell of each subcell, and the first subcell of each input cell, with one more entry to end the
  /// list.
  Span<const Index> parents;
  Span<const Index> firstParts;
  /// The element of each of the input's listed cells.
  Span<const Index> elementOfCell;
  ListsView<Index> idsOfCell;

  GYRE_FN WholeCell WholeOf(Index c) const {
    const Index parent = RowMap{parents}(c);
    if (parent >= elementOfCell.Count() || elementOfCell[parent] == kNone) {
      return {};
    }
    const Element& element = basis.elements[elementOfCell[parent]];
    return {&element, idsOfCell[parent].Data(), nodesOfParts[element.firstPart + c - firstParts[parent]]};
  }
};

/// The derivatives of the position along the reference axes, completed by unit normals to three.
GYRE_FN Mat3 CompletedTangents(Mat3 tangents, int dimension) {
  if (dimension == 1) {
    tangents[1] = Perpendicular(tangents[0]);
  }
  if (dimension < 3) {
    tangents[2] = Normalized(Cross(tangents[0], tangents[1]));
  }
  return tangents;
}

class HighOrderCells {
public:
  /// A mesh without high-order cells.
  HighOrderCells() = default;

  /// Replaces the store's high-order cells by their parts. Throws Error for a cell of no known order.
  HighOrderCells(const MeshInput& input, CellStore& store);

  bool Exist() const { return !parents_.Empty(); }

  HighOrderView Read() const;

  /// A copy of the view in device memory, for kernels that have little room for arguments. Null without
  /// high-order cells.
  const HighOrderView* OnDevice() const { return view_.Read().Data(); }

  RowMap Parents() const { return {parents_.Read()}; }

  bool HasBezierCells() const { return !ownerOfPoint_.Empty(); }

  /// Turns point values from control points' into those at the nodes.
  void EvaluateAtNodes(Span<double> values, int width) const;

  /// The tables of the elements.
  struct Tables {
    Buffer<Element> elements;
    Buffer<Vec3> nodes;
    Buffer<Tuple<int, 3>> monomials;
    Buffer<double> coefficients;
    Buffer<Shape> shapesOfParts;
    Lists<Index> nodesOfParts;
    Lists<Index> facesOfParts;

    BasisView Basis() const { return {elements.Read(), nodes.Read(), monomials.Read(), coefficients.Read()}; }
  };

private:
  Tables tables_;
  Lists<NodeTerm> slopes_;
  Buffer<Index> parents_;
  Buffer<Index> firstParts_;
  Buffer<Index> elementOfCell_;
  Lists<Index> idsOfCell_;
  Buffer<HighOrderView> view_;
  /// For Bezier cells: the Bernstein polynomials at the nodes, the points' rational weights, and for each
  /// point the cell that evaluates it.
  Lists<NodeTerm> blends_;
  Buffer<double> weights_;
  Buffer<Index> ownerOfPoint_;
};

/// Whether any listed cell has more points than corners.
bool HasHighOrderCells(const MeshView& mesh);

} // namespace gyre::GYRE_BACKEND
