#pragma once

#include "Analysis/VortexCores/NodeFlow.h"

namespace gyre::GYRE_BACKEND {

/// A root of the search: where a core crosses a face, or a sheet.
struct Crossing {
  FacePoint at;
  Winding winding;
  /// The cell that searched, and the one behind the face in the same block, or kNone.
  Index cells[2];
  /// The face's number in the first cell. For a 2D cell, that of one of its pieces.
  Index face;
  /// The contact, where the face is coupled. The cell behind it then finds the same crossing.
  Index seam;
  /// The mesh's point, for a crossing that is not a root but lies on an axis of rotation. Wide, so that the
  /// struct has no padding.
  std::int64_t point = kNone;
};

/// The corners that a crossing's weights belong to. A collapsed quad is a triangle.
GYRE_FN Face DistinctCorners(const Face& face) {
  if (face.size > 4) {
    return face;
  }
  Face distinct{0, nullptr, {kNone, kNone, kNone, kNone}};
  for (int i = 0; i < face.size; ++i) {
    if (IsDistinctInLoop(face, face.size, i)) {
      distinct.few[distinct.size++] = face[i];
    }
  }
  return distinct;
}

GYRE_FN Face SearchedFace(const MeshView& mesh, Index c, int face) {
  const Cell cell = mesh.CellAt(c);
  return DistinctCorners(mesh.dimension == 3 ? FaceOf(cell, face) : PieceOf(cell, face));
}

/// Calls visit(point, weight) for the points that interpolate to the crossing. On a layer they are those of
/// both sides.
template <class Visit>
GYRE_FN void ForEachWeight(const MeshView& mesh, const SheetView& sheet, const Crossing& crossing,
                           const Visit& visit) {
  if (crossing.point != kNone) {
    visit(static_cast<Index>(crossing.point), 1.0);
    return;
  }
  const Face face = SearchedFace(mesh, crossing.cells[0], crossing.face);
  for (int k = 0; k < face.size; ++k) {
    const double weight = crossing.at.WeightOf(k, face.size);
    if (sheet.partners.Empty()) {
      visit(face[k], weight);
    } else {
      visit(face[k], weight / 2);
      visit(sheet.partners[face[k]], weight / 2);
    }
  }
}

struct Crossings {
  Buffer<Crossing> all;
  /// The cells that a core may pass through, ascending. Empty for a sheet.
  Buffer<Index> cells;
  /// For each of those cells, the ports that open into it. A port is one side of a crossing: port 2 i + k is
  /// the side of crossing i that faces its cells[k].
  Lists<Index> portsOfCell;
};

/// Fills in `at` for each root on each of these faces.
Buffer<Crossing> SearchFaces(const MeshView& mesh, const NodeFlowView& flow, Span<const Crossing> faces);

/// Searches each face of a solid mesh once, and those on seams from both sides.
Crossings FindCrossings(const DeviceMesh& mesh, const NodeFlowView& flow, bool preFilter);

/// Searches a sheet for the zeros of the velocity along it.
Crossings FindCentres(const MeshView& mesh, const NodeFlowView& flow, bool preFilter);

} // namespace gyre::GYRE_BACKEND
