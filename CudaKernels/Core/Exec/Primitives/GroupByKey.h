#pragma once

#include "Core/Exec/Primitives/Scatter.h"
#include "Core/Exec/Primitives/SortList.h"

namespace gyre::GYRE_BACKEND {

/// Files one item under a key. Before that, it is used to survey the keys and to count.
struct EmitKey {
  enum class Pass : std::uint8_t { Survey, Count, Fill };

  Pass pass;
  OwnedRange ownedRange;
  Span<Index> cursors;
  Span<Index> items;
  Index item;
  Zones zones;
  Word* reach;

  GYRE_FN void operator()(Index key) const {
    if (pass == Pass::Survey) {
      *reach |= zones.BitOf(key);
    } else if (ownedRange.Owns(key)) {
      const Index at = OwnedRange::Increment(cursors[key]);
      if (pass == Pass::Fill) {
        items[at] = item;
      }
    }
  }
};

template <EmitKey::Pass ThisPass, class KeysOf>
void FileItems(const char* label, const ScatterPlan& plan, Span<Index> cursors, Span<Index> items,
               const KeysOf& keysOf) {
  Scatter(
      label, plan, GYRE_LAMBDA(Index item, OwnedRange ownedRange) {
        keysOf(item, EmitKey{ThisPass, ownedRange, cursors, items, item});
      });
}

/// For each key, the items that name it, ascending. keysOf(item, emit) calls emit(key) for each of them, and
/// does nothing else.
template <class KeysOf>
Lists<Index> GroupByKey(const char* label, const ScatterPlan& plan, const KeysOf& keysOf) {
  const Index keyCount = plan.zones.KeyCount();
  Lists<Index> lists{Buffer<Index>::Zeros(std::size_t{1} + keyCount), {}};
  const Span<Index> offsets = lists.offsets.Write();
  // Shifted by one entry, each list's start serves as its cursor, and ends up as the next list's start.
  const Span<Index> cursors = offsets.Slice(1, keyCount);
  FileItems<EmitKey::Pass::Count>(label, plan, cursors, {}, keysOf);
  lists.items = Buffer<Index>(CheckedIndex(static_cast<double>(ExclusiveScan(cursors)), "links"));
  const Span<Index> items = lists.items.Write();
  FileItems<EmitKey::Pass::Fill>(label, plan, cursors, items, keysOf);
  ForEach(
      "sort inverted lists", kOnGpu ? keyCount : 0,
      GYRE_LAMBDA(Index key) { SortList(items.Slice(offsets[key], offsets[key + 1] - offsets[key])); });
  return lists;
}

template <class KeysOf>
Lists<Index> GroupByKey(const char* label, Index keyCount, Index itemCount, const KeysOf& keysOf) {
  const Zones zones(keyCount);
  const auto zonesOf = GYRE_LAMBDA(Index first, Index last) {
    Word reach = 0;
    for (Index item = first; item < last; ++item) {
      keysOf(item, EmitKey{EmitKey::Pass::Survey, {}, {}, {}, item, zones, &reach});
    }
    return reach;
  };
  return GroupByKey(label, {zones, itemCount, SurveyZones(itemCount, zonesOf).Read()}, keysOf);
}

} // namespace gyre::GYRE_BACKEND
