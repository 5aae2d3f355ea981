#include "Analysis/VortexCores/CoreArrays.h"

#include "Core/Exec/Memory/DeviceResult.h"

namespace gyre::GYRE_BACKEND {
namespace {

void DeliverPoints(Span<const CorePoint> corePoints, Span<const Index> ports, ScalarType type,
                   VortexCoreResult& result) {
  const std::size_t count = ports.Size();
  DeviceResult positions(count, 3, ScalarType::Float64);
  DeviceResult velocities(count, 3, type);
  DeviceResult vorticities(count, 3, type);
  DeviceResult strengths(count, 1, type);
  DeviceResult qCriteria(count, 1, type);
  DeviceResult lambda2s(count, 1, type);
  const RealRows position = positions.Reals();
  const RealRows velocity = velocities.Reals();
  const RealRows vorticity = vorticities.Reals();
  const RealRows strength = strengths.Reals();
  const RealRows q = qCriteria.Reals();
  const RealRows lambda2 = lambda2s.Reals();
  ForEach(
      "describe core points", ports.Count(), GYRE_LAMBDA(Index i) {
        const CorePoint& corePoint = corePoints[ports[i] / 2];
        const Vec3 curl = Vorticity(corePoint.gradient);
        for (int k = 0; k < 3; ++k) {
          position.Set(i, k, corePoint.position[k]);
          velocity.Set(i, k, corePoint.velocity[k]);
          vorticity.Set(i, k, curl[k]);
        }
        strength.Set(i, 0, SwirlOf(corePoint.gradient).strength);
        q.Set(i, 0, QCriterion(corePoint.gradient));
        lambda2.Set(i, 0, Lambda2(corePoint.gradient));
      });
  result.positions = positions.Deliver();
  result.velocity = velocities.Deliver();
  result.vorticity = vorticities.Deliver();
  result.swirlingStrength = strengths.Deliver();
  result.qCriterion = qCriteria.Deliver();
  result.lambda2 = lambda2s.Deliver();
}

void DeliverCells(Span<const CorePoint> corePoints, const Cores& cores, Span<const Index> numbers,
                  ScalarType type, VortexCoreResult& result) {
  const Span<const CoreLine> lines = cores.lines.Read();
  const ListsView<Index> ports = cores.ports.Read();
  Index total = 0;
  const Buffer<Index> startBuffer = OffsetsFromCounts(
      "count connectivity", lines.Count(),
      GYRE_LAMBDA(Index i) { return lines[i].points + (lines[i].isClosed ? 1 : 0); }, total);
  const auto countPolylines = GYRE_LAMBDA(Index i) {
    Index count = 1;
    for (Index k = 0; k + 1 < lines[i].points; ++k) {
      count += Wraps(corePoints, ports[i][k]) ? 1 : 0;
    }
    return count;
  };
  Index cellCount = 0;
  const Buffer<Index> firstCellBuffer =
      OffsetsFromCounts("count polylines", lines.Count(), countPolylines, cellCount);
  DeviceResult offsetResult(std::size_t{1} + cellCount, 1, ScalarType::Int64);
  DeviceResult connectivityResult(total, 1, ScalarType::Int64);
  DeviceResult idResult(cellCount, 1, ScalarType::Int32);
  DeviceResult lengthResult(cellCount, 1, type);
  const Span<const Index> starts = startBuffer.Read();
  const Span<const Index> firstCells = firstCellBuffer.Read();
  const Span<std::int64_t> offsets = offsetResult.Write<std::int64_t>();
  const Span<std::int64_t> connectivity = connectivityResult.Write<std::int64_t>();
  const Span<Index> ids = idResult.Write<Index>();
  const RealRows lengths = lengthResult.Reals();
  ForEach(
      "describe cores", starts.Count(), GYRE_LAMBDA(Index i) {
        Index cell = firstCells[i];
        offsets[cell] = starts[i];
        if (i == lines.Count()) {
          return;
        }
        double length = 0;
        Index previous = ports[i][0];
        for (Index k = 0; k < starts[i + 1] - starts[i]; ++k) {
          const Index point = ports.offsets[i] + (k < lines[i].points ? k : 0);
          connectivity[starts[i] + k] = point;
          if (k > 0 && Wraps(corePoints, previous)) {
            offsets[++cell] = starts[i] + k;
          } else {
            length += Norm(corePoints[ports.items[point] / 2].position - corePoints[previous / 2].position);
          }
          previous = ports.items[point];
        }
        for (cell = firstCells[i]; cell < firstCells[i + 1]; ++cell) {
          ids[cell] = numbers[i];
          lengths.Set(cell, 0, length);
        }
      });
  result.offsets = offsetResult.Deliver();
  result.connectivity = connectivityResult.Deliver();
  result.ids = idResult.Deliver();
  result.lengths = lengthResult.Deliver();
}

} // namespace

void DeliverCores(Span<const CorePoint> corePoints, const Cores& cores, Span<const Index> numbers,
                  ScalarType type, VortexCoreResult& result) {
  DeliverPoints(corePoints, cores.ports.items.Read(), type, result);
  DeliverCells(corePoints, cores, numbers, type, result);
}

void DeliverSizes(Span<const CoreSize> sizes, Span<const Axis> axes, ScalarType type,
                  VortexCoreResult& result) {
  DeviceResult radii(sizes.Size(), 1, type);
  DeviceResult circulations(sizes.Size(), 1, type);
  const RealRows radius = radii.Reals();
  const RealRows circulation = circulations.Reals();
  const bool isSigned = result.areCentres;
  ForEach(
      "describe core sizes", sizes.Count(), GYRE_LAMBDA(Index i) {
        const Vec3 axis = axes[i].direction;
        const bool isClockwise = isSigned && Max(Max(axis[0], axis[1]), axis[2]) < MaxAbs(axis);
        radius.Set(i, 0, sizes[i].radius);
        circulation.Set(i, 0, isClockwise ? -sizes[i].circulation : sizes[i].circulation);
      });
  result.radius = radii.Deliver();
  result.circulation = circulations.Deliver();
}

SampledPlaces LocateCores(const DeviceMesh& deviceMesh, const SheetView& sheet,
                          Span<const Crossing> crossings, Span<const CorePoint> corePoints,
                          const Cores& cores) {
  const MeshView mesh = deviceMesh.View();
  const RowMap inputCell = deviceMesh.InputRows(Location::Cells);
  const RowMap inputPoint = deviceMesh.InputRows(Location::Points);
  const Span<const Index> ports = cores.ports.items.Read();
  const auto sourcePort = GYRE_LAMBDA(Index i) {
    return corePoints[ports[i] / 2].sources[ports[i] % 2];
  };
  SampledPlaces places;
  std::vector<std::vector<Index>> requests(Ranks().Size());
  for (const Address& port : Download(Tabulate<Address>("address core points", ports.Count(), sourcePort))) {
    places.ranks.push_back(port.rank);
    requests[port.rank].push_back(port.id);
  }
  requests = Ranks().Exchange(std::move(requests));
  for (const std::vector<Index>& request : requests) {
    places.countsForRanks.push_back(request.size());
  }
  const Buffer<Index> ownBuffer = UploadJoined(requests);
  const Span<const Index> own = ownBuffer.Read();
  // A point on a face takes the cell that the core enters there.
  places.cells = Download(Tabulate<Index>(
      "find cells of core points", own.Count(), GYRE_LAMBDA(Index i) {
        const Crossing& crossing = crossings[own[i] / 2];
        const Index entered = crossing.cells[own[i] % 2];
        return inputCell(entered != kNone ? entered : crossing.cells[0]);
      }));
  const auto weigh = GYRE_LAMBDA(Index i, Emit<WeightedPoint> & emit) {
    ForEachWeight(mesh, sheet, crossings[own[i] / 2], [&](Index p, double weight) {
      // A point that only the perturbation gives a weight must not pass on its NaN.
      if (weight > 1e-9) {
        emit({inputPoint(p), weight});
      }
    });
  };
  const Lists<WeightedPoint> weights = Expand<WeightedPoint>("weigh core points", own.Count(), weigh);
  places.offsets = Download(weights.offsets);
  places.points = Download(weights.items);
  return places;
}

} // namespace gyre::GYRE_BACKEND
