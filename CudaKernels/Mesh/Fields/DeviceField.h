#pragma once

#include "Mesh/Fields/RowSubset.h"

namespace gyre::GYRE_BACKEND {

/// N neighbouring components of a field.
template <int N>
struct FieldView {
  const double* values;
  int width;

  GYRE_FN Index SlotOf(Index row) const { return row; }
  GYRE_FN const double* RowAt(Index row) const { return values + static_cast<std::size_t>(row) * width; }

  GYRE_FN Vec<N> operator[](Index row) const {
    Vec<N> value;
    GYRE_UNROLL
    for (int i = 0; i < N; ++i) {
      value[i] = RowAt(row)[i];
    }
    return value;
  }
};

/// The same for a field that has only the rows of a RowSubset.
template <int N>
struct SparseFieldView {
  FieldView<N> stored;
  RowMap slots;

  GYRE_FN Index SlotOf(Index row) const { return slots(row); }
  GYRE_FN Vec<N> operator[](Index row) const { return stored[slots(row)]; }
};

inline FieldView<3> AsField(const Buffer<Vec3>& vectors) {
  return {reinterpret_cast<const double*>(vectors.Read().Data()), 3};
}

/// Whether merged and coupled points hold the mean of their values. MergeCoincident leaves out the coupled
/// ones, for an array that need not have the symmetries of the flow.
enum class OnSeams : std::uint8_t { Merge, MergeCoincident, Keep };

/// A field on the device, in double precision and in the mesh's own order.
class DeviceField {
public:
  /// Collective.
  DeviceField(const FieldInput& input, const DeviceMesh& mesh, OnSeams onSeams = OnSeams::Merge);

  /// Reads only these rows, which must outlive the field. Only Sparse() finds them. Collective.
  DeviceField(const FieldInput& input, const DeviceMesh& mesh, const RowSubset& rows, OnSeams onSeams);

  /// Takes over values that are on the device already, in the input's order. Collective.
  DeviceField(Location location, int width, Buffer<double> values, const DeviceMesh& mesh);

  Location Where() const { return location_; }
  int Width() const { return width_; }
  std::size_t RowCount() const { return values_.Read().Size() / width_; }
  /// Writable values of a field of width 3. The field owns them from now on, so the input's array may be
  /// freed.
  Span<Vec3> WriteVectors() {
    const Span<double> values = values_.Write();
    return {reinterpret_cast<Vec3*>(values.Data()), values.Size() / 3};
  }
  Span<double> WriteValues() { return values_.Write(); }
  /// FieldInput::validElsewhere, in the mesh's order.
  Span<const std::uint8_t> ValidElsewhere() const { return validElsewhere_.Read(); }
  /// 1 for the rows that have a value. Empty if all have.
  Span<const std::uint8_t> Carried() const { return carried_.Read(); }

  /// The boundary condition on each patch. May be empty.
  Span<const BoundaryCondition> Conditions() const { return conditions_.Read(); }

  template <int N>
  FieldView<N> Components(int first = 0) const {
    const Span<const double> values = values_.Read();
    return {values.Empty() ? nullptr : values.Data() + first, width_};
  }

  template <int N>
  SparseFieldView<N> Sparse(int first = 0) const {
    return {Components<N>(first), slots_};
  }

private:
  /// Reorders the values, applies the mask and the boundary conditions, and averages over seams.
  void FitTo(const DeviceMesh& mesh, OnSeams onSeams);

  Location location_;
  int width_;
  DeviceInput<double> values_;
  Buffer<std::uint8_t> carried_;
  Buffer<BoundaryCondition> conditions_;
  Buffer<std::uint8_t> validElsewhere_;
  RowMap slots_;
};

/// Calls visit(width, first) for a field's components, three at a time where it can.
template <class Visit>
void ForEachComponentGroup(int width, const Visit& visit) {
  int first = 0;
  for (; first + 3 <= width; first += 3) {
    visit(std::integral_constant<int, 3>(), first);
  }
  for (; first < width; ++first) {
    visit(std::integral_constant<int, 1>(), first);
  }
}

} // namespace gyre::GYRE_BACKEND
