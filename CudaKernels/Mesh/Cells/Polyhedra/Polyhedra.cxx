#include "Mesh/Cells/Polyhedra/Polyhedra.h"

#include "Mesh/Cells/Polyhedra/FaceWinder.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN bool IsAmong(Index id, Span<const Index> ids) {
  // VTK sorts the ids of a polyhedron that it is given by its faces.
  if (ids.Count() > 32) {
    if (const Index at = FirstAtOrAfter(ids, id, [](Index each) { return each; });
        at < ids.Count() && ids[at] == id) {
      return true;
    }
  }
  bool isFound = false;
  for (const Index other : ids) {
    isFound |= other == id;
  }
  return isFound;
}

/// The input's faces as streams. Like RawFaceLists, it calls visit(ids, firstPoint) for each face of a cell,
/// and returns the number of faces, or 0 where the layout is broken.
struct RawFaceStreams {
  Span<const Index> starts;
  Span<const Index> stream;
  Span<const FaceStreamPart> parts;

  template <class Visit>
  GYRE_FN Index VisitFaces(Index c, const Visit& visit) const {
    if (starts.Empty() || starts[c] < 0) {
      return 0;
    }
    const FaceStreamPart& part =
        LastAtOrBefore(parts, c, [](const FaceStreamPart& each) { return each.firstCell; });
    Index at = starts[c];
    const Index faceCount = stream[at++];
    for (Index f = 0; f < faceCount; ++f, at += 1 + stream[at]) {
      if (at >= part.streamEnd || stream[at] < 3 || stream[at] >= part.streamEnd - at) {
        return 0;
      }
      visit(stream.Slice(at + 1, stream[at]), part.firstPoint);
    }
    return Max(faceCount, 0);
  }

  GYRE_FN Index FaceCountOf(Index c) const { return stream[starts[c]]; }
};

/// A FaceListInput on the device.
struct RawFaceLists {
  Span<const Index> cellOffsets;
  Span<const Index> faceIds;
  Span<const Index> faceOffsets;
  Span<const Index> pointIds;
  Span<const FaceListPart> parts;

  template <class Visit>
  GYRE_FN Index VisitFaces(Index c, const Visit& visit) const {
    const Span<const Index> faces = FacesOf(c);
    for (const Index face : faces) {
      const Span<const Index> ids = face == kNone ? Span<const Index>() : ListAt(faceOffsets, pointIds, face);
      if (ids.Count() < 3) {
        return 0;
      }
      visit(ids, 0);
    }
    return faces.Count();
  }

  GYRE_FN Index FaceCountOf(Index c) const { return FacesOf(c).Count(); }

private:
  /// Empty where the offsets are broken.
  GYRE_FN static Span<const Index> ListAt(Span<const Index> offsets, Span<const Index> items, Index i) {
    return offsets[i] >= 0 && offsets[i + 1] > offsets[i]
               ? items.Slice(offsets[i], offsets[i + 1] - offsets[i])
               : Span<const Index>();
  }

  GYRE_FN Span<const Index> FacesOf(Index c) const {
    const FaceListPart& part =
        LastAtOrBefore(parts, c, [](const FaceListPart& each) { return each.firstCell; });
    const Index local = c - part.firstCell;
    return local >= 0 && local < part.cellCount ? ListAt(cellOffsets, faceIds, part.firstOffset + local)
                                                : Span<const Index>();
  }
};

template <class RawFaces>
GYRE_FN bool HasSoundFaces(const RawFaces& raw, Index c, Span<const Index> points) {
  bool areListed = true;
  const Index faceCount = raw.VisitFaces(c, [&](Span<const Index> ids, Index firstPoint) {
    for (const Index id : ids) {
      areListed = areListed && id >= 0 && id <= kMaxIndex - firstPoint && IsAmong(firstPoint + id, points);
    }
  });
  return faceCount > 0 && areListed;
}

template <class RawFaces>
GYRE_FN void EmitInputFaces(const RawFaces& raw, Index c, Emit<Index>& emit) {
  emit(raw.FaceCountOf(c));
  raw.VisitFaces(c, [&](Span<const Index> ids, Index firstPoint) {
    emit(ids.Count());
    for (const Index id : ids) {
      emit(firstPoint + id);
    }
  });
}

/// Cells may share faces, so short lists can stand for a stream that is past the limit.
void RequireShortStream(const RawFaceLists& raw, Index cellCount) {
  const auto lengthOf = GYRE_LAMBDA(Index c) {
    double length = 1;
    raw.VisitFaces(c, [&](Span<const Index> ids, Index) { length += 1 + ids.Count(); });
    return length;
  };
  CheckedIndex(Reduce("measure face lists", cellCount, 0.0, lengthOf, Plus()), "face entries");
}

GYRE_FN void EmitPrismFaces(Span<const Index> ids, Emit<Index>& emit) {
  const Index sides = ids.Count() / 2;
  emit(sides + 2);
  emit(sides);
  for (Index i = sides - 1; i >= 0; --i) {
    emit(ids[i]);
  }
  emit(sides);
  for (Index i = 0; i < sides; ++i) {
    emit(ids[sides + i]);
  }
  for (Index i = 0; i < sides; ++i) {
    const Index next = (i + 1) % sides;
    emit(4);
    emit(ids[i]);
    emit(ids[next]);
    emit(ids[sides + next]);
    emit(ids[sides + i]);
  }
}

template <class RawFaces>
Lists<Index> ListPolyhedronFaces(const RawFaces& raw, const MeshInput& input,
                                 ListsView<Index> facesOfPointSets, const CellStore& store) {
  const Span<const Shape> shapes = store.shapes.Read();
  const ListsView<Index> cells{store.offsets.Read(), store.connectivity.Read()};

  const auto brokenCell = GYRE_LAMBDA(Index c) {
    return shapes[c] == Shape::Polyhedron && !HasSoundFaces(raw, c, cells[c]) ? c : kNone;
  };
  const Index broken = Reduce("check face streams", shapes.Count(), kNone, brokenCell, Maximum());
  if (broken != kNone) {
    throw Error(
        Text(input.describeCell(broken),
             " is a polyhedron with a broken face stream: its faces are missing, run past the stream's "
             "end, have under three points, or have a point that the cell does not list. Repair the mesh's "
             "faces."));
  }

  const auto facesOf = GYRE_LAMBDA(Index c, Emit<Index> & emit) {
    if (shapes[c] == Shape::Polyhedron) {
      EmitInputFaces(raw, c, emit);
    } else if (shapes[c] == Shape::Prism) {
      EmitPrismFaces(cells[c], emit);
    } else if (shapes[c] == Shape::PointSet) {
      const Span<const Index> found = facesOfPointSets[c];
      Index end = 1;
      for (Index f = 0; f < found[0]; ++f) {
        end += 1 + found[end];
      }
      for (const Index entry : found.Slice(0, end)) {
        emit(entry);
      }
    }
  };
  return Expand<Index>("list polyhedron faces", shapes.Count(), facesOf);
}

Lists<Index> UploadFaces(const MeshInput& input, ListsView<Index> facesOfPointSets, const CellStore& store) {
  const FaceListInput& lists = input.faceLists;
  if (lists.parts.empty()) {
    const Buffer<Index> starts = Upload(input.faceStarts);
    const Buffer<Index> stream = Upload(input.faceStream);
    const Buffer<FaceStreamPart> parts = Upload(input.faceParts);
    return ListPolyhedronFaces(RawFaceStreams{starts.Read(), stream.Read(), parts.Read()}, input,
                               facesOfPointSets, store);
  }
  const Buffer<Index> cellOffsets = Upload(lists.cellOffsets);
  const Buffer<Index> faceIds = Upload(lists.faceIds);
  const Buffer<Index> faceOffsets = Upload(lists.faceOffsets);
  const Buffer<Index> pointIds = Upload(lists.pointIds);
  const Buffer<FaceListPart> parts = Upload(lists.parts);
  const RawFaceLists raw{cellOffsets.Read(), faceIds.Read(), faceOffsets.Read(), pointIds.Read(),
                         parts.Read()};
  RequireShortStream(raw, store.shapes.Count());
  return ListPolyhedronFaces(raw, input, facesOfPointSets, store);
}

} // namespace

void LoadPolyhedra(const MeshInput& input, ListsView<Index> facesOfPointSets, CellStore& store) {
  store.polyhedronFaces = UploadFaces(input, facesOfPointSets, store);
  const Span<Shape> shapes = store.shapes.Write();

  const Span<const Index> offsets = store.polyhedronFaces.offsets.Read();
  const Span<Index> faces = store.polyhedronFaces.items.Write();
  ForEach(
      "wind polyhedra", shapes.Count(), GYRE_LAMBDA(Index c) {
        if (offsets[c] != offsets[c + 1]) {
          shapes[c] = Shape::Polyhedron;
          FaceWinder(faces.Slice(offsets[c], offsets[c + 1] - offsets[c])).Wind();
        }
      });
}

} // namespace gyre::GYRE_BACKEND
