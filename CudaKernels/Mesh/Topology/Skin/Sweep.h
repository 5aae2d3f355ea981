#pragma once

#include "Core/Exec/Primitives/Algorithms.h"
#include "Core/Math/Vec.h"
#include "Mesh/Cells/Cell.h"

#include <cstring>

namespace gyre::GYRE_BACKEND {

/// Finds points that all but coincide. They are sorted along one direction that no mesh lines up with; a
/// search radius of a millionth of an edge then holds hardly a stranger, however graded the mesh is.
struct SweepView {
  static constexpr int kKeyBits = 55;
  static constexpr std::uint64_t kNoKey = (std::uint64_t{1} << kKeyBits) - 1;

  Span<const Vec3> positions;
  Span<const std::uint64_t> keys;
  Span<const Index> order;

  /// Ordered as the distance along the direction is. Points that are not finite come last, and are never
  /// found.
  GYRE_FN static std::uint64_t KeyAt(const Vec3& position, double shift = 0) {
    const double along = Dot(position, {0.7548776662466927, 0.5698402909980532, 0.3247179572447460}) + shift;
    if (!std::isfinite(along)) {
      return kNoKey;
    }
    std::uint64_t bits = 0;
    memcpy(&bits, &along, sizeof(bits));
    return (bits >> 63 != 0 ? ~bits : bits | std::uint64_t{1} << 63) >> (64 - kKeyBits);
  }

  /// Calls visit(point, squared distance) for the points within reach, from this place in the order on, until
  /// it returns false.
  template <class Visit>
  GYRE_FN void Scan(Index from, const Vec3& position, double reach, const Visit& visit) const {
    const std::uint64_t last = KeyAt(position, Window(position, reach));
    for (Index i = from; last != kNoKey && i < keys.Count() && keys[i] <= last; ++i) {
      const double squared = SquaredNorm(positions[order[i]] - position);
      if (squared <= reach * reach && !visit(order[i], squared)) {
        return;
      }
    }
  }

  template <class Visit>
  GYRE_FN void ForEachNear(const Vec3& position, double reach, const Visit& visit) const {
    const std::uint64_t first = KeyAt(position, -Window(position, reach));
    const Index low = FirstAtOrAfter(keys, first, [](std::uint64_t key) { return key; });
    Scan(low, position, reach, [&](Index point, double squared) {
      visit(point, squared);
      return true;
    });
  }

private:
  GYRE_FN static double Window(const Vec3& position, double reach) {
    return 1.001 * reach + 2e-15 * MaxAbs(position);
  }
};

/// The positions must outlive it.
struct Sweep {
  Span<const Vec3> positions;
  Buffer<std::uint64_t> keys;
  Buffer<Index> order;

  SweepView Read() const { return {positions, keys.Read(), order.Read()}; }
};

inline Sweep SweepOver(Span<const Vec3> positions) {
  Sweep sweep{positions, {}, {}};
  sweep.keys = Tabulate<std::uint64_t>(
      "key points", positions.Count(), GYRE_LAMBDA(Index i) { return SweepView::KeyAt(positions[i]); });
  sweep.order = SortKeys(sweep.keys, SweepView::kKeyBits);
  return sweep;
}

} // namespace gyre::GYRE_BACKEND
