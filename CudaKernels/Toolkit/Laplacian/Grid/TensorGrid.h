#pragma once

#include "Core/Math/Index3.h"
#include "Mesh/DeviceMesh.h"

#include <array>
#include <optional>

/// The points or cells of a single image or rectilinear grid, whose links follow from one table an axis.
namespace gyre::GYRE_BACKEND {

struct TensorGridView {
  /// 0 where the mesh is no such grid.
  int dimension = 0;
  bool onPoints = false;
  Index3 size{};
  Index3 cells{};
  Vec3 directions[3] = {};
  /// Along each axis, ascending: where the nodes are, and how wide their control volumes and the cells are.
  Span<const double> positions[3];
  Span<const double> widths[3];
  Span<const double> cellWidths[3];
  /// Empty without holes.
  Span<const std::uint8_t> liveCells;

  GYRE_FN double VolumeAt(const Index3& at) const {
    if (onPoints && !liveCells.Empty()) {
      return HalfVolume(at, at[0] - 1) + HalfVolume(at, at[0]);
    }
    return IsLive(at) ? widths[0][at[0]] * widths[1][at[1]] * widths[2][at[2]] : 0;
  }

  /// Calls visit(axis, side, conductance, distance) for each neighbour; `side` is -1 or 1.
  template <class Visit>
  GYRE_FN void ForEachNeighbour(const Index3& at, const Visit& visit) const {
    GYRE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      GYRE_UNROLL
      for (int side = -1; side <= 1; side += 2) {
        const Index next = at[axis] + side;
        const double section = next < 0 || next == size[axis] ? 0 : SectionTowards(at, axis, next);
        if (section > 0) {
          const double distance = side * (positions[axis][next] - positions[axis][at[axis]]);
          visit(axis, side, section / distance, distance);
        }
      }
    }
  }

private:
  GYRE_FN bool IsLive(const Index3& cell) const {
    return liveCells.Empty() || liveCells[Flatten(cell, cells)] != 0;
  }

  GYRE_FN double SectionTowards(const Index3& at, int axis, Index next) const {
    if (onPoints && !liveCells.Empty()) {
      return LiveSection(at, axis, Min(at[axis], next));
    }
    Index3 other = at;
    other[axis] = next;
    const int b = (axis + 1) % 3;
    const int c = (axis + 2) % 3;
    return IsLive(at) && IsLive(other) ? widths[b][at[b]] * widths[c][at[c]] : 0;
  }

  /// The area that the live cells of one layer give to the dual face around a line of points.
  GYRE_FN double LiveSection(const Index3& at, int axis, Index layer) const {
    const int b = (axis + 1) % 3;
    const int c = (axis + 2) % 3;
    Index3 cell{};
    cell[axis] = layer;
    double section = 0;
    for (cell[c] = Max(at[c] - 1, 0); cell[c] <= Min(at[c], cells[c] - 1); ++cell[c]) {
      for (cell[b] = Max(at[b] - 1, 0); cell[b] <= Min(at[b], cells[b] - 1); ++cell[b]) {
        section += IsLive(cell) ? cellWidths[b][cell[b]] * cellWidths[c][cell[c]] : 0;
      }
    }
    return section / (1 << (dimension - 1));
  }

  GYRE_FN double HalfVolume(const Index3& at, Index layer) const {
    return layer < 0 || layer == cells[0] ? 0 : 0.5 * cellWidths[0][layer] * LiveSection(at, 0, layer);
  }
};

class TensorGrid {
public:
  /// One axis on the host. A flat axis has one node of width 1.
  struct Axis {
    std::vector<double> positions;
    std::vector<double> widths;
    std::vector<double> cellWidths;
    /// The positions of the grid's two sides.
    std::array<double, 2> ends{};
  };

  /// The result is empty unless the mesh is one such grid on one rank, without couplings, an axis or rotating
  /// frames.
  static std::optional<TensorGrid> Of(const DeviceMesh& mesh, Location location);

  TensorGridView Read(Span<const std::uint8_t> liveCells) const;
  const Axis& AxisAlong(int axis) const { return axes_[axis]; }

private:
  TensorGridView view_;
  std::array<Axis, 3> axes_;
  std::vector<Buffer<double>> tables_;
};

} // namespace gyre::GYRE_BACKEND
