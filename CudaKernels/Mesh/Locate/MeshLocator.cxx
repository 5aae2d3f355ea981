#include "Mesh/Locate/MeshLocator.h"

#include "Mesh/Locate/RankQueries.h"
#include "Mesh/Locate/SimplexPoints.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Found> AnswerProbes(const Locator& locator, Span<const Probe> probes) {
  return Tabulate<Found>(
      "answer probes", probes.Count(), GYRE_LAMBDA(Index i) { return locator.Find(probes[i]); });
}

} // namespace

MeshLocator::MeshLocator(DeviceMesh& mesh)
    : kinds_(mesh.Derived<CellKinds>()), boundaries_(mesh.Boundaries()) {
  const MeshView view = mesh.View();
  const FaceNeighbours faceNeighbours{mesh.Derived<Adjacency>().Read(), mesh.FaceContacts().Read()};
  const Span<const std::uint8_t> simplexPoints = mesh.DerivedOnAllRanks(FindSimplexPoints).marks.Read();
  const bool indexesDirectly = IndexesDirectly(mesh);
  hasOnlyTetrahedra_ = kinds_.onlyTetrahedra && !mesh.HighOrder().Exist();
  const Span<const CellFrame> frames = indexesDirectly || kinds_.onlyTetrahedra
                                           ? Span<const CellFrame>()
                                           : mesh.Derived<CellFrames>().frames.Read();
  const CellBvh& tree = mesh.Derived<CellBvh>();
  const WalkContext walkContext{view, faceNeighbours, frames, simplexPoints, mesh.HighOrder().OnDevice()};
  locator_ = {tree.Read(),
              tree.grids.Read(),
              mesh.DerivedOnAllRanks(FindSlivers).Read(),
              tree.bounds,
              {{walkContext}},
              {walkContext},
              {view, faceNeighbours},
              indexesDirectly};
  bounds_ = Ranks().AllReduce(tree.bounds, Plus());
  boundsOfRanks_ = Ranks().AllGather(tree.paddedBounds);
  std::vector<Box> foreign = boundsOfRanks_;
  foreign.erase(foreign.begin() + Ranks().Rank());
  foreignBounds_ = Upload(foreign);
}

std::vector<FoundOnRank> MeshLocator::FindOnAllRanks(const std::vector<Probe>& probes) const {
  const ProfiledStep step("find on all ranks");
  std::vector<FoundOnRank> best(probes.size());
  QueryRanks<Found>(
      probes, [](const Probe& probe) { return probe.Bounds(); }, boundsOfRanks_,
      [&](Span<const Probe> received) { return AnswerProbes(locator_, received); },
      [&](std::size_t i, int rank, const Found& found) {
        if (found.Beats(best[i].found)) {
          best[i] = {found, rank};
        }
      });
  return best;
}

} // namespace gyre::GYRE_BACKEND
