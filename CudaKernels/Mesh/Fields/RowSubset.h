#pragma once

#include "Mesh/DeviceMesh.h"

namespace gyre::GYRE_BACKEND {

/// Some of a mesh's points or cells, so that work near the boundary need not read the volume.
class RowSubset {
public:
  /// All rows.
  RowSubset() = default;
  /// The marked rows, and those that a DeviceField needs for its seams and its boundary conditions.
  RowSubset(const DeviceMesh& mesh, Location location, Span<const std::uint8_t> marks);

  bool IsWhole() const { return slots_.Empty(); }
  /// Where each row is stored. Those that were left out share slot 0.
  RowMap Slots() const { return {slots_.Read()}; }

  /// One row for each slot. The column must outlive the result.
  template <class T>
  HostColumn<T> Pick(const HostColumn<T>& column) const {
    HostColumn<T> picked(column.Width());
    const auto read = [&column, rows = inputRows_.data()](std::size_t first, std::size_t count, T* out) {
      for (std::size_t i = 0, run = 1; i < count; i += run, run = 1) {
        while (i + run < count && rows[first + i + run] == rows[first + i + run - 1] + 1) {
          ++run;
        }
        column.Read(rows[first + i], run, out + i * column.Width());
      }
    };
    picked.Append(column.Rows() > 0 ? inputRows_.size() : 0, read);
    return picked;
  }

private:
  Buffer<Index> slots_;
  std::vector<Index> inputRows_;
};

} // namespace gyre::GYRE_BACKEND
