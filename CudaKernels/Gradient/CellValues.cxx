#include "Gradient/CellMethods.h"

namespace gyre::GYRE_BACKEND {

Buffer<Vec3> CellVectorsAtPoints(DeviceMesh& mesh, const DeviceField& field, bool useBoundaryValues,
                                 Span<const Mat3> gradients) {
  CellSamples<3> samples{mesh.View(), field.Components<3>(),      mesh.Derived<CellMeasures>().Read(),
                         {},          mesh.FaceContacts().Read(), {}};
  const Buffer<SampleBehind<3>> behindContacts =
      FetchBehindContacts(mesh.FaceContacts(), samples, field.Carried(), useBoundaryValues);
  samples.behindContacts = behindContacts.Read();
  const auto means = SumAroundPoints<MeanSample<3>>("means on seams", mesh, MeanAroundPoint<3>{samples});
  const PointMeans<3> meanAt = means.Read();
  const auto countNoSlipWalls = GYRE_LAMBDA(Index p) {
    Index count = 0;
    for (const Index contact : samples.contacts.BoundariesAt(p)) {
      const SampleBehind<3> behind = samples.BehindContact(contact);
      count += behind.kind == Behind::Wall && SquaredNorm(behind.sample.value) == 0 ? 1 : 0;
    }
    return count;
  };
  const auto walls = SumAroundPoints<Index>("no-slip walls on seams", mesh, countNoSlipWalls);
  const auto noSlipWallsAt = walls.Read();
  return Tabulate<Vec3>(
      "move cell values to points", gradients.Count(), GYRE_LAMBDA(Index p) {
        if (noSlipWallsAt(p) > 0) {
          return Vec3{};
        }
        const MeanSample<3> mean = meanAt(p);
        return mean.value + gradients[p] * (samples.mesh.Position(p) - mean.position);
      });
}

} // namespace gyre::GYRE_BACKEND
