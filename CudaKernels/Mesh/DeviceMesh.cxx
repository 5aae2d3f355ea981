#include "Mesh/DeviceMesh.h"

#include "Mesh/Cells/SplitPolyhedra.h"
#include "Mesh/PointSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Merged points share their place as they share their values, or a linear field would kink at the seam.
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

DeviceMesh::DeviceMesh(const MeshInput& input, const MeshOptions& options)
    : grids_(input.grids), labels_(Upload(input.boundaries.blocks)) {
  const BoundaryInput& boundaries = input.boundaries;
  Buffer<std::uint8_t> cellFlags = Upload(input.cellFlags);
  store_ = LoadCells(input, cellFlags.Read());
  Buffer<Index> parents = FindSplitPolyhedra(store_);
  hasSplitPolyhedra_ = Ranks().Any(!parents.Empty());
  if (!options.regroupsPolyhedra) {
    parents = {};
  } else if (!parents.Empty()) {
    RegroupPolyhedra(store_, parents.Read());
  }
  renumbering_ = RenumberIfScattered(store_);
  Permute(cellFlags, InputRows(Location::Cells));
  const Neighbourhood neighbourhood(store_.View());
  CopyFinder copies(store_.View(), neighbourhood, options.mergeTolerance);
  copies.FollowParents(parents.Read(), InputRows(Location::Cells));
  copies.RetireGhosts(store_, cellFlags.Read(), options.mergePoints);
  frames_ = AssignFrames(store_.View(), Labels(), copies.CellSources(), boundaries.frames);
  // Copies find their sources through the links, on any rank.
  const bool hasCopies = Ranks().Any(!store_.roles.Empty());
  const MeshView mesh = hasCopies ? View() : UnlinkedView();

  const Skin skin =
      IsLoneBox(input) ? Skin() : ExtractSkin(mesh, Labels(), neighbourhood, options.mergeTolerance);
  const SkinMatch match = MatchSkin(skin.Read(), mesh.dimension, boundaries.patches);
  model_ = ClassifyBoundaries(mesh, skin.Read(), match.Read(), boundaries, InputRows(Location::Cells));
  if (boundaries.volume != nullptr) {
    InheritPairs(From(*boundaries.volume).Boundaries().couplings, neighbourhood, model_);
  }
  groups_ = GroupPoints(mesh, skin.Read(), match.Read(), Upload(model_.kinds).Read(), options.mergePoints);
  CloseSeams(store_, groups_);
  contacts_ = ListContacts(mesh, neighbourhood, skin.Read(), match.Read(), options.mergePoints, model_);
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
                                                                               const MeshOptions& options) {
  return std::make_unique<GYRE_BACKEND::DeviceMesh>(input, options);
}
