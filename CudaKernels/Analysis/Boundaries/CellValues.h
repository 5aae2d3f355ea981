#pragma once

#include "Mesh/Fields/DeviceField.h"

namespace gyre::GYRE_BACKEND {

/// A cell's value, or the mean of its points'.
template <int N>
struct CellValues {
  MeshView mesh;
  FieldView<N> values;
  Span<const std::uint8_t> carried;
  bool isInCells;

  CellValues(const MeshView& view, const DeviceField& field)
      : mesh(view), values(field.Components<N>()), carried(field.Carried()),
        isInCells(field.Where() == Location::Cells) {}

  GYRE_FN Vec<N> operator()(Index c) const {
    const Cell cell = mesh.CellAt(c);
    const int count = isInCells ? 1 : cell.CornerCount();
    Vec<N> sum{};
    for (int k = 0; k < count; ++k) {
      const Index row = isInCells ? c : cell[k];
      sum += carried.Empty() || carried[row] != 0 ? values[row] : Vec<N>{};
    }
    return sum / count;
  }
};

} // namespace gyre::GYRE_BACKEND
