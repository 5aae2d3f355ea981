#pragma once

#include "Toolkit/Derivatives/CellData/CellSamples.h"
#include "Toolkit/Walls/OuterFaces.h"

namespace gyre::GYRE_BACKEND {

template <int N>
using SparseSamples = CellSamples<N, SparseFieldView<N>>;

/// N components of a cell field as samples, with what lies behind its contacts.
template <int N>
class NearSamples {
public:
  /// Collective.
  NearSamples(DeviceMesh& mesh, const DeviceField& field, int first, CellMeasuresView measures)
      : samples_{mesh.View(),
                 field.Sparse<N>(first),
                 measures,
                 mesh.Derived<Adjacency>().Read(),
                 mesh.FaceContacts().Read(),
                 {}},
        behind_(FetchBehindContacts(mesh, samples_, field.Carried(), true)) {
    samples_.behindContacts = behind_.Read();
  }

  const SparseSamples<N>& Read() const { return samples_; }

private:
  SparseSamples<N> samples_;
  Buffer<SampleBehind<N>> behind_;
};

/// The mean of a point field over a face, which is linear on each triangle of the face's fan.
template <int N>
GYRE_FN Vec<N> MeanOverFace(const MeshView& mesh, const SparseFieldView<N>& field, const Face& face) {
  const Vec<N> first = field[face[0]];
  Vec<N> mean{};
  for (int k = 1; k < face.size; ++k) {
    mean += (field[face[k]] - first) / face.size;
  }
  if (face.size <= 3) {
    return first + mean;
  }
  Vec<N> sum{};
  double total = 0;
  int k = 0;
  ForEachFanTriangle(mesh, face, VertexMean(mesh, face, face.size), [&](const Vec3& a, const Vec3& b) {
    const double weight = Norm(Cross(a, b));
    sum += (mean + (field[face.Previous(k)] - first) + (field[face[k]] - first)) * weight;
    total += weight;
    ++k;
  });
  return first + (total > 0 ? sum / (3 * total) : mean);
}

template <int N>
GYRE_FN void StoreValue(const Vec<N>& value, bool isKnown, double* row) {
  for (int k = 0; k < N; ++k) {
    row[k] = isKnown ? value[k] : kNotANumber;
  }
}

/// A row for each quadrature point of the outer faces. Cell data has the boundary's value where there is one,
/// is interpolated across a coupling, and is extrapolated elsewhere. A block that lacks the field gives
/// NaN. Collective.
Buffer<double> ValuesOnFaces(DeviceMesh& mesh, const DeviceField& field);

/// The same, from the rows near the faces alone.
Buffer<double> ValuesOnFaces(DeviceMesh& mesh, const FieldInput& input);

} // namespace gyre::GYRE_BACKEND
