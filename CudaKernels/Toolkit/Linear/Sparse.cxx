#include "Toolkit/Linear/Sparse.h"

#include "Core/Exec/Primitives/GroupByKey.h"
#include "Toolkit/Linear/RowSums.h"

#include <numeric>

namespace gyre::GYRE_BACKEND {
namespace {

/// A matrix entry as it is sent between ranks. An entry without a column ends its row.
struct SentEntry {
  Address column;
  double value;
};

std::vector<SentEntry> PackRows(const CsrView& matrix, const Halo& layout, const std::vector<Index>& ids) {
  if (ids.empty()) {
    return {};
  }
  const Buffer<Index> idBuffer = Upload(ids);
  const Span<const Index> rows = idBuffer.Read();
  const auto copyRow = GYRE_LAMBDA(Index i, RowWriter & write) {
    matrix.ForEachInRow(rows[i], [&](Index column, double value) { write(column, value); });
    write(kNone, 0);
  };
  const CsrMatrix chosen = ListRows("gather rows to send", rows.Count(), copyRow);
  const std::vector<Index> columns = Download(chosen.columns);
  const std::vector<double> values = Download(chosen.values);
  std::vector<SentEntry> entries(columns.size());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    entries[i] = {columns[i] == kNone ? Address{} : layout.AddressOf(columns[i]), values[i]};
  }
  return entries;
}

/// localIndexOf() numbers the columns of the result.
template <class LocalIndexOf>
CsrMatrix UnpackRows(const std::vector<std::vector<SentEntry>>& ofRanks, const std::vector<Address>& rows,
                     const LocalIndexOf& localIndexOf) {
  std::vector<std::size_t> cursors(ofRanks.size());
  std::vector<Index> offsets{0};
  std::vector<Index> localIndices;
  std::vector<double> values;
  const std::size_t entries =
      std::transform_reduce(ofRanks.begin(), ofRanks.end(), std::size_t{0}, std::plus(),
                            [](const auto& ofRank) { return ofRank.size(); });
  localIndices.reserve(entries);
  values.reserve(entries);
  for (const Address& row : rows) {
    std::size_t& next = cursors[row.rank];
    for (; ofRanks[row.rank][next].column.Exists(); ++next) {
      localIndices.push_back(localIndexOf(ofRanks[row.rank][next].column));
      values.push_back(ofRanks[row.rank][next].value);
    }
    ++next;
    offsets.push_back(CheckedIndex(static_cast<double>(localIndices.size()), "matrix entries"));
  }
  return {Upload(offsets), Upload(localIndices), Upload(values)};
}

} // namespace

Buffer<double> DiagonalOf(const CsrView& matrix) {
  return Tabulate<double>(
      "read diagonal", matrix.Rows(), GYRE_LAMBDA(Index i) {
        double diagonal = 0;
        matrix.ForEachInRow(i, [&](Index j, double value) { diagonal += j == i ? value : 0; });
        return diagonal;
      });
}

CsrMatrix Transpose(const StackedRows& matrix, Index rows) {
  const auto columnsOf = GYRE_LAMBDA(Index row, const EmitKey& emit) {
    matrix.ForEachInRow(row, [&](Index column, double) {
      if (column < rows) {
        emit(column);
      }
    });
  };
  Lists<Index> lists = GroupByKey("transpose", rows, matrix.own.Rows() + matrix.ghosts.Rows(), columnsOf);
  Buffer<double> valueBuffer(lists.items.Size());
  const Span<double> values = valueBuffer.Write();
  const ListsView<Index> sources = lists.Read();
  ForEachLong(
      "transpose values", rows, 16, GYRE_LAMBDA(Index row) {
        for (Index entry = sources.offsets[row]; entry < sources.offsets[row + 1]; ++entry) {
          double found = 0;
          matrix.ForEachInRow(sources.items[entry],
                              [&](Index column, double value) { found = column == row ? value : found; });
          values[entry] = found;
        }
      });
  return {std::move(lists.offsets), std::move(lists.items), std::move(valueBuffer)};
}

CsrMatrix Multiply(const CsrView& left, const StackedRows& right, Index entriesPerRow) {
  const auto addTerms = GYRE_LAMBDA(Index row, RowAccumulator & add) {
    left.ForEachInRow(row, [&](Index middle, double factor) {
      right.ForEachInRow(middle, [&](Index column, double value) { add(column, factor * value); });
    });
  };
  return SumRows("multiply matrices", left.Rows(), entriesPerRow, addTerms);
}

CsrMatrix FetchRows(const CsrView& matrix, Halo& columns, const std::vector<Address>& wanted) {
  std::vector<std::vector<Index>> requests(Ranks().Size());
  for (const Address& row : wanted) {
    requests[row.rank].push_back(row.id);
  }
  std::vector<std::vector<SentEntry>> answers;
  for (const std::vector<Index>& request : Ranks().Exchange(std::move(requests))) {
    answers.push_back(PackRows(matrix, columns, request));
  }
  return UnpackRows(Ranks().Exchange(std::move(answers)), wanted,
                    [&](const Address& column) { return columns.LocalIndexOf(column); });
}

CsrMatrix ReplicateRows(const CsrView& matrix, const Halo& columns, const std::vector<Index>& starts) {
  std::vector<Index> own(matrix.Rows());
  std::iota(own.begin(), own.end(), 0);
  std::vector<Address> all;
  for (int rank = 0; rank < Ranks().Size(); ++rank) {
    for (Index id = 0; id < starts[rank + 1] - starts[rank]; ++id) {
      all.push_back({rank, id});
    }
  }
  return UnpackRows(Ranks().AllGatherLists(PackRows(matrix, columns, own)), all,
                    [&](const Address& column) { return starts[column.rank] + column.id; });
}

} // namespace gyre::GYRE_BACKEND
