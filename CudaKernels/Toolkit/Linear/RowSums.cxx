#include "Toolkit/Linear/RowSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The limit on the slots of all hash tables together.
constexpr Index kMaxSlots = 1 << 24;
/// A CPU thread looks for an abort between lanes.
constexpr Index kRowsPerCpuLane = 2048;
constexpr Index kReservationsPerLane = 32;

/// Growing copies the storage with its gaps, which compute-sanitizer would report as uninitialised.
template <class T>
Buffer<T> AllocateEntries(std::size_t size) {
  return kOnGpu ? Buffer<T>::Zeros(size) : Buffer<T>(size);
}

template <class T>
Buffer<T> Enlarged(Span<const T> values, std::size_t size) {
  Buffer<T> larger = AllocateEntries<T>(size);
  CopyBytes(larger.Write().Data(), values.Data(), values.Size() * sizeof(T));
  return larger;
}

} // namespace

UnorderedRows::UnorderedRows(Index rows, Index entriesPerRow)
    : columns_(
          AllocateEntries<Index>(std::min<std::size_t>(std::size_t{1} * rows * entriesPerRow, kMaxIndex))),
      values_(AllocateEntries<double>(columns_.Size())), starts_(Buffer<Index>::AllBitsSet(rows)),
      counts_(rows), counters_(Buffer<Counters>::Zeros(1)),
      tableBits_(BitsFor(std::uint64_t{4} * std::max(entriesPerRow, 8))) {}

UnorderedRows::View UnorderedRows::Write() {
  const Word slack = kOnGpu ? 0 : columns_.Size() / kReservationsPerLane / LaneCount();
  return {columns_.Write(), values_.Write(), starts_.Write(), counts_.Write(), counters_.Write(), slack};
}

Index UnorderedRows::LaneCount() const {
  const Index rows = starts_.Count();
  const Index wanted = kOnGpu ? rows : std::max(rows / kRowsPerCpuLane, 8 * Run::Current().Threads());
  return std::max(std::min({wanted, rows, kMaxSlots >> tableBits_}), 1);
}

bool UnorderedRows::GrowForMissingRows() {
  const Counters counters = DownloadOne(counters_);
  const std::size_t capacity = columns_.Size();
  if (counters.entries <= capacity && counters.rowsTooLong == 0) {
    return false;
  }
  tableBits_ += counters.rowsTooLong > 0 ? 2 : 0;
  // The rows that were too long will fill up to half a table each, and reserving leaves gaps.
  const double wanted = 1.25 * static_cast<double>(counters.entries) +
                        static_cast<double>(counters.rowsTooLong) * (1 << (tableBits_ - 1));
  if (wanted > static_cast<double>(capacity)) {
    CheckedIndex(static_cast<double>(counters.entries), "matrix entries");
    const auto size = static_cast<std::size_t>(std::min<double>(wanted, kMaxIndex));
    columns_ = Enlarged(columns_.Read(), size);
    values_ = Enlarged(values_.Read(), size);
  }
  counters_ = Upload(std::vector<Counters>{{std::min<Word>(counters.entries, capacity), 0}});
  return true;
}

CsrMatrix UnorderedRows::InOrder() const {
  const Span<const Index> starts = starts_.Read();
  const Span<const Index> counts = counts_.Read();
  const Span<const Index> columns = columns_.Read();
  const Span<const double> values = values_.Read();
  Index total = 0;
  CsrMatrix matrix{OffsetsFromCounts(
                       "order rows", starts.Count(), GYRE_LAMBDA(Index row) { return counts[row]; }, total),
                   Buffer<Index>(total), Buffer<double>(total)};
  const Span<const Index> offsets = matrix.offsets.Read();
  const RowWriter storage{matrix.columns.Write(), matrix.values.Write()};
  ForEach(
      "order rows", starts.Count(), GYRE_LAMBDA(Index row) {
        RowWriter write{storage.columns, storage.values, offsets[row]};
        for (Index entry = starts[row], end = entry + counts[row]; entry < end; ++entry) {
          write(columns[entry], values[entry]);
        }
      });
  return matrix;
}

} // namespace gyre::GYRE_BACKEND
