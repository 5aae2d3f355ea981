#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Exec/Primitives/Atomic.h"
#include "Core/Math/Hash.h"
#include "Core/Math/Vec.h"
#include "Mesh/Cells/Shape.h"

namespace gyre::GYRE_BACKEND {

/// Calls visit(id) for the point ids in one polyhedron's face stream, which may be empty.
template <class Id, class Visit>
GYRE_FN void ForEachStreamId(Span<Id> stream, const Visit& visit) {
  for (std::size_t size = 1; size < stream.Size(); size += 1 + stream[size]) {
    for (Id& id : stream.Slice(size + 1, stream[size])) {
      visit(id);
    }
  }
}

/// Whatever would take a pass over all of a polyhedron is kept for one with many faces. Work that asks once a
/// face would otherwise grow as their square.
struct LargePolyhedron {
  Vec3 middle;
  double shortestEdge;
  /// Where each face starts in the stream.
  const Word* faceStarts;
  /// Sorted lookup tables. An entry's low half is the number of a face or corner, and its high half is the
  /// low half of the face's key, or the corner's id.
  Span<const Word> faces;
  Span<const Word> corners;
  /// Wide, so that there is no padding.
  std::int64_t handedness;
};

/// The place of the first value that is not below this one.
template <class T, class KeyOf, class Key>
GYRE_FN Index FirstAtOrAfter(Span<const T> sorted, Key key, const KeyOf& keyOf) {
  Index low = 0;
  for (Index high = sorted.Count(); low < high;) {
    const Index middle = low + (high - low) / 2;
    if (keyOf(sorted[middle]) < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The lowest number that has this high half in one of a LargePolyhedron's tables and passes the test, or
/// kNone.
template <class Test>
GYRE_FN int LookUp(Span<const Word> table, std::uint32_t high, const Test& test) {
  for (Index i = FirstAtOrAfter(table, high, [](Word entry) { return entry >> 32; });
       i < table.Count() && table[i] >> 32 == high; ++i) {
    if (test(static_cast<int>(table[i]))) {
      return static_cast<int>(table[i]);
    }
  }
  return kNone;
}

/// A cell's point ids, whether they are listed or follow from its place in a grid.
struct Cell {
  Shape shape = Shape::Empty;
  /// All points: the corners, then any higher-order nodes.
  int size = 0;
  const Index* ids = nullptr;
  /// A polyhedron's face count, then each face's size and point ids, all wound the same way.
  const Index* faces = nullptr;
  Index gridFirst = 0;
  Index gridRow = 0;
  Index gridLayer = 0;
  /// 1 for a polyhedron whose last point is no corner.
  int hubs = 0;
  const LargePolyhedron* large = nullptr;

  GYRE_FN Index operator[](int k) const {
    if (ids != nullptr) {
      return ids[k];
    }
    return gridFirst + ((k + 1) >> 1 & 1) + (k >> 1 & 1) * gridRow + (k >> 2) * gridLayer;
  }

  GYRE_FN int Dimension() const { return DimensionOf(shape); }

  GYRE_FN int CornerCount() const {
    const int fixed = FixedCornerCount(shape);
    if (fixed > 0) {
      return fixed;
    }
    return size - hubs;
  }

  /// The i-th point on the way around a 2D cell.
  GYRE_FN Index Outline(int i) const {
    if (shape != Shape::Strip || i == 0) {
      return (*this)[i];
    }
    return (*this)[i <= size / 2 ? 2 * i - 1 : 2 * (size - i)];
  }

  /// The first place that holds this point, or kNone.
  GYRE_FN int Find(Index point) const {
    if (large != nullptr) {
      return LookUp(large->corners, point, [](int) { return true; });
    }
    for (int k = 0; k < size; ++k) {
      if ((*this)[k] == point) {
        return k;
      }
    }
    return kNone;
  }
};

/// A polygon of a 3D cell, an edge of a 2D cell, or an end of a 1D cell.
struct Face {
  int size;
  const Index* ids;
  Index few[4];

  GYRE_FN Index operator[](int i) const {
    if (ids != nullptr) {
      return ids[i];
    }
    // Selecting rather than indexing keeps `few` in registers.
    return i < 2 ? (i == 0 ? few[0] : few[1]) : (i == 2 ? few[2] : few[3]);
  }
  GYRE_FN Index Next(int i) const { return (*this)[i + 1 == size ? 0 : i + 1]; }
  GYRE_FN Index Previous(int i) const { return (*this)[i == 0 ? size - 1 : i - 1]; }
};

GYRE_FN int FaceCount(const Cell& cell) {
  switch (cell.shape) {
  case Shape::Tetrahedron: return 4;
  case Shape::Pyramid:
  case Shape::Wedge: return 5;
  case Shape::Hexahedron: return 6;
  case Shape::Polyhedron: return cell.faces[0];
  case Shape::Segment:
  case Shape::PolyLine: return 2;
  default: return cell.Dimension() == 2 ? cell.CornerCount() : 0;
  }
}

/// Four characters a face. A hexahedron's faces are in the order -i, +i, -j, +j, -k, +k.
GYRE_FN const char* FaceTable(Shape shape) {
  // clang-format off
  switch (shape) {
  case Shape::Tetrahedron: return "123 " "203 " "013 " "021 ";
  case Shape::Pyramid: return "0321" "014 " "124 " "234 " "304 ";
  case Shape::Wedge: return "012 " "354 " "0341" "1452" "2530";
  default: return "0473" "1265" "0154" "3762" "0321" "4567";
  }
  // clang-format on
}

GYRE_FN Face FaceOf(const Cell& cell, int f) {
  if (cell.shape == Shape::Polyhedron) {
    const Index* entry = cell.faces + (cell.large != nullptr ? cell.large->faceStarts[f] : 1);
    for (; f > 0 && cell.large == nullptr; --f) {
      entry += 1 + entry[0];
    }
    return {entry[0], entry + 1, {}};
  }
  if (cell.Dimension() == 3) {
    const char* corner = FaceTable(cell.shape) + std::ptrdiff_t{4} * f;
    const bool isQuad = corner[3] != ' ';
    return {isQuad ? 4 : 3,
            nullptr,
            {cell[corner[0] - '0'], cell[corner[1] - '0'], cell[corner[2] - '0'],
             isQuad ? cell[corner[3] - '0'] : kNone}};
  }
  const int corners = cell.CornerCount();
  if (cell.Dimension() == 2) {
    return {2, nullptr, {cell.Outline(f), cell.Outline(f + 1 == corners ? 0 : f + 1)}};
  }
  return {1, nullptr, {cell[f == 0 ? 0 : corners - 1]}};
}

/// Calls visit(f, face) for each face in order.
template <class Visit>
GYRE_FN void ForEachFace(const Cell& cell, const Visit& visit) {
  const int count = FaceCount(cell);
  const Index* entry = cell.shape == Shape::Polyhedron ? cell.faces + 1 : nullptr;
  for (int f = 0; f < count; ++f) {
    const Face face = entry != nullptr ? Face{entry[0], entry + 1, {}} : FaceOf(cell, f);
    if (entry != nullptr) {
      entry += 1 + face.size;
    }
    visit(f, face);
  }
}

/// Whether the i-th id of a loop differs from the one before it, as it does not in a collapsed face.
template <class Loop>
GYRE_FN bool IsDistinctInLoop(const Loop& loop, int size, int i) {
  return size == 1 || loop[i] != loop[i == 0 ? size - 1 : i - 1];
}

/// Identifies a face by its distinct ids, whatever their order. 0 for a face that has collapsed to a lower
/// dimension; a mesh's faces have at least `dimension` corners.
template <class Loop>
GYRE_FN std::uint64_t FaceKey(const Loop& loop, int size, int dimension) {
  std::uint64_t sum = 0;
  int distinct = 0;
  for (int i = 0; i < size; ++i) {
    if (IsDistinctInLoop(loop, size, i)) {
      sum += Scramble(loop[i]);
      ++distinct;
    }
  }
  return distinct < dimension ? 0 : Scramble(sum);
}

/// A boundary cell covers faces in pieces: a strip by its triangles, a polyline by its segments.
GYRE_FN int PieceCount(const Cell& cell) {
  switch (cell.shape) {
  case Shape::Vertices: return cell.size;
  case Shape::PolyLine: return cell.size - 1;
  case Shape::Strip: return cell.size - 2;
  default: return 1;
  }
}

GYRE_FN Face PieceOf(const Cell& cell, int piece) {
  if (cell.ids == nullptr) {
    return {cell.size, nullptr, {cell[0], cell[1], cell[2], cell[3]}};
  }
  if (cell.shape == Shape::Strip && piece % 2 == 1) {
    return {3, nullptr, {cell[piece + 1], cell[piece], cell[piece + 2]}};
  }
  return {cell.CornerCount() - (PieceCount(cell) - 1), cell.ids + piece, {}};
}

} // namespace gyre::GYRE_BACKEND
