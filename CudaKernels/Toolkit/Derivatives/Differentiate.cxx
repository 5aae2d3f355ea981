#include "Toolkit/Derivatives/Differentiate.h"

#include "Toolkit/Derivatives/HoopTerms.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <int N>
void DifferentiateComponents(DeviceMesh& mesh, const DeviceField& field, int first,
                             const GradientScheme& scheme, RealRows rows) {
  const GradientRows<N> out{rows ? rows.From(3 * first) : rows};
  if (field.Where() == Location::Points) {
    DifferentiatePointData(mesh, field.Components<N>(first), scheme, out);
  } else {
    DifferentiateCellData(mesh, field.Components<N>(first), field.Carried(), scheme, out);
  }
}

template <int N>
void FillCopies(const Copies& copies, int first, RealRows rows) {
  const GradientRows<N> out{rows ? rows.From(3 * first) : rows};
  const auto get = GYRE_LAMBDA(Index row) {
    return out.Get(row);
  };
  const auto set = GYRE_LAMBDA(Index row, const Mat<N>& gradient) {
    out.Set(row, gradient);
  };
  copies.Apply<Mat<N>>(get, set);
}

} // namespace

void CopyGradients(const Copies& copies, int components, RealRows gradients) {
  ForEachComponentGroup(components,
                        [&](auto width, int first) { FillCopies<width>(copies, first, gradients); });
}

void Differentiate(DeviceMesh& mesh, const DeviceField& field, const GradientScheme& scheme, RealRows out) {
  ForEachComponentGroup(field.Width(), [&](auto width, int first) {
    DifferentiateComponents<width>(mesh, field, first, scheme, out);
  });
  AddHoopTerms(mesh, field, scheme.resultLocation, out);
  CopyGradients(mesh.CopiesAt(scheme.resultLocation), field.Width(), out);
}

} // namespace gyre::GYRE_BACKEND
