#include "Analysis/Resample/Resample.h"

#include "Analysis/Resample/Samples.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Fields/DeviceField.h"
#include "Toolkit/Spatial/MeshBounds.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Calls set(i, valueOf(served)) for each wanted point, or set(i, outside) for one that no rank serves.
/// Collective.
template <class T, class ValueOf, class Set>
void HandOut(const char* label, const Samples& samples, T outside, const ValueOf& valueOf, const Set& set) {
  if (Ranks().Size() == 1) {
    ForEach(
        label, samples.wantedCount, GYRE_LAMBDA(Index i) { set(i, valueOf(i)); });
    return;
  }
  const Buffer<T> fetched = samples.fromServers.Fetch<T>(label, valueOf);
  const Span<const T> values = fetched.Read();
  const Span<const Index> found = samples.found.Read();
  ForEach(
      label, samples.wantedCount, GYRE_LAMBDA(Index i) { set(i, outside); });
  ForEach(
      label, found.Count(), GYRE_LAMBDA(Index i) { set(found[i], values[i]); });
}

void GatherBatch(FieldView<1> field, Index first, ListsView<SampleWeight> weights, RealRows out) {
  ForEach(
      "gather samples", weights.offsets.Count() - 1, GYRE_LAMBDA(Index i) {
        // Three components at a time, so that a vector takes one pass over the weights.
        for (int start = 0; start < field.width; start += 3) {
          const int count = Min(3, field.width - start);
          Vec3 sum{};
          for (const SampleWeight& term : weights[i]) {
            const double* row = field.RowAt(static_cast<Index>(term.point)) + start;
            sum += Vec3{row[0], count > 1 ? row[1] : 0, count > 2 ? row[2] : 0} * term.weight;
          }
          GYRE_UNROLL
          for (int k = 0; k < 3; ++k) {
            if (k < count) {
              out.Set(first + i, start + k, sum[k]);
            }
          }
        }
      });
}

HostArray SampleField(DeviceMesh& mesh, const Samples& samples, const CarriedField& array) {
  const DeviceField field(array.input, mesh, OnSeams::MergeCoincident);
  const int width = field.Width();
  const bool isSerial = Ranks().Size() == 1;
  DeviceResult result(samples.wantedCount, width, array.resultType);
  const RealRows out = result.Reals();
  Buffer<double> servedBuffer(isSerial ? 0 : samples.where.Size() * width);
  const RealRows served = isSerial ? out : RealRows(servedBuffer.Write().Data(), ScalarType::Float64, width);
  samples.ForEachBatch(mesh, [&](Index first, ListsView<SampleWeight> weights) {
    GatherBatch(field.Components<1>(), first, weights, served);
  });
  for (int k = 0; !isSerial && k < width; ++k) {
    HandOut(
        "hand out samples", samples, 0.0, GYRE_LAMBDA(Index i) { return served.Get(i, k); },
        GYRE_LAMBDA(Index i, double value) { out.Set(i, k, value); });
  }
  return result.DeliverField();
}

/// idOf(served) is a point or cell of the mesh, or kNone.
template <class IdOf>
HostArray DeliverRows(const Samples& samples, RowMap inputRow, const IdOf& idOf) {
  const Index rank = Ranks().Rank();
  DeviceResult result(samples.wantedCount, 2, ScalarType::Int32);
  const Span<Address> out = result.Write<Address>();
  HandOut(
      "hand out rows", samples, Address(),
      GYRE_LAMBDA(Index i) {
        return idOf(i) == kNone ? Address() : Address{rank, inputRow(idOf(i))};
      },
      GYRE_LAMBDA(Index i, Address row) { out[i] = row; });
  return result.Deliver();
}

void FindHeaviestPoints(ListsView<SampleWeight> weights, Index* out) {
  ForEach(
      "find heaviest points", weights.offsets.Count() - 1, GYRE_LAMBDA(Index i) {
        SampleWeight heaviest{0, kNone};
        for (const SampleWeight& term : weights[i]) {
          heaviest = term.weight > heaviest.weight ? term : heaviest;
        }
        out[i] = static_cast<Index>(heaviest.point);
      });
}

SampledValues SampleArrays(DeviceMesh& mesh, const SamplePoints& points, const CarriedRequest& carried) {
  const std::shared_ptr<const Samples> samples = SamplesAt(mesh, points);
  const Span<const CellLocation> where = samples->where.Read();
  SampledValues values;
  DeviceResult mask(samples->wantedCount, 1, ScalarType::UInt8);
  const Span<std::uint8_t> isValid = mask.Write<std::uint8_t>();
  HandOut(
      "hand out the mask", *samples, std::uint8_t{0}, GYRE_LAMBDA(Index i) { return where[i].cell != kNone; },
      GYRE_LAMBDA(Index i, std::uint8_t is) { isValid[i] = is; });
  values.validCount = CountIf(
      "count valid samples", isValid.Count(), GYRE_LAMBDA(Index i) { return isValid[i] != 0; });
  values.isValid = mask.Deliver();
  for (const CarriedField& array : carried.fields) {
    values.carried.fields.push_back(SampleField(mesh, *samples, array));
  }
  if (carried.wantsNearestPoints) {
    Buffer<Index> heaviestBuffer(where.Size());
    const Span<Index> heaviest = heaviestBuffer.Write();
    samples->ForEachBatch(mesh, [&](Index first, ListsView<SampleWeight> weights) {
      FindHeaviestPoints(weights, heaviest.Data() + first);
    });
    values.carried.nearestPoints = DeliverRows(
        *samples, mesh.InputRows(Location::Points), GYRE_LAMBDA(Index i) { return heaviest[i]; });
  }
  if (carried.wantsCells) {
    values.carried.cells = DeliverRows(
        *samples, mesh.InputRows(Location::Cells), GYRE_LAMBDA(Index i) { return where[i].cell; });
  }
  return values;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::SampledValues gyre::ResampleOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const SamplePoints& points,
                                                                      const CarriedRequest& carried) {
  return GYRE_BACKEND::SampleArrays(GYRE_BACKEND::DeviceMesh::From(mesh), points, carried);
}

template <>
gyre::AxisRanges gyre::BoundPointsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh) {
  const GYRE_BACKEND::Box box =
      GYRE_BACKEND::BoundAllPoints(GYRE_BACKEND::DeviceMesh::From(mesh).UnlinkedView());
  return {box.low[0], box.high[0], box.low[1], box.high[1], box.low[2], box.high[2]};
}
