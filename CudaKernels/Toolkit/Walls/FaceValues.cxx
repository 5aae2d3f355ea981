#include "Toolkit/Walls/FaceValues.h"

#include "Toolkit/Walls/NeighbourFit.h"

namespace gyre::GYRE_BACKEND {
namespace {

template <int N>
void SampleCellData(DeviceMesh& mesh, const OuterFacesView& faces, const DeviceField& field, int first,
                    Span<double> out) {
  const NearSamples<N> nearby(mesh, field, first, mesh.Derived<CellMeasures>().Read());
  const SparseSamples<N> samples = nearby.Read();
  const Span<const std::uint8_t> carried = field.Carried();
  const std::size_t width = field.Width();
  ForEach(
      "cell values on faces", faces.points.items.Count(), GYRE_LAMBDA(Index i) {
        const OuterFace& face = faces.all[faces.points.items[i].item];
        const SampleBehind<N> behind =
            face.contact == kNone ? SampleBehind<N>{} : samples.BehindContact(face.contact);
        Vec<N> value = behind.kind == Behind::Wall ? behind.sample.value : samples.field[face.cell];
        if (behind.kind == Behind::Nothing) {
          value +=
              FitToFaceNeighbours(samples, face.cell) * (face.centroid - samples.OfCell(face.cell).position);
        } else if (behind.kind == Behind::Cell) {
          const double toOwn = std::fabs(Dot(face.area, face.centroid - samples.OfCell(face.cell).position));
          const double toOther = std::fabs(Dot(face.area, behind.sample.position - face.centroid));
          value += (behind.sample.value - value) * (toOwn + toOther == 0 ? 0.5 : toOwn / (toOwn + toOther));
        }
        StoreValue(value,
                   behind.kind == Behind::Wall || carried.Empty() ||
                       carried[samples.field.SlotOf(face.cell)] != 0,
                   &out[i * width + first]);
      });
}

template <int N>
void SamplePointData(DeviceMesh& deviceMesh, const OuterFacesView& faces, const DeviceField& field, int first,
                     Span<double> out) {
  const MeshView mesh = deviceMesh.UnlinkedView();
  const HighOrderView highOrder = deviceMesh.HighOrder().Read();
  const SparseFieldView<N> values = field.Sparse<N>(first);
  const Span<const std::uint8_t> carried = field.Carried();
  const std::size_t width = field.Width();
  ForEach(
      "point values on faces", faces.points.items.Count(), GYRE_LAMBDA(Index i) {
        const QuadraturePoint& point = faces.points.items[i];
        const Face face = FaceOf(mesh.CellAt(point.cell), faces.all[point.item].face);
        const WholeCell whole = highOrder.WholeOf(point.cell);
        StoreValue(whole.element == nullptr ? MeanOverFace(mesh, values, face)
                                            : EvaluatePolynomial<N>(highOrder.basis, whole, point.reference,
                                                                    [&](Index p) { return values[p]; })
                                                  .value,
                   carried.Empty() || carried[values.SlotOf(face[0])] != 0, &out[i * width + first]);
      });
}

} // namespace

Buffer<double> ValuesOnFaces(DeviceMesh& mesh, const DeviceField& field) {
  const OuterFacesView faces = OuterFacesOf(mesh).Read();
  Buffer<double> values(faces.points.items.Size() * field.Width());
  ForEachComponentGroup(field.Width(), [&](auto width, int first) {
    (field.Where() == Location::Cells ? SampleCellData<width>
                                      : SamplePointData<width>)(mesh, faces, field, first, values.Write());
  });
  return values;
}

Buffer<double> ValuesOnFaces(DeviceMesh& mesh, const FieldInput& input) {
  return ValuesOnFaces(
      mesh, DeviceField(input, mesh, OuterFacesOf(mesh).Near(input.location), OnSeams::MergeCoincident));
}

} // namespace gyre::GYRE_BACKEND
