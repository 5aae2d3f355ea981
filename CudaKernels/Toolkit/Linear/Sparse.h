#pragma once

#include "Toolkit/Linear/Halo.h"

namespace gyre::GYRE_BACKEND {

struct CsrView {
  Span<const Index> offsets;
  Span<const Index> columns;
  Span<const double> values;

  GYRE_HOST_FN Index Rows() const { return offsets.Empty() ? 0 : offsets.Count() - 1; }

  /// Calls visit(column, value).
  template <class Visit>
  GYRE_FN void ForEachInRow(Index row, const Visit& visit) const {
    for (Index entry = offsets[row], end = offsets[row + 1]; entry < end; ++entry) {
      visit(columns[entry], values[entry]);
    }
  }

  GYRE_FN double RowTimes(Index row, Span<const double> x) const {
    double sum = 0;
    ForEachInRow(row, [&](Index column, double value) { sum += value * x[column]; });
    return sum;
  }
};

/// Compressed sparse rows. A row's columns are not sorted.
struct CsrMatrix {
  Buffer<Index> offsets;
  Buffer<Index> columns;
  Buffer<double> values;

  CsrView Read() const { return {offsets.Read(), columns.Read(), values.Read()}; }
  Index Rows() const { return Read().Rows(); }
};

/// Takes the entries of one row. Without storage it only counts them.
struct RowWriter {
  Span<Index> columns;
  Span<double> values;
  Index next = 0;

  GYRE_FN void operator()(Index column, double value) {
    if (!columns.Empty()) {
      columns[next] = column;
      values[next] = value;
    }
    ++next;
  }
};

/// Row i holds what produce(i, write) writes, in that order.
template <class Produce>
CsrMatrix ListRows(const char* label, Index rows, const Produce& produce) {
  CsrMatrix matrix{Buffer<Index>::Zeros(std::size_t{1} + rows), {}, {}};
  const Span<Index> offsets = matrix.offsets.Write();
  // Both passes run the same machine code, so that rounding cannot make them disagree.
  for (const bool filling : {false, true}) {
    const RowWriter storage{matrix.columns.Write(), matrix.values.Write()};
    ForEach(
        label, rows, GYRE_LAMBDA(Index row) {
          RowWriter write = storage;
          write.next = offsets[row];
          produce(row, write);
          if (!filling) {
            offsets[row] = write.next;
          }
        });
    if (!filling) {
      const Index total = CheckedIndex(static_cast<double>(ExclusiveScan(offsets)), "matrix entries");
      matrix.columns = Buffer<Index>(total);
      matrix.values = Buffer<double>(total);
    }
  }
  return matrix;
}

/// A rank's own rows, followed by those of its ghosts.
struct StackedRows {
  CsrView own;
  CsrView ghosts;

  template <class Visit>
  GYRE_FN void ForEachInRow(Index row, const Visit& visit) const {
    const bool isOwn = row < own.Rows();
    (isOwn ? own : ghosts).ForEachInRow(isOwn ? row : row - own.Rows(), visit);
  }
};

Buffer<double> DiagonalOf(const CsrView& matrix);

/// The first `rows` rows of the transpose.
CsrMatrix Transpose(const StackedRows& matrix, Index rows);

/// Row-wise sparse product (Gustavson 1978). `entriesPerRow` is an estimate for the result.
CsrMatrix Multiply(const CsrView& left, const StackedRows& right, Index entriesPerRow);

/// All ranks' rows of a square matrix whose columns are laid out as `columns`, on every rank. `starts` is as
/// StartsOfRanks() gives it. Collective.
CsrMatrix ReplicateRows(const CsrView& matrix, const Halo& columns, const std::vector<Index>& starts);

/// Fetches rows of a distributed matrix, and adds the other ranks' columns that they have to `columns` as
/// ghosts. Collective.
CsrMatrix FetchRows(const CsrView& matrix, Halo& columns, const std::vector<Address>& wanted);

} // namespace gyre::GYRE_BACKEND
