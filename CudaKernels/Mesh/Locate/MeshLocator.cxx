#include "Mesh/Locate/MeshLocator.h"

#include "Mesh/Locate/SimplexPoints.h"

namespace gyre::GYRE_BACKEND {

MeshLocator::MeshLocator(DeviceMesh& mesh)
    : kinds_(mesh.Derived<CellKinds>()), boundaries_(mesh.Boundaries()) {
  const MeshView view = mesh.View();
  const FaceNeighbours faceNeighbours{mesh.Derived<Adjacency>().Read(), mesh.FaceContacts().Read()};
  const Span<const std::uint8_t> simplexPoints = mesh.DerivedOnAllRanks(FindSimplexPoints).marks.Read();
  const bool indexesDirectly = kinds_.onlyBoxes && simplexPoints.Empty();
  hasOnlyTetrahedra_ = kinds_.onlyTetrahedra && !mesh.HighOrder().Exist();
  const Span<const CellFrame> frames = indexesDirectly || kinds_.onlyTetrahedra
                                           ? Span<const CellFrame>()
                                           : mesh.Derived<CellFrames>().frames.Read();
  const CellTree& tree = mesh.Derived<CellTree>();
  const WalkContext walkContext{view, faceNeighbours, frames, simplexPoints, mesh.HighOrder().OnDevice()};
  locator_ = {tree.Read(),
              tree.grids.Read(),
              mesh.DerivedOnAllRanks(FindSlivers).Read(),
              tree.bounds,
              {walkContext},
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
  const int rankCount = Ranks().Size();
  std::vector<std::vector<Probe>> questions(rankCount);
  std::vector<std::vector<std::size_t>> askers(rankCount);
  for (int rank = 0; rank < rankCount; ++rank) {
    for (std::size_t i = 0; i < probes.size(); ++i) {
      if (probes[i].MayEndIn(boundsOfRanks_[rank])) {
        questions[rank].push_back(probes[i]);
        askers[rank].push_back(i);
      }
    }
  }
  std::vector<std::vector<Found>> answers;
  const Locator locator = locator_;
  for (const std::vector<Probe>& ofRank : Ranks().Exchange(std::move(questions))) {
    const Buffer<Probe> askedBuffer = Upload(ofRank);
    const Span<const Probe> asked = askedBuffer.Read();
    answers.push_back(Download(Tabulate<Found>(
        "answer probes", asked.Count(), GYRE_LAMBDA(Index i) { return locator.Find(asked[i]); })));
  }
  answers = Ranks().Exchange(std::move(answers));
  std::vector<FoundOnRank> best(probes.size());
  for (int rank = 0; rank < rankCount; ++rank) {
    for (std::size_t i = 0; i < askers[rank].size(); ++i) {
      if (answers[rank][i].Beats(best[askers[rank][i]].found)) {
        best[askers[rank][i]] = {answers[rank][i], rank};
      }
    }
  }
  return best;
}

} // namespace gyre::GYRE_BACKEND
