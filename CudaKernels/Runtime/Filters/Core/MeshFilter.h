#pragma once

#include "Properties/MeshFilter.h"
#include "Runtime/Filters/Core/Filter.h"
#include "Runtime/Input/Boundary/BoundaryRequest.h"
#include "Runtime/Input/Masks.h"
#include "Runtime/Input/MeshWork.h"

namespace gyre {

/// The base of the filters that take a mesh, and perhaps a field on it. All blocks on all ranks are one mesh.
/// It is built on the device once, and shared with other filters.
class MeshFilter : public Filter {
public:
  /// A filter downstream may want only part of a grid, whose cut edges would then act as walls.
  void PlanInputs(const Pipeline& pipeline, GyreInputPlan* plans) override;

protected:
  explicit MeshFilter(MeshFilterProperties& properties) : Filter(properties), properties_(properties) {}

  double EstimateCoreSeconds(Pipeline& pipeline) override;

  /// The input whose cells are most of the work.
  virtual int MeshPort() const { return 0; }
  /// The input that has the field, and the blocks that InterfaceBlocks names.
  virtual int FieldPort() const { return MeshPort(); }
  /// Whether the result follows from the field's continuity, as a derivative or a line does.
  virtual bool NeedsContinuousField() const { return true; }

  MaskChoice Mask() const { return {properties_.validMask, properties_.invertMask}; }

  /// Finds the array, and gets the mesh that it lives on. The work has no mesh where no rank has cells.
  /// Collective, as are the next four.
  MeshWork PrepareMesh(Pipeline& pipeline, const ArrayChoice& array, bool warnsIfPartial = true);
  /// PrepareMesh() for the 2D or 3D cells of input 0 as they are, without a field or kinds of boundary.
  MeshWork PrepareCells(Pipeline& pipeline);
  /// PrepareCells() with the kinds of boundary.
  MeshWork PrepareBoundedCells(Pipeline& pipeline, BoundaryRequest request = {});
  /// PrepareMesh() for a filter that takes all arrays alike. Unless it `smoothsCells`, split polyhedra stay
  /// as they are.
  MeshWork PrepareForAllArrays(Pipeline& pipeline, bool smoothsCells);
  /// Gets the mesh of the work's blocks, which the filter holds in one of its slots.
  MeshWork AddMesh(MeshWork work, int slot, bool regroupsPolyhedra);
  void DropMesh(int slot) { heldMeshes_.at(slot).reset(); }

  /// Warns where the relative frame is asked for, and nothing rotates.
  static void CheckFrame(const MeshWork& work, bool isRelative);

  /// Gives each block of a passed input its rows of a result, which is where the field is unless `location`
  /// is given.
  static void AddResult(const MeshWork& work, const HostArray& result, const std::string& name,
                        Output& output, std::optional<Location> location = {});
  /// Names the result that ActivateResult is about.
  void SetMainResult(const MeshWork& work, Location location, const std::string& name, Output& output) const;

private:
  void AddBoundaries(MeshWork& work, Pipeline& pipeline, int port, BoundaryRequest request);

  MeshFilterProperties& properties_;
  /// That of input 0; that of another FieldPort() or of the walls; and one for a computed field that the
  /// first does not fit.
  std::array<std::shared_ptr<CachedMesh>, 3> heldMeshes_;
  /// What the last update read of a case, so that the next one need not.
  std::vector<std::shared_ptr<const void>> heldFiles_;
};

} // namespace gyre
