#pragma once

#include "Exec/RowMap.h"
#include "Mesh/Boundary/Contacts.h"
#include "Mesh/Boundary/PointImages.h"
#include "Mesh/Boundary/RotatingFrames.h"
#include "Mesh/Copies.h"
#include "Mesh/Renumbering.h"
#include "Mesh/Seams.h"

#include <map>
#include <typeindex>

namespace gyre::GYRE_BACKEND {

/// What BuildMesh() returns on this device.
class DeviceMesh : public Mesh {
public:
  DeviceMesh(const MeshInput& input, const MeshOptions& options);

  /// Throws std::bad_cast for a mesh of the other device.
  static DeviceMesh& From(Mesh& mesh) { return dynamic_cast<DeviceMesh&>(mesh); }

  int Dimension() const override { return store_.header.dimension; }
  std::int64_t StrayCellCount() const override { return strayCellCount_; }
  const BoundaryReport& Report() const override { return model_.report; }
  bool HasSplitPolyhedra() const override { return hasSplitPolyhedra_; }
  /// Links the points to their cells on first use.
  MeshView View() const;
  /// Spares that for kernels that never go from a listed point to its cells.
  MeshView UnlinkedView() const { return store_.View(); }
  /// From the mesh's own numbers to the input's, in which all arrays and ids enter and leave a kernel.
  RowMap InputRows(Location location) const {
    return {(location == Location::Points ? renumbering_.ofPoints : renumbering_.ofCells).Read()};
  }
  const PointGroups& Groups() const { return groups_; }
  const PointImages& Images() const { return images_; }
  const Contacts& FaceContacts() const { return contacts_; }
  const BoundaryModel& Boundaries() const { return model_; }
  const RotatingFrames& Frames() const { return frames_; }
  BlockLabelsView Labels() const { return {labels_.Read(), InputRows(Location::Cells)}; }
  /// Whether any rank has some.
  bool HasBoundaryCells() const { return hasBoundaryCells_; }
  /// With the cells that they cover.
  const Copies& BoundaryCells() const { return boundaryCells_; }
  const Copies& CopiesAt(Location location) const {
    return location == Location::Points ? pointCopies_ : cellCopies_;
  }
  /// The same on the host: empty unless the mesh has structured blocks.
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

  /// The same for what build(mesh) makes collectively. Where any rank lacks it, all build it again.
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
  mutable CellStore store_;
  Renumbering renumbering_;
  std::vector<GridBlock> grids_;
  Buffer<BlockLabel> labels_;
  BoundaryModel model_;
  PointGroups groups_;
  PointImages images_;
  Contacts contacts_;
  RotatingFrames frames_;
  Copies boundaryCells_;
  Copies pointCopies_;
  Copies cellCopies_;
  std::int64_t strayCellCount_ = 0;
  bool hasBoundaryCells_ = false;
  bool hasSplitPolyhedra_ = false;
  std::map<std::type_index, std::shared_ptr<void>> derived_;
};

} // namespace gyre::GYRE_BACKEND
