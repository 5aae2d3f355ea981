#pragma once

#include "Toolkit/Linear/Sparse.h"

/// Sparse assembly: terms with the same row and column add up. Each lane of work has a hash table as its
/// accumulator. The rows are computed once, into storage of an estimated size, with no symbolic pass.
namespace gyre::GYRE_BACKEND {

/// Sums one row in a hash table with linear probing. Its columns keep the order of their first terms.
class RowAccumulator {
public:
  GYRE_FN RowAccumulator(Index* columns, double* values, Index* used, int bits)
      : columns_(columns), values_(values), used_(used), bits_(bits) {}

  GYRE_FN void operator()(Index column, double value) {
    std::uint32_t slot = static_cast<std::uint32_t>(column) * 0x9e3779b1U >> (32 - bits_);
    while (columns_[slot] != column) {
      if (columns_[slot] == kNone) {
        if (!IsFull()) {
          columns_[slot] = column;
          values_[slot] = value;
          used_[count_++] = static_cast<Index>(slot);
        }
        return;
      }
      slot = (slot + 1) & ((1U << bits_) - 1);
    }
    values_[slot] += value;
  }

  GYRE_FN Index Count() const { return count_; }
  /// A full table may have dropped terms, so its row must be computed again.
  GYRE_FN bool IsFull() const { return count_ == 1 << (bits_ - 1); }

  /// Leaves the table empty.
  GYRE_FN void MoveTo(RowWriter write) {
    for (Index i = 0; i < count_; ++i) {
      write(columns_[used_[i]], values_[used_[i]]);
      columns_[used_[i]] = kNone;
    }
    count_ = 0;
  }

private:
  Index* columns_;
  double* values_;
  Index* used_;
  int bits_;
  Index count_ = 0;
};

/// Finished rows, in the order in which the threads finished them.
class UnorderedRows {
public:
  struct Counters {
    Word entries;
    Word rowsTooLong;
  };

  /// The unused part of the storage that a lane has reserved.
  struct Reservation {
    Word next = 0;
    Word end = 0;
  };

  struct View {
    Span<Index> columns;
    Span<double> values;
    /// kNone for a row that is still to be done.
    Span<Index> starts;
    Span<Index> counts;
    Span<Counters> counters;
    /// The entries to reserve beyond a row, so that CPU threads seldom contend for the counter.
    Word slack;

    GYRE_FN void Store(Index row, RowAccumulator& sum, Reservation& reserved) const {
      RowWriter write{};
      if (sum.IsFull()) {
        AtomicAdd<Word>(counters[0].rowsTooLong, 1);
      } else {
        if (reserved.next + sum.Count() > reserved.end) {
          const Word length = sum.Count() + slack;
          reserved.next = AtomicAdd(counters[0].entries, length);
          reserved.end = reserved.next + length;
        }
        if (reserved.next + sum.Count() <= columns.Size()) {
          write = {columns, values, static_cast<Index>(reserved.next)};
          starts[row] = write.next;
          counts[row] = sum.Count();
        }
        reserved.next += sum.Count();
      }
      sum.MoveTo(write);
    }
  };

  UnorderedRows(Index rows, Index entriesPerRow);

  View Write();
  /// The base-2 logarithm of a hash table's size.
  int TableBits() const { return tableBits_; }
  Index LaneCount() const;
  /// Returns whether some rows did not fit, and makes room for them in the next pass.
  bool GrowForMissingRows();
  CsrMatrix InOrder() const;

private:
  Buffer<Index> columns_;
  Buffer<double> values_;
  Buffer<Index> starts_;
  Buffer<Index> counts_;
  Buffer<Counters> counters_;
  int tableBits_;
};

/// produce(row, add) calls add(column, value) for each term. `entriesPerRow` is a guess: one that is too low
/// costs another pass over some rows.
template <class Produce>
CsrMatrix SumRows(const char* label, Index rows, Index entriesPerRow, const Produce& produce) {
  UnorderedRows unordered(rows, entriesPerRow);
  do {
    const UnorderedRows::View out = unordered.Write();
    const int bits = unordered.TableBits();
    const Index lanes = unordered.LaneCount();
    const auto length = static_cast<std::int64_t>(DivideRoundingUp(rows, lanes));
    const std::size_t slots = static_cast<std::size_t>(lanes) << bits;
    Buffer<Index> columnBuffer = Buffer<Index>::AllBitsSet(slots);
    Buffer<double> valueBuffer(slots);
    Buffer<Index> usedBuffer(slots / 2);
    Index* const columns = columnBuffer.Write().Data();
    double* const values = valueBuffer.Write().Data();
    Index* const used = usedBuffer.Write().Data();
    ForEachLong(
        label, lanes, 1 << 15, GYRE_LAMBDA(Index lane) {
          const std::size_t first = static_cast<std::size_t>(lane) << bits;
          RowAccumulator sum(columns + first, values + first, used + first / 2, bits);
          UnorderedRows::Reservation reserved;
          for (std::int64_t step = 0; step < length; ++step) {
            const std::int64_t row = kOnGpu ? step * lanes + lane : lane * length + step;
            if (row < rows && out.starts[row] == kNone) {
              produce(static_cast<Index>(row), sum);
              out.Store(static_cast<Index>(row), sum, reserved);
            }
          }
        });
  } while (unordered.GrowForMissingRows());
  return unordered.InOrder();
}

} // namespace gyre::GYRE_BACKEND
