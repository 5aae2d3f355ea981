#pragma once

#include "Analysis/InterfaceReconstruction/MaterialScan.h"

/// The pieces are built on the host: their sizes vary widely, and they end up there anyway.
namespace gyre {

/// A corner of a flat face of a cell, or of a 2D cell's outline. Faces are wound outwards.
struct FaceCorner {
  /// Relative to the cell's origin.
  double position[3];
  /// A point of the mesh, or below 0 the middle of a warped face.
  Index point;
  /// 1 for the last of its face.
  Index endsFace;
};

/// The mixed cells, with their cuts found. One that is not to be cut has no corners.
struct CutCells {
  int dimension;
  const MaterialScan& scan;
  /// Three coordinates a cell.
  std::vector<double> origins;
  std::vector<Index> cornerOffsets;
  std::vector<FaceCorner> corners;
};

/// How much of each array of the pieces' grid the uncut cells take.
struct GridSize {
  std::size_t points = 0;
  std::size_t cells = 0;
  std::size_t connectivity = 0;
  std::size_t faceStream = 0;
};

/// Allocates the whole result, and fills all but the uncut cells' part at the start of the pieces.
Reconstruction BuildPieces(const CutCells& cells, const GridSize& uncut, ScalarType type);

} // namespace gyre
