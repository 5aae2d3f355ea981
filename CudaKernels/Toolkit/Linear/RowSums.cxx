#include "Toolkit/Linear/RowSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Of all hash tables together.
constexpr Index kMaxSlots = 1 << 24;
/// A CPU thread looks for an abort between lanes.
constexpr Index kRowsPerCpuLane = 2048;
constexpr Index kStretchesPerLane = 32;

/// Growing copies the pile with its gaps, which compute-sanitizer would report as unset.
template <class T>
Buffer<T> PileOf(std::size_t size) {
  return kOnGpu ? Buffer<T>::Zeros(size) : Buffer<T>(size);
}

template <class T>
Buffer<T> Enlarged(Span<const T> values, std::size_t size) {
  Buffer<T> larger = PileOf<T>(size);
  CopyBytes(larger.Write().Data(), values.Data(), values.Size() * sizeof(T));
  return larger;
}

} // namespace

RowPile::RowPile(Index rows, Index entriesPerRow)
    : columns_(PileOf<Index>(std::min<std::size_t>(std::size_t{1} * rows * entriesPerRow, kMaxIndex))),
      values_(PileOf<double>(columns_.Size())), starts_(Buffer<Index>::AllBitsSet(rows)), counts_(rows),
      tally_(Buffer<Tally>::Zeros(1)), tableBits_(BitsFor(std::uint64_t{4} * std::max(entriesPerRow, 8))) {}

RowPile::View RowPile::Write() {
  const Word spare = kOnGpu ? 0 : columns_.Size() / kStretchesPerLane / LaneCount();
  return {columns_.Write(), values_.Write(), starts_.Write(), counts_.Write(), tally_.Write(), spare};
}

Index RowPile::LaneCount() const {
  const Index rows = starts_.Count();
  const Index wanted = kOnGpu ? rows : std::max(rows / kRowsPerCpuLane, 8 * Run::Current().Threads());
  return std::max(std::min({wanted, rows, kMaxSlots >> tableBits_}), 1);
}

bool RowPile::GrowForMissingRows() {
  const Tally tally = DownloadOne(tally_);
  const std::size_t room = columns_.Size();
  if (tally.entries <= room && tally.rowsTooLong == 0) {
    return false;
  }
  tableBits_ += tally.rowsTooLong > 0 ? 2 : 0;
  // The rows that were too long will fill up to half a table each, and reserving leaves gaps.
  const double wanted = 1.25 * static_cast<double>(tally.entries) +
                        static_cast<double>(tally.rowsTooLong) * (1 << (tableBits_ - 1));
  if (wanted > static_cast<double>(room)) {
    CheckedIndex(static_cast<double>(tally.entries), "matrix entries");
    const auto size = static_cast<std::size_t>(std::min<double>(wanted, kMaxIndex));
    columns_ = Enlarged(columns_.Read(), size);
    values_ = Enlarged(values_.Read(), size);
  }
  tally_ = Upload(std::vector<Tally>{{std::min<Word>(tally.entries, room), 0}});
  return true;
}

Sparse RowPile::InOrder() const {
  const Span<const Index> starts = starts_.Read();
  const Span<const Index> counts = counts_.Read();
  const Span<const Index> columns = columns_.Read();
  const Span<const double> values = values_.Read();
  Index total = 0;
  Sparse matrix{OffsetsFromCounts(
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
