#pragma once

#include "Mesh/MeshView.h"

namespace gyre::GYRE_BACKEND {

/// Winds the faces of one polyhedron alike, which VTK does not ask of a file. While it works, the top bits
/// of each face's size record how far that face has got.
class FaceWinder {
public:
  GYRE_FN explicit FaceWinder(Span<Index> entry)
      : first_(entry.Data() + 1), end_(entry.Data() + entry.Size()) {}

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

} // namespace gyre::GYRE_BACKEND
