#pragma once

#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

/// The buffers behind a MeshView.
struct CellStore {
  Buffer<Vec3> points;
  Buffer<Index> connectivity;
  Buffer<Index> offsets;
  Buffer<Shape> shapes;
  Lists<Index> polyhedronFaces;
  Buffer<LargePolyhedron> largePolyhedra;
  Buffer<Index> largeOfCell;
  Buffer<Word> largeTables;
  Buffer<GridBlock> grids;
  Buffer<double> axes;
  Buffer<Role> roles;
  Lists<Index> links;
  Buffer<Word> reach;
  /// The counts and other plain members of the view.
  MeshView header;

  /// Bit s is set where a listed cell of the input had shape s.
  std::uint32_t inputShapes = 0;

  MeshView View() const;
  bool HadShape(Shape shape) const { return (inputShapes >> static_cast<int>(shape) & 1) != 0; }
};

/// Uploads and checks the points and cells, and gives each cell its role; ghosts still count as mesh.
/// Links are not built yet. The cells are copied from `sameCells` instead, unless that is null. Collective.
/// Throws Error for a broken cell.
CellStore LoadCells(const MeshInput& input, Span<const std::uint8_t> cellFlags,
                    const CellStore* sameCells = nullptr);

/// For stores of one input topology: whether they still have the same cells, in the same order and roles.
bool HaveSameCells(const CellStore& a, const CellStore& b);

/// Makes MeshView::reach.
Buffer<Word> SurveyCells(const MeshView& mesh);

Lists<Index> LinkPointsToCells(const MeshView& mesh);
/// Links the points to these cells alone, which must be ascending and have Role::Mesh.
Lists<Index> LinkPointsToCells(const MeshView& mesh, Span<const Index> cells);

} // namespace gyre::GYRE_BACKEND
