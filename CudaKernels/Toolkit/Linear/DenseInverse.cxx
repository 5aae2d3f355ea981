#include "Toolkit/Linear/DenseInverse.h"

#include <cmath>

namespace gyre::GYRE_BACKEND {
namespace {

using DenseRows = std::vector<std::vector<double>>;

DenseRows Densify(const CsrMatrix& matrix) {
  const std::vector<Index> offsets = Download(matrix.offsets);
  const std::vector<Index> columns = Download(matrix.columns);
  const std::vector<double> values = Download(matrix.values);
  DenseRows rows(matrix.Rows(), std::vector<double>(matrix.Rows()));
  for (Index row = 0; row < matrix.Rows(); ++row) {
    for (Index entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      rows[row][columns[entry]] += values[entry];
    }
  }
  return rows;
}

/// Gauss-Jordan elimination in place, without pivoting. An unknown whose pivot is round-off is fixed at zero,
/// which removes the null space of a Neumann problem.
void Eliminate(DenseRows& rows, std::vector<double> scales) {
  const std::size_t size = rows.size();
  for (std::size_t k = 0; k < size; ++k) {
    const double inverse = rows[k][k] > kZeroPivotRatio * scales[k] ? 1 / rows[k][k] : 0;
    rows[k][k] = 1;
    for (double& value : rows[k]) {
      value *= inverse;
    }
    for (std::size_t i = 0; i < size; ++i) {
      if (i != k && rows[i][k] != 0) {
        const double factor = std::exchange(rows[i][k], 0);
        scales[i] += std::fabs(factor * inverse) * scales[k];
        for (std::size_t j = 0; j < size; ++j) {
          rows[i][j] -= factor * rows[k][j];
        }
      }
    }
  }
}

} // namespace

CsrMatrix InvertDense(const CsrMatrix& matrix, Span<const double> scales) {
  DenseRows rows = Densify(matrix);
  Eliminate(rows, Download(scales));
  const Index size = matrix.Rows();
  return {Tabulate<Index>(
              "dense offsets", size + 1, GYRE_LAMBDA(Index row) { return row * size; }),
          Tabulate<Index>(
              "dense columns", size * size, GYRE_LAMBDA(Index entry) { return entry % size; }),
          UploadJoined(rows)};
}

} // namespace gyre::GYRE_BACKEND
