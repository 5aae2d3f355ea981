#include "Core/Exec/Launch/ForEachCounted.h"
#include "Core/Exec/Launch/LaunchGraph.h"
#include "Core/Exec/Launch/Signal.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Core/Exec/Primitives/DisjointSets.h"
#include "Core/Exec/Primitives/GroupByKey.h"
#include "Core/Exec/Primitives/RankedBits.h"
#include "Core/Math/Hash.h"
#include "DeviceTest.h"

#include <numeric>
#include <random>

namespace gyre::GYRE_BACKEND {
namespace {

template <class T>
std::vector<T> RandomValues(std::size_t count, T largest) {
  std::mt19937_64 random(count);
  std::vector<T> values(count);
  std::generate(values.begin(), values.end(),
                [&] { return std::uniform_int_distribution<T>(0, largest)(random); });
  return values;
}

GYRE_DEVICE_TEST(Transfer, CarriesPiecesAcrossManySlots) {
  const auto first = RandomValues<Index>(std::size_t{3} * 700001, kMaxIndex);
  const auto second = RandomValues<Index>(std::size_t{3} * 90007, kMaxIndex);
  HostColumn<Index> column(3);
  column.AppendInPlace(first.size() / 3, first.data());
  column.AppendConstant(5, 42);
  column.AppendInPlace(second.size() / 3, second.data());
  std::vector<Index> expected = first;
  expected.insert(expected.end(), 15, 42);
  expected.insert(expected.end(), second.begin(), second.end());
  EXPECT_TRUE(Download(Upload(column)) == expected);
}

GYRE_DEVICE_TEST(Transfer, NeverWritesToTheHostsInput) {
  const std::vector<Index> host{1, 2, 3};
  HostColumn<Index> column;
  column.AppendInPlace(host.size(), host.data());
  DeviceInput<Index> input(column);
  const Span<Index> values = input.Write();
  ForEach(
      "negate", 3, GYRE_LAMBDA(Index i) { values[i] = -values[i]; });
  EXPECT_EQ(Download(input.Read()), (std::vector<Index>{-1, -2, -3}));
  EXPECT_EQ(host, (std::vector<Index>{1, 2, 3}));
}

GYRE_DEVICE_TEST(Transfer, DeliversSinglePrecision) {
  DeviceResult result(4, 2, ScalarType::Float32);
  const RealRows rows = result.Reals();
  ForEach(
      "fill", 8, GYRE_LAMBDA(Index i) { rows.Set(i / 2, i % 2, i / 3.0); });
  const HostArray delivered = result.Deliver();
  EXPECT_EQ(static_cast<const float*>(delivered.memory.get())[7], static_cast<float>(7 / 3.0));
}

GYRE_DEVICE_TEST(Scan, MatchesTheStandardLibrary) {
  for (const std::size_t count : {0, 1, 1000, 6144, 6145, 400003, 2100007}) {
    const auto counts = RandomValues<Index>(count, 9);
    std::vector<Index> expected(count);
    std::exclusive_scan(counts.begin(), counts.end(), expected.begin(), 0);
    Buffer<Index> buffer = Upload(counts);
    EXPECT_EQ(ExclusiveScan(buffer.Write()), std::accumulate(counts.begin(), counts.end(), 0));
    EXPECT_TRUE(Download(buffer) == expected);
  }
}

GYRE_DEVICE_TEST(Scan, RefusesATotalPastTheLimit) {
  Index total = 0;
  const auto huge = GYRE_LAMBDA(Index) {
    return 1 << 30;
  };
  EXPECT_THROW(OffsetsFromCounts("overflow", 5, huge, total), Error);
}

GYRE_DEVICE_TEST(Sort, IsStableOnTheLowBits) {
  const auto keys = RandomValues<std::uint64_t>(100003, UINT64_MAX);
  for (const int bits : {5, 33, 64}) {
    std::vector<Index> expected(keys.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(),
                     [&](Index a, Index b) { return keys[a] << (64 - bits) < keys[b] << (64 - bits); });
    Buffer<std::uint64_t> buffer = Upload(keys);
    EXPECT_TRUE(Download(SortKeys(buffer, bits)) == expected);
    EXPECT_EQ(DownloadOne(buffer, 777), keys[expected[777]]);
  }
}

double SumOfInverseSquares(int threads) {
  const Run run(OnThisDevice(threads));
  return Reduce(
      "sum", 1000000, 0.0, GYRE_LAMBDA(Index i) { return 1 / ((i + 1.0) * (i + 1.0)); }, Plus());
}

GYRE_DEVICE_TEST(Reduce, RepeatsBitForBitAtAnyThreadCount) {
  // Basel's sum, less its tail of 1/n - 1/(2 n^2).
  EXPECT_NEAR(SumOfInverseSquares(1), 1.6449340668482264 - 1e-6 + 0.5e-12, 1e-13);
  EXPECT_EQ(SumOfInverseSquares(1), SumOfInverseSquares(7));
}

GYRE_DEVICE_TEST(Expand, KeepsListsInOrder) {
  const auto divisors = GYRE_LAMBDA(Index n, Emit<Index> & emit) {
    for (Index d = 2; d < n; ++d) {
      if (n % d == 0) {
        emit(d);
      }
    }
  };
  const Lists<Index> lists = Expand<Index>("divisors", 10, divisors);
  EXPECT_EQ(Download(lists.items), (std::vector<Index>{2, 2, 3, 2, 4, 3}));
  EXPECT_EQ(Download(lists.offsets), (std::vector<Index>{0, 0, 0, 0, 0, 1, 1, 3, 3, 5, 6}));
  EXPECT_TRUE(Select(
                  "none", 10, GYRE_LAMBDA(Index) { return false; })
                  .Empty());
}

GYRE_DEVICE_TEST(GroupByKey, ListsItemsAscending) {
  const auto keys = RandomValues<Index>(50000, 6);
  const Buffer<Index> buffer = Upload(keys);
  const Span<const Index> keyOf = buffer.Read();
  const Lists<Index> lists = GroupByKey(
      "invert", 8, keyOf.Count(), GYRE_LAMBDA(Index item, const EmitKey& emit) { emit(keyOf[item]); });
  std::vector<Index> expected(keys.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::stable_sort(expected.begin(), expected.end(), [&](Index a, Index b) { return keys[a] < keys[b]; });
  EXPECT_TRUE(Download(lists.items) == expected);
  EXPECT_EQ(DownloadOne(lists.offsets, 1), std::count(keys.begin(), keys.end(), 0));
  EXPECT_EQ(DownloadOne(lists.offsets, 7), 50000);
  EXPECT_EQ(DownloadOne(lists.offsets, 8), 50000);
}

GYRE_DEVICE_TEST(GroupByKey, FindsNearAndFarKeysAtAnyThreadCount) {
  constexpr Index kItems = 30011;
  for (const Index keyCount : {1, 63, 65, 1000, 100003}) {
    // Most keys follow their item, as in an orderly mesh.
    std::vector<Index> keys = RandomValues<Index>(kItems, keyCount - 1);
    for (Index item = 0; item < kItems; ++item) {
      keys[item] = item % 500 == 7 ? keys[item] : static_cast<Index>((item + 0.999) * keyCount / kItems);
    }
    std::vector<Index> expected(kItems);
    std::iota(expected.begin(), expected.end(), 0);
    std::stable_sort(expected.begin(), expected.end(), [&](Index a, Index b) { return keys[a] < keys[b]; });
    const Buffer<Index> buffer = Upload(keys);
    const Span<const Index> keyOf = buffer.Read();
    const auto emitItem = GYRE_LAMBDA(Index item, const EmitKey& emit) {
      emit(keyOf[item]);
    };
    for (const int threads : {1, 5, 64, 70}) {
      const Run run(OnThisDevice(threads));
      EXPECT_TRUE(Download(GroupByKey("invert", keyCount, kItems, emitItem).items) == expected);
    }
  }
}

GYRE_DEVICE_TEST(Select, KeepsOrderAcrossWords) {
  const auto isAtAnEdge = GYRE_LAMBDA(Index i) {
    return i == 63 || i == 64 || i == 128 || i >= 190;
  };
  EXPECT_EQ(Download(Select("select", 193, isAtAnEdge)), (std::vector<Index>{63, 64, 128, 190, 191, 192}));
}

GYRE_DEVICE_TEST(DisjointSets, RootsAreTheLowestMembers) {
  constexpr Index kCount = 200000;
  // Joins i to i + 7, in a shuffled order: 7919 is coprime to the count.
  const auto join = GYRE_LAMBDA(Index step, const DisjointSets& sets) {
    const Index i = static_cast<Index>(step * std::int64_t{7919} % kCount);
    if (i + 7 < kCount) {
      sets.Join(i + 7, i);
    }
  };
  const std::vector<Index> roots = Download(ConnectedRoots("chains", kCount, kCount, join));
  for (Index i = 0; i < kCount; ++i) {
    ASSERT_EQ(roots[i], i % 7);
  }
}

GYRE_DEVICE_TEST(RankedBits, NumbersItsMembersInOrder) {
  for (const Index bound : {1, 64, 65, 4096, 300001}) {
    RankedBits bits(bound);
    bits.Clear();
    const RankedBitsView set = bits.View();
    const Index members = (bound + 6) / 7;
    ForEach(
        "insert", members, GYRE_LAMBDA(Index i) { set.Insert(7 * i); });
    EXPECT_EQ(CountIf(
                  "check", bound, GYRE_LAMBDA(Index i) { return set.RankOf(i) != (i + 6) / 7; }),
              0);
  }
}

GYRE_DEVICE_TEST(ForEachCounted, VisitsEachItemOnce) {
  constexpr Index kMost = 1000000;
  for (const Index count : {0, 1, 700, 40000, kMost}) {
    const Buffer<Index> onDevice = Upload(std::vector{count});
    const DeviceCount counted{onDevice.Read().Data(), kMost};
    Buffer<Index> visitBuffer = Buffer<Index>::Zeros(kMost);
    const Span<Index> visits = visitBuffer.Write();
    ForEachCounted(
        "visit", counted, GYRE_LAMBDA(Index i) { AtomicAdd(visits[i], 1); });
    // At this cost, a GPU takes several launches.
    ForEachCountedInGangs<Gang<8>>(
        "visit in gangs", counted, 1024, GYRE_LAMBDA(Index i, Gang<8> gang) {
          const Index members = gang.Sum(1);
          AtomicAdd(visits[i], gang.member == 0 && members == Gang<8>::kSize ? 10 : 0);
        });
    EXPECT_EQ(CountIf(
                  "check", kMost, GYRE_LAMBDA(Index i) { return visits[i] != (i < count ? 11 : 0); }),
              0);
  }
}

void AddAndSend(Span<Index> total, Index term, Signal<Index>::Slot* slot) {
  ForEach(
      "add", 1, GYRE_LAMBDA(Index) { slot->Send(total[0] += term); });
}

GYRE_DEVICE_TEST(LaunchGraph, RepeatsItsLaunchesAndTakesNewOnes) {
  Buffer<Index> total = Buffer<Index>::Zeros(1);
  LaunchGraph graph;
  Signal<Index> signal;
  const auto run = [&](Index term, bool startsOver) {
    return signal.Await([&] {
      graph.Run("test", [&] {
        FillBytes(total.Write().Data(), 0, startsOver ? sizeof(Index) : 0);
        AddAndSend(total.Write(), term, signal.Target());
      });
    });
  };
  EXPECT_EQ(run(3, false), 3);
  EXPECT_EQ(run(3, false), 6);
  graph.Outdate();
  EXPECT_EQ(run(10, false), 16);
  graph.Outdate();
  EXPECT_ANY_THROW(graph.Run("test", [] { throw Error("Recording ends here."); }));
  EXPECT_EQ(run(5, true), 5);
  EXPECT_EQ(run(5, true), 5);
}

GYRE_DEVICE_TEST(Memory, IsCountedAndLimitedOnlyOnTheGpu) {
  RunOptions options = OnThisDevice();
  options.gpuMemoryLimit = 2 * kMebibyte;
  const Run run(options);
  {
    const Buffer<char> first(kMebibyte + 1);
    EXPECT_EQ(MemoryLedger::HeldAnywhere(), kMebibyte + 1);
    if (kOnGpu) {
      EXPECT_THROW(Buffer<char>{kMebibyte}, GpuOutOfMemory);
    } else {
      EXPECT_NO_THROW(Buffer<char>{kMebibyte});
    }
  }
  EXPECT_EQ(MemoryLedger::HeldAnywhere(), 0U);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
