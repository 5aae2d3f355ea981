#include "Mesh/Cells/Polyhedra/Polyhedra.h"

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

/// The face streams as the input has them.
struct RawFaces {
  Span<const Index> starts;
  Span<const Index> stream;
  Span<const FaceStreamPart> parts;

  GYRE_FN const FaceStreamPart& PartOf(Index c) const {
    return LastAtOrBefore(parts, c, [](const FaceStreamPart& part) { return part.firstCell; });
  }

  GYRE_FN bool IsSound(Index c, Span<const Index> points) const {
    if (starts.Empty() || starts[c] < 0) {
      return false;
    }
    const FaceStreamPart& part = PartOf(c);
    Index at = starts[c];
    const Index faceCount = stream[at++];
    for (Index f = 0; f < faceCount; ++f) {
      if (at >= part.streamEnd || stream[at] < 3 || stream[at] >= part.streamEnd - at) {
        return false;
      }
      for (const Index id : stream.Slice(at + 1, stream[at])) {
        if (id < 0 || id >= part.pointCount || !IsAmong(part.firstPoint + id, points)) {
          return false;
        }
      }
      at += 1 + stream[at];
    }
    return faceCount > 0;
  }

  GYRE_FN void EmitFaces(Index c, Emit<Index>& emit) const {
    const Index firstPoint = PartOf(c).firstPoint;
    Index at = starts[c];
    const Index faceCount = stream[at++];
    emit(faceCount);
    for (Index f = 0; f < faceCount; ++f, at += 1 + stream[at]) {
      emit(stream[at]);
      for (const Index id : stream.Slice(at + 1, stream[at])) {
        emit(firstPoint + id);
      }
    }
  }
};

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

/// Winds the faces of one polyhedron alike, which VTK does not ask of a file. While it works, the top bits
/// of each face's size record how far that face has got.
class Winder {
public:
  GYRE_FN explicit Winder(Span<Index> entry) : first_(entry.Data() + 1), end_(entry.Data() + entry.Size()) {}

  GYRE_FN void Wind() const {
    if (EdgesCancel()) {
      return;
    }
    for (Index* face = NextToSpreadFrom(); face != nullptr; face = NextToSpreadFrom()) {
      *face |= kReached | kSpread;
      for (Index* other = first_; other != end_; other = After(other)) {
        if ((*other & kReached) == 0) {
          WindLike(face, other);
        }
      }
    }
    for (Index* face = first_; face != end_; face = After(face)) {
      *face = SizeOf(face);
    }
  }

private:
  static constexpr Index kReached = 1 << 30;
  static constexpr Index kSpread = 1 << 29;

  GYRE_FN static Index SizeOf(const Index* face) { return *face & (kSpread - 1); }
  GYRE_FN static Index* After(Index* face) { return face + 1 + SizeOf(face); }
  GYRE_FN static Face View(const Index* face) { return {SizeOf(face), face + 1, {}}; }

  /// In a closed surface that is wound alike, each edge is walked once each way.
  GYRE_FN bool EdgesCancel() const {
    std::uint64_t sum = 0;
    for (Index* entry = first_; entry != end_; entry = After(entry)) {
      const Face face = View(entry);
      for (int i = 0; i < face.size; ++i) {
        const auto from = static_cast<std::uint64_t>(face[i]);
        const auto to = static_cast<std::uint64_t>(face.Next(i));
        const std::uint64_t edge = Scramble(Min(from, to) << 32 | Max(from, to));
        sum += from < to ? edge : (from > to ? -edge : 0);
      }
    }
    return sum == 0;
  }

  GYRE_FN Index* NextToSpreadFrom() const {
    Index* unreached = nullptr;
    for (Index* face = first_; face != end_; face = After(face)) {
      if ((*face & (kReached | kSpread)) == kReached) {
        return face;
      }
      unreached = unreached == nullptr && (*face & kReached) == 0 ? face : unreached;
    }
    return unreached;
  }

  GYRE_FN static void WindLike(const Index* model, Index* entry) {
    const Face a = View(model);
    const Face b = View(entry);
    for (int i = 0; i < a.size; ++i) {
      for (int j = 0; j < b.size; ++j) {
        const bool sameWay = b.Next(j) == a.Next(i);
        if (b[j] != a[i] || a[i] == a.Next(i) || !(sameWay || b.Previous(j) == a.Next(i))) {
          continue;
        }
        for (int low = 1, high = b.size; sameWay && low < high; ++low, --high) {
          const Index id = entry[low];
          entry[low] = entry[high];
          entry[high] = id;
        }
        *entry |= kReached;
        return;
      }
    }
  }

  Index* first_;
  Index* end_;
};

} // namespace

void LoadPolyhedra(const MeshInput& input, ListsView<Index> facesOfPointSets, CellStore& store) {
  const Buffer<Index> starts = Upload(input.faceStarts);
  const Buffer<Index> stream = Upload(input.faceStream);
  const Buffer<FaceStreamPart> parts = Upload(input.faceParts);
  const RawFaces raw{starts.Read(), stream.Read(), parts.Read()};
  const Span<Shape> shapes = store.shapes.Write();
  const ListsView<Index> cells{store.offsets.Read(), store.connectivity.Read()};

  const auto brokenCell = GYRE_LAMBDA(Index c) {
    return shapes[c] == Shape::Polyhedron && !raw.IsSound(c, cells[c]) ? c : kNone;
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
      raw.EmitFaces(c, emit);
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
  store.polyhedronFaces = Expand<Index>("list polyhedron faces", shapes.Count(), facesOf);

  const Span<const Index> offsets = store.polyhedronFaces.offsets.Read();
  const Span<Index> faces = store.polyhedronFaces.items.Write();
  ForEach(
      "wind polyhedra", shapes.Count(), GYRE_LAMBDA(Index c) {
        if (offsets[c] != offsets[c + 1]) {
          shapes[c] = Shape::Polyhedron;
          Winder(faces.Slice(offsets[c], offsets[c + 1] - offsets[c])).Wind();
        }
      });
}

} // namespace gyre::GYRE_BACKEND
