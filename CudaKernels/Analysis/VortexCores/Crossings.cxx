#include "Analysis/VortexCores/Crossings.h"

#include "Core/Exec/Primitives/GroupByKey.h"
#include "Mesh/Cells/Geometry.h"
#include "Mesh/Topology/Adjacency.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <class Ids>
GYRE_FN bool MayHoldRoot(const NodeFlowView& flow, const Ids& ids, int corners) {
  return GYRE_BACKEND::MayHoldRoot(corners, [&](int k) { return flow.pairs[ids[k]]; });
}

/// One of the two faces of a layer's cell that lie along the layer, or kNone.
GYRE_FN int FindCap(const Cell& cell, const SheetView& sheet) {
  int cap = kNone;
  ForEachFace(cell, [&](int f, const Face& face) {
    bool isCap = FaceKey(face, face.size, 3) != 0;
    bool isPaired = false;
    for (int i = 0; i < face.size; ++i) {
      const Index partner = sheet.partners[face[i]];
      isPaired = isPaired || partner != face[i];
      for (int j = 0; j < face.size; ++j) {
        isCap = isCap && (partner == face[i] || partner != face[j]);
      }
    }
    cap = cap == kNone && isCap && isPaired ? f : cap;
  });
  return cap;
}

} // namespace

// Gathering the faces first keeps a GPU's threads together in the expensive part.
Buffer<Crossing> SearchFaces(const MeshView& mesh, const NodeFlowView& flow, Span<const Crossing> faces) {
  const auto search = GYRE_LAMBDA(Index i, Emit<Crossing> & emit) {
    Crossing crossing = faces[i];
    const Face face = SearchedFace(mesh, crossing.cells[0], crossing.face);
    const auto pairAt = [&](int k) {
      VectorPair pair = flow.pairs[face[k]];
      if (!flow.sheet.normals.Empty() && Dot(pair[1], flow.pairs[face[0]][1]) < 0) {
        pair[1] *= -1.0;
      }
      return pair;
    };
    SearchFace(face.size, pairAt, [&](const FacePoint& at, const Winding& winding) {
      crossing.at = at;
      crossing.winding = winding;
      emit(crossing);
    });
  };
  return Expand<Crossing>("search faces", faces.Count(), search).items;
}

Crossings FindCrossings(const DeviceMesh& deviceMesh, const NodeFlowView& flow, bool preFilter) {
  const MeshView mesh = deviceMesh.View();
  const auto screen = GYRE_LAMBDA(Index c, Emit<Index> & emit) {
    if (mesh.IsMesh(c)) {
      const Cell cell = mesh.CellAt(c);
      const int corners = cell.CornerCount();
      if ((!preFilter || flow.SwirlsAtAny(cell, corners)) && MayHoldRoot(flow, cell, corners)) {
        emit(c);
      }
    }
  };
  Lists<Index> screened = Expand<Index>("screen cells", mesh.cellCount, screen);
  const Span<const Index> cells = screened.items.Read();
  const Span<const Index> slots = screened.offsets.Read();
  const auto slotOf = GYRE_LAMBDA(Index c) {
    return c != kNone && slots[c + 1] > slots[c] ? slots[c] : kNone;
  };

  const ContactsView contacts = deviceMesh.FaceContacts().Read();
  const auto ownFaces = GYRE_LAMBDA(Index i, Emit<Crossing> & emit) {
    const Index c = cells[i];
    ForEachFace(mesh.CellAt(c), [&](int f, const Face& face) {
      if (!MayHoldRoot(flow, face, face.size)) {
        return;
      }
      const Index contact = contacts.Find(c, f);
      const Index other = contact == kNone ? FindNeighbour(mesh, c, f, face) : kNone;
      if (other > c || slotOf(other) == kNone) {
        emit(
            {{}, {}, {c, other}, f, contact != kNone && !contacts.all[contact].isBoundary ? contact : kNone});
      }
    });
  };
  const Buffer<Crossing> faces = Expand<Crossing>("list faces", cells.Count(), ownFaces).items;

  Crossings crossings{SearchFaces(mesh, flow, faces.Read()), std::move(screened.items), {}};
  const Span<const Crossing> all = crossings.all.Read();
  const auto cellOfPort = GYRE_LAMBDA(Index port, const EmitKey& emit) {
    const Index slot = slotOf(all[port / 2].cells[port % 2]);
    if (slot != kNone) {
      emit(slot);
    }
  };
  crossings.portsOfCell =
      GroupByKey("list ports", cells.Count(), CheckedIndex(2.0 * all.Count(), "core points"), cellOfPort);
  return crossings;
}

Crossings FindCentres(const MeshView& mesh, const NodeFlowView& flow, bool preFilter) {
  const auto pieces = GYRE_LAMBDA(Index c, Emit<Crossing> & emit) {
    if (!mesh.IsMesh(c)) {
      return;
    }
    const Cell cell = mesh.CellAt(c);
    if (preFilter && !flow.SwirlsAtAny(cell, cell.CornerCount())) {
      return;
    }
    if (mesh.dimension == 2) {
      // Cell data jumps across a cell without area, which would make a centre of it.
      const int count = MeasureCell(mesh, cell).size > 0 ? PieceCount(cell) : 0;
      for (int piece = 0; piece < count; ++piece) {
        emit({{}, {}, {c, kNone}, piece, kNone});
      }
    } else if (const int cap = FindCap(cell, flow.sheet); cap != kNone) {
      emit({{}, {}, {c, kNone}, cap, kNone});
    }
  };
  const Buffer<Crossing> faces = Expand<Crossing>("list pieces", mesh.cellCount, pieces).items;
  return {SearchFaces(mesh, flow, faces.Read()), {}, {}};
}

} // namespace gyre::GYRE_BACKEND
