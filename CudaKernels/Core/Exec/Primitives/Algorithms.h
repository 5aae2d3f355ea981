#pragma once

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/ForEach.h"
#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Primitives/Atomic.h"
#include "Core/Exec/Primitives/Primitives.h"

#include <algorithm>

namespace gyre::GYRE_BACKEND {

/// Calls visit(k) for each k below count. It is unrolled for the usual count, so that its loads overlap.
template <int Usual, class Visit>
GYRE_FN void ForEachUnrolled(int count, const Visit& visit) {
  if (count == Usual) {
    GYRE_UNROLL
    for (int k = 0; k < Usual; ++k) {
      visit(k);
    }
  } else {
    for (int k = 0; k < count; ++k) {
      visit(k);
    }
  }
}

template <class T, class Make>
Buffer<T> Tabulate(const char* label, Index count, const Make& make) {
  Buffer<T> table(count);
  const Span<T> out = table.Write();
  ForEach(
      label, count, GYRE_LAMBDA(Index i) { out[i] = make(i); });
  return table;
}

struct Plus {
  template <class T>
  GYRE_HOST_FN T operator()(T a, const T& b) const {
    a += b;
    return a;
  }
};

struct Minimum {
  template <class T>
  GYRE_HOST_FN T operator()(const T& a, const T& b) const {
    return b < a ? b : a;
  }
};

struct Maximum {
  template <class T>
  GYRE_HOST_FN T operator()(const T& a, const T& b) const {
    return a < b ? b : a;
  }
};

/// Folds the terms into `lanes` partial results. A GPU interleaves its lanes so that loads coalesce.
template <class T, class Term, class Combine>
Buffer<T> FoldIntoLanes(const char* label, Index count, Index lanes, T identity, const Term& term,
                        Combine combine) {
  const auto length = static_cast<std::int64_t>(DivideRoundingUp(count, lanes));
  return Tabulate<T>(
      label, lanes, GYRE_LAMBDA(Index lane) {
        T total = identity;
        for (std::int64_t step = 0; step < length; ++step) {
          const std::int64_t i = kOnGpu ? step * lanes + lane : lane * length + step;
          if (i < count) {
            total = combine(total, term(static_cast<Index>(i)));
          }
        }
        return total;
      });
}

/// Combines term(i) in an order that depends on the count alone, so sums repeat bit for bit.
template <class T, class Term, class Combine>
T Reduce(const char* label, Index count, T identity, const Term& term, Combine combine) {
  if (count <= 0) {
    return identity;
  }
#ifdef __CUDACC__
  const Buffer<T> wide = FoldIntoLanes(label, count, std::min(count, 1 << 16), identity, term, combine);
  const Span<const T> partial = wide.Read();
  const auto partialAt = GYRE_LAMBDA(Index i) {
    return partial[i];
  };
  const std::vector<T> parts =
      Download(FoldIntoLanes(label, wide.Count(), 512, identity, partialAt, combine));
#else
  // Lanes are few and long, so that one thread can combine them.
  const auto length = static_cast<Index>(std::max<std::size_t>(DivideRoundingUp(count, 4096), 256));
  Buffer<T> lanes(DivideRoundingUp(count, length));
  const Span<T> parts = lanes.Write();
  ForEachLong(label, parts.Count(), length, [=](Index lane) {
    T total = identity;
    for (Index i = lane * length, end = i + std::min(length, count - i); i < end; ++i) {
      total = combine(total, term(i));
    }
    parts[lane] = total;
  });
#endif
  T total = identity;
  for (const T& part : parts) {
    total = combine(total, part);
  }
  return total;
}

template <class Test>
Index CountIf(const char* label, Index count, const Test& test) {
  return Reduce<Index>(
      label, count, 0, GYRE_LAMBDA(Index i) { return test(i) ? 1 : 0; }, Plus());
}

/// Lists of varying length, end to end, as kernels read them.
template <class T>
struct ListsView {
  Span<const Index> offsets;
  Span<const T> items;

  GYRE_FN Span<const T> operator[](Index list) const {
    return items.Slice(offsets[list], offsets[list + 1] - offsets[list]);
  }
  GYRE_HOST_FN bool Empty() const { return items.Empty(); }
};

template <class T>
struct Lists {
  Buffer<Index> offsets;
  Buffer<T> items;

  ListsView<T> Read() const { return {offsets.Read(), items.Read()}; }
};

/// Turns count(i) into offsets, with the total in one more entry at the end.
template <class Count>
Buffer<Index> OffsetsFromCounts(const char* label, Index lists, const Count& count, Index& total) {
  Buffer<Index> offsets = Tabulate<Index>(
      label, CheckedIndex(lists + 1.0, "list entries"),
      GYRE_LAMBDA(Index i) { return i < lists ? count(i) : 0; });
  total = CheckedIndex(static_cast<double>(ExclusiveScan(offsets.Write())), "list entries");
  return offsets;
}

/// Takes the items of one list: counting them on the first pass, and storing them on the second.
template <class T>
class Emit {
public:
  GYRE_FN explicit Emit(T* out) : out_(out) {}

  GYRE_FN void operator()(const T& item) {
    if (out_ != nullptr) {
      out_[count_] = item;
    }
    ++count_;
  }
  /// For an item that is costly to make: make() runs on the second pass alone.
  template <class Make>
  GYRE_FN void Lazily(const Make& make) {
    if (out_ != nullptr) {
      out_[count_] = make();
    }
    ++count_;
  }
  GYRE_FN Index Count() const { return count_; }

private:
  T* out_;
  Index count_ = 0;
};

/// Count, scan, fill: list i holds what produce(i, emit) emits, in that order. `Cost` is that of
/// ForEachLong().
template <class T, int Cost = 1, class Produce>
Lists<T> Expand(const char* label, Index count, const Produce& produce) {
  Lists<T> lists{Buffer<Index>::Zeros(std::size_t{1} + count), {}};
  const Span<Index> offsets = lists.offsets.Write();
  // Both passes run the same machine code, so that rounding cannot make them disagree.
  for (const bool filling : {false, true}) {
    T* const items = lists.items.Write().Data();
    const auto pass = GYRE_LAMBDA(Index i) {
      if (filling && offsets[i] == offsets[i + 1]) {
        return;
      }
      Emit<T> emit(filling ? items + offsets[i] : nullptr);
      produce(i, emit);
      if (!filling) {
        offsets[i] = emit.Count();
      }
    };
    if constexpr (Cost == 1) {
      ForEach(label, count, pass);
    } else {
      ForEachLong(label, count, Cost, pass);
    }
    if (!filling) {
      lists.items = Buffer<T>(CheckedIndex(static_cast<double>(ExclusiveScan(offsets)), "list entries"));
      if (lists.items.Empty()) {
        break;
      }
    }
  }
  return lists;
}

/// The items that pass the test, in order.
template <class T, class Test>
Buffer<T> KeepIf(const char* label, Span<const T> items, const Test& test) {
  const auto produce = GYRE_LAMBDA(Index i, Emit<T> & emit) {
    if (test(items[i])) {
      emit(items[i]);
    }
  };
  return Expand<T>(label, items.Count(), produce).items;
}

template <class T>
struct Sorted {
  Buffer<std::uint64_t> keys;
  Buffer<T> items;
};

/// The items in the order of the low `bits` bits of keyOf(item). Those with equal keys keep their order.
template <class T, class KeyOf>
Sorted<T> SortBy(Span<const T> items, int bits, const KeyOf& keyOf) {
  Buffer<std::uint64_t> keys = Tabulate<std::uint64_t>(
      "make keys", items.Count(), GYRE_LAMBDA(Index i) { return keyOf(items[i]); });
  const Buffer<Index> originBuffer = SortKeys(keys, bits);
  const Span<const Index> origins = originBuffer.Read();
  return {std::move(keys),
          Tabulate<T>(
              "follow keys", items.Count(), GYRE_LAMBDA(Index i) { return items[origins[i]]; })};
}

/// The indices that pass the test, ascending.
template <class Test>
Buffer<Index> Select(const char* label, Index count, const Test& test) {
#ifdef __CUDACC__
  const auto produce = GYRE_LAMBDA(Index i, Emit<Index> & emit) {
    if (test(i)) {
      emit(i);
    }
  };
  return Expand<Index>(label, count, produce).items;
#else
  // A bit for each index, where Expand() would take an offset.
  constexpr Index kBits = 64;
  Buffer<Word> passedBuffer(DivideRoundingUp(count, kBits));
  const Span<Word> passed = passedBuffer.Write();
  ForEachLong(label, passed.Count(), kBits, [=](Index word) {
    Word bits = 0;
    for (Index k = 0, last = std::min(kBits, count - word * kBits); k < last; ++k) {
      bits |= (test(word * kBits + k) ? Word{1} : Word{0}) << k;
    }
    passed[word] = bits;
  });
  const auto produce = [=](Index word, Emit<Index>& emit) {
    for (Word bits = passed[word]; bits != 0; bits &= bits - 1) {
      emit(word * kBits + LowestSetBit(bits));
    }
  };
  return Expand<Index>(label, passed.Count(), produce).items;
#endif
}

} // namespace gyre::GYRE_BACKEND
