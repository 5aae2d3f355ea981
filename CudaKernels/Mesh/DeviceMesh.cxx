#include "Mesh/DeviceMesh.h"

#include "Mesh/Boundary/Coupling/BackedFaces.h"
#include "Mesh/Cells/Polyhedra/LargePolyhedra.h"
#include "Mesh/Cells/Polyhedra/SplitPolyhedra.h"
#include "Mesh/Fields/PointSums.h"
#include "Mesh/Topology/Adjacency.h"
#include "Mesh/Topology/Overlaps.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Moves merged points to their mean position. Their values are averaged, so otherwise a linear field would
/// kink at the seam.
void CloseSeams(CellStore& store, const PointGroups& groups) {
  const MeshView mesh = store.View();
  const Span<Vec3> points = store.points.Write();
  const auto move = GYRE_LAMBDA(Index p, const Vec3& mean) {
    if (p < points.Count()) {
      points[p] = mean;
    }
  };
  AverageOverSeams<Vec3>(
      groups, GYRE_LAMBDA(Index p) { return mesh.Position(p); }, move);
}

/// A lone image has neither seams nor walls, and need not be searched for any.
bool IsLoneBox(const MeshInput& input) {
  return Ranks().Size() == 1 && input.grids.size() == 1 && input.grids[0].isBox && input.shapes.Rows() == 0 &&
         !input.boundaries.HasRulesForFaces();
}

} // namespace

struct DeviceMesh::SkinSurvey {
  Skin skin;
  SkinMatch match;
  Buffer<Address> partners;
  /// Whether it has looked for mortars.
  bool joinsFaces;
};

DeviceMesh::SkinSurvey DeviceMesh::SurveySkin(const MeshInput& input, const MeshOptions& options,
                                              const Neighbourhood& neighbourhood) {
  const BoundaryInput& boundaries = input.boundaries;
  const MeshView mesh = UnlinkedView();
  SkinSurvey survey{IsLoneBox(input) ? Skin()
                                     : ExtractSkin(mesh, Labels(), neighbourhood, options.mergeTolerance)};
  survey.joinsFaces = options.mergePoints && mesh.dimension >= 2 && !IsLoneBox(input);
  const SkinView skin = survey.skin.Read();
  survey.match = MatchSkin(skin, mesh.dimension, boundaries.patches);
  if (survey.joinsFaces) {
    survey.match.isBacked =
        MarkBackedFaces(skin, survey.match.Read(), neighbourhood, boundaries.patches, mesh.dimension);
  }
  const SkinMatchView match = survey.match.Read();
  model_ = ClassifyBoundaries(mesh, skin, match, boundaries, InputRows(Location::Cells));
  if (boundaries.volume != nullptr) {
    InheritPairs(From(*boundaries.volume).Boundaries().couplings, neighbourhood, model_);
  }
  survey.partners = FindPartnerCells(neighbourhood, skin, model_);
  if (survey.joinsFaces) {
    const Buffer<FaceOpening> openings = FindOpenings(skin, model_, survey.partners.Read());
    mortars_ = FindMortars(
        ListOpenFaces(skin, match, openings.Read(), neighbourhood, model_.Transforms(), mesh.dimension),
        Upload(model_.Transforms()).Read());
  }
  return survey;
}

void DeviceMesh::InheritAdjacency(const DeviceMesh& relative) {
  const CellStore& earlier = relative.store_;
  if (earlier.links.offsets.Empty() || !HaveSameCells(store_, earlier)) {
    return;
  }
  store_.links = {Copy(earlier.links.offsets.Read()), Copy(earlier.links.items.Read())};
  if (const auto adjacency = relative.derived_.find(typeid(Adjacency));
      adjacency != relative.derived_.end()) {
    derived_.insert(*adjacency);
  }
}

DeviceMesh::DeviceMesh(const MeshInput& input, const MeshOptions& options, const DeviceMesh* relative)
    : inputCellCount_(input.cellCount), grids_(input.grids), labels_(Upload(input.boundaries.blocks)) {
  const BoundaryInput& boundaries = input.boundaries;
  Buffer<std::uint8_t> cellFlags = Upload(input.cellFlags);
  store_ = LoadCells(input, cellFlags.Read(),
                     relative != nullptr && relative->hasInputCells_ ? &relative->store_ : nullptr);
  const bool isHighOrder = GYRE_BACKEND::HasHighOrderCells(store_.View());
  hasHighOrderCells_ = Ranks().Any(isHighOrder);
  hasParts_ = hasHighOrderCells_ && options.splitsHighOrderCells;
  Buffer<Index> parents = hasHighOrderCells_ ? Buffer<Index>() : FindSplitPolyhedra(store_);
  hasSplitPolyhedra_ = Ranks().Any(!parents.Empty());
  if (!options.regroupsPolyhedra) {
    parents = {};
  } else if (!parents.Empty()) {
    RegroupPolyhedra(store_, parents.Read());
  }
  if (hasParts_ && isHighOrder) {
    highOrder_ = HighOrderCells(input, store_);
    grids_ = Download(store_.grids);
  } else {
    renumbering_ = RenumberIfScattered(store_);
  }
  // A point set's faces are those of its hull, and so depend on the coordinates.
  hasInputCells_ = parents.Empty() && !(hasParts_ && isHighOrder) && renumbering_.ofPoints.Empty() &&
                   !store_.HadShape(Shape::PointSet);
  IndexLargePolyhedra(store_);
  Permute(cellFlags, InputRows(Location::Cells));
  const Neighbourhood neighbourhood(store_.View());
  CopyFinder copies(store_.View(), neighbourhood, options.mergeTolerance);
  copies.FollowParents(parents.Read(), InputRows(Location::Cells));
  copies.RetireGhosts(store_, cellFlags.Read(), options.mergePoints);
  SkinSurvey survey = SurveySkin(input, options, neighbourhood);
  hasOverlaps_ =
      survey.joinsFaces && MayOverlap(UnlinkedView(), neighbourhood, survey.skin, survey.match, mortars_);
  // A zone gives its frame to the cells that it repeats, but a covered cell does not.
  frames_ = AssignFrames(store_.View(), Labels(), copies.CellSources(), boundaries.frames);
  if (hasOverlaps_) {
    if (copies.RetireCovered(store_, FindCoveredCells(UnlinkedView(), neighbourhood).Read())) {
      survey = SurveySkin(input, options, neighbourhood);
    }
    AddFringes(UnlinkedView(), neighbourhood, mortars_);
  }
  ConnectMortars(mortars_);
  if (relative != nullptr) {
    InheritAdjacency(*relative);
  }

  // Copies find their sources through the links, on any rank.
  const bool hasCopies = Ranks().Any(!store_.roles.Empty());
  const MeshView mesh = hasCopies ? View() : UnlinkedView();
  const Skin& skin = survey.skin;
  const SkinMatch& match = survey.match;
  groups_ = GroupPoints(mesh, skin.Read(), match.Read(), Upload(model_.kinds).Read(), options.mergePoints);
  CloseSeams(store_, groups_);
  contacts_ = ListContacts(mesh, skin.Read(), match.Read(), options.mergePoints, survey.partners.Read(),
                           mortars_, model_);
  images_ = FindPointImages(mesh, neighbourhood, skin.Read(), model_, groups_);
  model_.faces = {};

  copies.FollowCoveredFaces(mesh, skin.Read(), match.Read());
  if (hasCopies) {
    boundaryCells_ = copies.OfBoundaryCells(mesh);
    hasBoundaryCells_ = Ranks().Any(!boundaryCells_.targets.Empty());
  }
  copies.FollowCoincidentPoints(mesh);
  pointCopies_ = copies.OfPoints();
  cellCopies_ = copies.OfCells();
  strayCellCount_ = copies.CountStrayCells(mesh, Labels(), boundaries.patches);
}

MeshView DeviceMesh::View() const {
  if (store_.links.offsets.Empty()) {
    store_.links = LinkPointsToCells(store_.View());
  }
  return store_.View();
}

} // namespace gyre::GYRE_BACKEND

template <>
std::unique_ptr<gyre::Mesh> gyre::BuildMeshOn<gyre::GYRE_BACKEND::kThisDevice>(const MeshInput& input,
                                                                               const MeshOptions& options,
                                                                               const Mesh* relative) {
  using GYRE_BACKEND::DeviceMesh;
  return std::make_unique<DeviceMesh>(input, options, dynamic_cast<const DeviceMesh*>(relative));
}
