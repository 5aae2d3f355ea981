#include "Analysis/Resample/Samples.h"

#include "Analysis/Resample/LocatePoints.h"
#include "Analysis/Resample/Rasterize.h"
#include "Mesh/Locate/RankQueries.h"
#include "Mesh/Locate/Single/FilteredWalker.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Collective.
const SplitMesh* SplitFor(DeviceMesh& mesh, const Samples& samples) {
  return samples.isSingle ? SplitMesh::Of(mesh) : nullptr;
}

Buffer<Vec3> PositionsOf(const SamplePoints& points) {
  if (points.listed.Rows() > 0) {
    return UploadAs<Vec3>(points.listed);
  }
  const SampleLattice lattice = points.lattice;
  return Tabulate<Vec3>(
      "place samples", lattice.Count(), GYRE_LAMBDA(Index i) {
        Vec3 position;
        GYRE_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
          position[axis] = lattice.Coordinate(axis, i % lattice.counts[axis]);
          i /= lattice.counts[axis];
        }
        return position;
      });
}

/// A rank's answer to a point: how well it holds it, and its place among those that the rank serves.
struct Offer {
  Fit fit;
  std::int64_t served;
};

Buffer<Offer> ServePoints(const DeviceMesh& mesh, const MeshLocator& locator, const SplitMesh* split,
                          Span<const Vec3> asked, double tolerance, Samples& samples) {
  Buffer<Vec3> positionBuffer = Copy(asked);
  Buffer<Fit> fitBuffer(asked.Size());
  const Buffer<CellLocation> whereBuffer =
      LocatePoints(mesh, locator, split, positionBuffer.Write(), tolerance, fitBuffer.Write());
  const Span<const CellLocation> where = whereBuffer.Read();
  const Span<const Vec3> positions = positionBuffer.Read();
  const Span<const Fit> fits = fitBuffer.Read();
  const auto positionIfFound = GYRE_LAMBDA(Index i, Emit<Vec3> & emit) {
    if (where[i].cell != kNone) {
      emit(positions[i]);
    }
  };
  Lists<Vec3> served = Expand<Vec3>("keep points found", asked.Count(), positionIfFound);
  samples.positions = std::move(served.items);
  samples.where = KeepIf(
      "keep cells found", where, GYRE_LAMBDA(const CellLocation& each) { return each.cell != kNone; });
  const Span<const Index> places = served.offsets.Read();
  return Tabulate<Offer>(
      "offer points", asked.Count(), GYRE_LAMBDA(Index i) {
        return Offer{fits[i], places[i]};
      });
}

void LocateOnAllRanks(DeviceMesh& mesh, const MeshLocator& locator, const std::vector<Vec3>& wanted,
                      double tolerance, Samples& samples) {
  const SplitMesh* split = SplitFor(mesh, samples);
  std::vector<Fit> best(wanted.size(), {kInfinity, 0});
  std::vector<Address> servers(wanted.size());
  QueryRanks<Offer>(
      wanted, [&](const Vec3& point) { return Box::Around(point, tolerance); }, locator.BoundsOfRanks(),
      [&](Span<const Vec3> asked) { return ServePoints(mesh, locator, split, asked, tolerance, samples); },
      [&](std::size_t i, int rank, const Offer& offer) {
        if (Found{{}, offer.fit.miss, offer.fit.cellLength}.Beats({{}, best[i].miss, best[i].cellLength})) {
          best[i] = offer.fit;
          servers[i] = {rank, static_cast<Index>(offer.served)};
        }
      });
  std::vector<Index> found;
  for (Index i = 0; i < samples.wantedCount; ++i) {
    if (servers[i].Exists()) {
      servers[found.size()] = servers[i];
      found.push_back(i);
    }
  }
  servers.resize(found.size());
  samples.found = Upload(found);
  samples.fromServers = GatherPlan(Upload(servers).Read());
}

template <class Walker>
Lists<SampleWeight> WeighWith(const Walker& walker, Span<const Vec3> positions,
                              Span<const CellLocation> where) {
  return Expand<SampleWeight>(
      "weigh samples", where.Count(), GYRE_LAMBDA(Index i, Emit<SampleWeight> & emit) {
        if (where[i].cell != kNone) {
          walker.ForEachWeight(walker.Open(where[i]), positions[i], [&](Index p, double weight) {
            // A NaN at a point without weight must not spoil the sample.
            if (weight != 0) {
              emit({weight, p});
            }
          });
        }
      });
}

/// Gives the weights of one batch after another. Making one is collective.
class Weigher {
public:
  Weigher(DeviceMesh& mesh, const Samples& samples)
      : mesh_(mesh), samples_(samples), split_(SplitFor(mesh, samples)) {
    if (!samples.isRasterized) {
      locator_.emplace(mesh);
    }
  }

  Lists<SampleWeight> operator()(std::size_t batch) const {
    const std::size_t first = batch * samples_.batchSize;
    const std::size_t count = std::min<std::size_t>(samples_.batchSize, samples_.where.Size() - first);
    Lists<SampleWeight> weights;
    const auto weigh = [&](const auto& walker) {
      weights = WeighWith(walker, samples_.positions.Read().Slice(first, count),
                          samples_.where.Read().Slice(first, count));
    };
    locator_ ? WithFilteredWalker(split_, *locator_, weigh) : WithFilter(split_, TetrahedraOf(mesh_), weigh);
    return weights;
  }

private:
  const DeviceMesh& mesh_;
  const Samples& samples_;
  const SplitMesh* split_;
  std::optional<MeshLocator> locator_;
};

std::size_t BatchCountOf(const Samples& samples) {
  return DivideRoundingUp(samples.where.Size(), samples.batchSize);
}

void KeepWeights(const Weigher& weigher, Samples& samples) {
  constexpr std::size_t kRoomOnHost = 2048 * kMebibyte;
  const std::size_t room = std::min(Run::Current().RoomLeft() / 4, kOnGpu ? SIZE_MAX : kRoomOnHost);
  for (std::size_t used = 0;
       Run::Current().KeepsItems() && used < room && samples.weights.size() < BatchCountOf(samples);) {
    samples.weights.push_back(weigher(samples.weights.size()));
    used += samples.weights.back().items.Size() * sizeof(SampleWeight);
  }
  if (samples.weights.size() == BatchCountOf(samples)) {
    samples.positions = {};
  }
}

} // namespace

void Samples::ForEachBatch(DeviceMesh& mesh,
                           const std::function<void(Index, ListsView<SampleWeight>)>& use) const {
  std::optional<Weigher> weigher;
  if (Ranks().Any(weights.size() < BatchCountOf(*this))) {
    weigher.emplace(mesh, *this);
  }
  for (std::size_t batch = 0; batch < BatchCountOf(*this); ++batch) {
    const Lists<SampleWeight> fresh =
        weigher && batch >= weights.size() ? (*weigher)(batch) : Lists<SampleWeight>();
    use(static_cast<Index>(batch) * batchSize, batch < weights.size() ? weights[batch].Read() : fresh.Read());
  }
}

std::shared_ptr<const Samples> SamplesAt(DeviceMesh& mesh, const SamplePoints& points) {
  std::shared_ptr<Samples> samples =
      FindKept<Samples>([&](const Samples& kept) { return kept.identity == points.identity; });
  if (!Ranks().Any(!samples)) {
    return samples;
  }
  samples = std::make_shared<Samples>();
  samples->identity = points.identity;
  samples->isSingle = points.isSingle;
  // A high-order cell may have hundreds of nodes.
  samples->batchSize = mesh.HasParts() ? 1 << 16 : 1 << 21;
  samples->positions = PositionsOf(points);
  samples->wantedCount = samples->positions.Count();
  if (Ranks().Size() > 1) {
    LocateOnAllRanks(mesh, MeshLocator(mesh), Download(samples->positions), points.tolerance, *samples);
  } else if (auto where = points.listed.Rows() == 0
                              ? RasterizeTetrahedra(mesh, SplitFor(mesh, *samples), points.lattice)
                              : std::nullopt) {
    samples->where = std::move(*where);
    samples->isRasterized = true;
  } else {
    samples->where = LocatePoints(mesh, MeshLocator(mesh), SplitFor(mesh, *samples),
                                  samples->positions.Write(), points.tolerance, {});
  }
  KeepWeights(Weigher(mesh, *samples), *samples);
  Keep(samples);
  return samples;
}

} // namespace gyre::GYRE_BACKEND
