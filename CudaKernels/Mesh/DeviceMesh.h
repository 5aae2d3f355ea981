#pragma once

#include "Core/Exec/Memory/RowMap.h"
#include "Mesh/Boundary/Contacts.h"
#include "Mesh/Boundary/Coupling/PointImages.h"
#include "Mesh/Boundary/RotatingFrames.h"
#include "Mesh/Cells/HighOrder/HighOrder.h"
#include "Mesh/Topology/Copies.h"
#include "Mesh/Topology/Renumbering.h"
#include "Mesh/Topology/Seams.h"

#include <map>
#include <typeindex>

namespace gyre::GYRE_BACKEND {

/// What BuildMesh() returns on this device.
class DeviceMesh : public Mesh {
public:
  DeviceMesh(const MeshInput& input, const MeshOptions& options, const DeviceMesh* relative = nullptr);

  /// Throws std::bad_cast for a mesh of the other device.
  static DeviceMesh& From(Mesh& mesh) { return dynamic_cast<DeviceMesh&>(mesh); }

  int Dimension() const override { return store_.header.dimension; }
  std::int64_t StrayCellCount() const override { return strayCellCount_; }
  const BoundaryReport& Report() const override { return model_.report; }
  bool HasSplitPolyhedra() const override { return hasSplitPolyhedra_; }
  bool HasHighOrderCells() const override { return hasHighOrderCells_; }

  /// Whether any rank's high-order cells are split into linear parts.
  bool HasParts() const { return hasParts_; }

  const HighOrderCells& HighOrder() const { return highOrder_; }

  /// Links the points to their cells on first use.
  MeshView View() const;
  /// A view without the links, which are then not built. It suits kernels that never go from a listed point
  /// to its cells.
  MeshView UnlinkedView() const { return store_.View(); }
  /// The map from the mesh's own numbers to the input's, in which all arrays and ids enter and leave a
  /// kernel.
  RowMap InputRows(Location location) const {
    return location == Location::Cells && highOrder_.Exist() ? highOrder_.Parents() : InputOrder(location);
  }

  /// As InputRows(), where that map is one to one. The parts of high-order cells are in the input's order
  /// already.
  RowMap InputOrder(Location location) const {
    return {(location == Location::Points ? renumbering_.ofPoints : renumbering_.ofCells).Read()};
  }

  Index InputCount(Location location) const {
    return location == Location::Points ? store_.header.pointCount : inputCellCount_;
  }

  const PointGroups& Groups() const { return groups_; }
  const PointImages& Images() const { return images_; }
  const Contacts& FaceContacts() const { return contacts_; }
  const Mortars& FaceMortars() const { return mortars_; }

  /// Whether cells of the mesh may overlap, on any rank.
  bool HasOverlaps() const { return hasOverlaps_; }

  const BoundaryModel& Boundaries() const { return model_; }
  const RotatingFrames& Frames() const { return frames_; }
  BlockLabelsView Labels() const { return {labels_.Read(), InputRows(Location::Cells)}; }
  /// Whether any rank has boundary cells.
  bool HasBoundaryCells() const { return hasBoundaryCells_; }
  /// Each boundary cell, with the mesh cell that it covers.
  const Copies& BoundaryCells() const { return boundaryCells_; }
  const Copies& CopiesAt(Location location) const {
    return location == Location::Points ? pointCopies_ : cellCopies_;
  }
  /// MeshView::grids on the host: empty unless the mesh has structured blocks.
  const std::vector<GridBlock>& Grids() const { return grids_; }

  /// T(View()), built on first use and kept as long as the mesh. Building it must not be collective.
  template <class T>
  const T& Derived() {
    std::shared_ptr<void>& entry = derived_[typeid(T)];
    if (!entry) {
      entry = std::make_shared<T>(std::is_base_of_v<NeedsNoLinks, T> ? UnlinkedView() : View());
    }
    return *static_cast<const T*>(entry.get());
  }

  /// As Derived(), for what build(mesh) makes collectively. Where any rank lacks it, all build it again.
  template <class T>
  T& DerivedOnAllRanks(T (*build)(DeviceMesh&)) {
    std::shared_ptr<void>& entry = derived_[typeid(T)];
    if (Ranks().Any(!entry)) {
      entry.reset();
      entry = std::make_shared<T>(build(*this));
    }
    return *static_cast<T*>(entry.get());
  }

private:
  struct SkinSurvey;

  /// Sets the boundary model and the mortars.
  SkinSurvey SurveySkin(const MeshInput& input, const MeshOptions& options,
                        const Neighbourhood& neighbourhood);

  /// Takes over the links and the face neighbours, if regrouping, renumbering and blanking gave both meshes
  /// the same cells.
  void InheritAdjacency(const DeviceMesh& relative);

  mutable CellStore store_;
  Renumbering renumbering_;
  HighOrderCells highOrder_;
  Index inputCellCount_;
  std::vector<GridBlock> grids_;
  Buffer<BlockLabel> labels_;
  BoundaryModel model_;
  PointGroups groups_;
  PointImages images_;
  Contacts contacts_;
  Mortars mortars_;
  RotatingFrames frames_;
  Copies boundaryCells_;
  Copies pointCopies_;
  Copies cellCopies_;
  std::int64_t strayCellCount_ = 0;
  bool hasBoundaryCells_ = false;
  bool hasOverlaps_ = false;
  bool hasSplitPolyhedra_ = false;
  bool hasHighOrderCells_ = false;
  bool hasParts_ = false;
  /// Whether the stored cells follow from the input's topology alone, and are as LoadCells() left them.
  bool hasInputCells_ = false;
  std::map<std::type_index, std::shared_ptr<void>> derived_;
};

} // namespace gyre::GYRE_BACKEND
