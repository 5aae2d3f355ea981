#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Simulations/Solvers/Simulation.h"
#include "Simulations/Solvers/UniformGrid.h"

namespace gyre::GYRE_BACKEND {

/// fields[component][node]
struct FieldsView {
  double* first;
  std::ptrdiff_t stride;

  GYRE_HOST_FN double* operator[](int component) const { return first + component * stride; }

  template <int Count>
  GYRE_FN Vec<Count> Get(Index node, int from = 0) const {
    Vec<Count> values;
    GYRE_UNROLL
    for (int k = 0; k < Count; ++k) {
      values[k] = (*this)[from + k][node];
    }
    return values;
  }

  template <int Count>
  GYRE_FN void Set(Index node, const Vec<Count>& values, int from = 0) const {
    GYRE_UNROLL
    for (int k = 0; k < Count; ++k) {
      (*this)[from + k][node] = values[k];
    }
  }
};

/// Scalar fields on a grid and its ghosts, one array after the other. They start as zero.
class GridFields {
public:
  /// `spare` more rows, or layers in 3D, follow the last ghost.
  GridFields(const UniformGrid& grid, int count, Index spare = 0) {
    const Index slice = grid.Stride(grid.dimension - 1);
    const Index lead = grid.ghosts * (grid.row + grid.layer) + UniformGrid::kAlignment;
    const Index slices = grid.size[grid.dimension - 1] + grid.ghosts + spare;
    // An odd number of cache lines keeps the components out of each other's sets in a CPU's cache.
    stride_ = CheckedIndex(lead + 1.0 * slice * slices, "grid nodes") | UniformGrid::kAlignment;
    lead_ = lead;
    values_ = Buffer<double>::Zeros(stride_ * count);
  }

  GridFields(const GridFields& other)
      : values_(Copy(other.values_.Read())), lead_(other.lead_), stride_(other.stride_) {}
  GridFields(GridFields&&) noexcept = default;
  GridFields& operator=(GridFields&&) noexcept = default;

  FieldsView View() { return {values_.Write().Data() + lead_, stride_}; }

private:
  Buffer<double> values_;
  std::ptrdiff_t lead_;
  std::ptrdiff_t stride_;
};

/// Fills the ghosts for periodic boundaries.
template <int Count>
void WrapGhosts(const UniformGrid& grid, FieldsView fields) {
  ForEachGhost(
      "wrap ghosts", grid, GYRE_LAMBDA(const Index3& at) {
        fields.Set(grid.At(at), fields.Get<Count>(grid.At(grid.Wrapped(at))));
      });
}

/// An array of valueAt(node), which is a Vec<Width>, for the points or cells of an image.
template <int Width, class ValueAt>
ImageArray DeliverArray(const char* name, Location location, const Index3& size, ScalarType type,
                        const ValueAt& valueAt) {
  DeviceResult result(CountOf(size), Width, type);
  const RealRows rows = result.Reals();
  ForEachGridNode(
      "write results", size, GYRE_LAMBDA(const Index3& at) {
        const Vec<Width> value = valueAt(at);
        GYRE_UNROLL
        for (int k = 0; k < Width; ++k) {
          rows.Set(Flatten(at, size), k, value[k]);
        }
      });
  return {name, location, result.Deliver()};
}

/// A point array of the doubles that valueAt(node) gives.
template <class ValueAt>
ImageArray DeliverScalars(const char* name, const Index3& size, ScalarType type, const ValueAt& valueAt) {
  return DeliverArray<1>(
      name, Location::Points, size, type, GYRE_LAMBDA(const Index3& at) { return Vec<1>{valueAt(at)}; });
}

/// A point array of one field's own values.
inline ImageArray DeliverField(const char* name, const UniformGrid& grid, ScalarType type,
                               const double* field) {
  return DeliverScalars(
      name, grid.size, type, GYRE_LAMBDA(const Index3& at) { return field[grid.At(at)]; });
}

} // namespace gyre::GYRE_BACKEND
