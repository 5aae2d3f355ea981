#pragma once

#include "Mesh/Topology/Seams.h"

/// Sums around the points of the undivided mesh. An algorithm written with these needs no ghost cells, and
/// no code of its own for blocks or ranks.
namespace gyre::GYRE_BACKEND {

template <class T, class Partial>
struct PointSumsView {
  Partial partial;
  Span<const Index> groupOfPoint;
  Span<const T> groupSums;
  Span<const T> table;

  GYRE_FN T operator()(Index p) const {
    if (!table.Empty()) {
      return table[p];
    }
    const Index group = groupOfPoint.Empty() ? kNone : groupOfPoint[p];
    return group == kNone ? partial(p) : groupSums[group];
  }
};

/// partial(p) is what this block has around point p; T adds with +=. Only the sums on seams are stored,
/// unless Store() is called for a kernel that asks for each point many times.
template <class T, class Partial>
class PointSums {
public:
  /// Collective.
  PointSums(const char* label, const PointGroups& groups, const Partial& partial)
      : label_(label), partial_(partial), groupOfPoint_(groups.groupOfPoint.Read()),
        groupSums_(SumGroups(label, groups, partial)) {}

  /// Appends the sums of further points. `slotOfPoint` numbers them after the groups, and is empty without
  /// any.
  void Extend(Span<const Index> slotOfPoint, const Buffer<T>& sums) {
    if (!slotOfPoint.Empty()) {
      groupOfPoint_ = slotOfPoint;
      groupSums_ = Concatenate(groupSums_.Read(), sums.Read());
    }
  }

  void Store(Index pointCount) { table_ = Tabulate<T>(label_, pointCount, Read()); }

  PointSumsView<T, Partial> Read() const {
    return {partial_, groupOfPoint_, groupSums_.Read(), table_.Read()};
  }

  // Public because nvcc allows no kernel in a private function.
  static Buffer<T> SumGroups(const char* label, const PointGroups& groups, const Partial& partial) {
    const Buffer<T> fetched = groups.members.Fetch<T>(label, partial);
    const ListsView<T> parts{groups.memberOffsets.Read(), fetched.Read()};
    return Tabulate<T>(
        "sum over seams", groups.Count(), GYRE_LAMBDA(Index group) {
          T sum{};
          for (const T& part : parts[group]) {
            sum += part;
          }
          return sum;
        });
  }

private:
  const char* label_;
  Partial partial_;
  Span<const Index> groupOfPoint_;
  Buffer<T> groupSums_;
  Buffer<T> table_;
};

template <class T, class Partial>
PointSums<T, Partial> SumAroundPoints(const char* label, const PointGroups& groups, const Partial& partial) {
  return {label, groups, partial};
}

/// Calls set(p, mean) for each point on a seam, with the mean of get() over its copies. Copies that are equal
/// keep their bits. Collective.
template <class T, class Get, class Set>
void AverageOverSeams(const PointGroups& groups, const Get& get, const Set& set) {
  const Buffer<T> fetched = groups.members.Fetch<T>("read seam values", get);
  const ListsView<T> copies{groups.memberOffsets.Read(), fetched.Read()};
  const Span<const Index> groupOfPoint = groups.groupOfPoint.Read();
  ForEach(
      "average over seams", groupOfPoint.Count(), GYRE_LAMBDA(Index p) {
        if (groupOfPoint[p] != kNone) {
          const Span<const T> values = copies[groupOfPoint[p]];
          T excess{};
          for (const T& value : values) {
            excess += value - values[0];
          }
          set(p, values[0] + excess / values.Count());
        }
      });
}

} // namespace gyre::GYRE_BACKEND
