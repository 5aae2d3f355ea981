#include "Runtime/Filters/Extraction/CarryingFilter.h"

#include "Analysis/CellToPoint/CellToPoint.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Output/CopiedRows.h"

namespace gyre {

CarryingFilter::CarryPlan CarryingFilter::PlanCarrying(Pipeline& pipeline, const MeshWork& work,
                                                       const CarryRules& rules) {
  CarryPlan plan{rules};
  std::set<std::string> onPoints{rules.ownPointArray};
  for (const CarriedArray& array : AgreeOnArrays(work.blocks, work.mesh->Dimension(), PartialArrays::Keep)) {
    const bool isInCells = array.location == Location::Cells;
    const bool isNew = onPoints.insert(array.name).second;
    const bool isLabel = !array.IsReal() || (rules.areScalarsLabels && array.IsActiveScalars());
    const bool isBlended = isNew && !isLabel && (!isInCells || rules.smoothsCells);
    if (isBlended) {
      plan.blended.push_back(array);
      plan.request.fields.push_back(
          {isInCells ? Smooth(pipeline, work, array, plan) : MarshalCarried(array, work.blocks).input, false,
           ResultType(array.type == GYRE_FLOAT32)});
    }
    if ((isNew && !isBlended) || (isInCells && rules.placeOfCells == GYRE_CELL_DATA)) {
      plan.copied.push_back(array);
      (isInCells ? plan.request.wantsCells : plan.request.wantsNearestPoints) = true;
    }
  }
  return plan;
}

FieldInput CarryingFilter::Smooth(Pipeline& pipeline, const MeshWork& work, const CarriedArray& array,
                                  CarryPlan& plan) {
  // Each array has its own conditions and symmetries, and so perhaps its own mesh. That would lack the inner
  // nodes of high-order cells.
  const bool wasReused = properties_.lastMeshReused;
  MeshWork own = work;
  if (work.mesh->HasHighOrderCells() && work.usesAllNodes) {
    own.field = FindField(own.blocks, array.name, Location::Cells, "CellData", FieldKind::Any);
  } else {
    own = PrepareMesh(pipeline, {"CellData", FieldKind::Any, "CELLS", array.name}, false);
  }
  properties_.lastMeshReused = properties_.lastMeshReused && wasReused;
  const HostArray values = InterpolateToPoints(*own.mesh, MarshalField(own.field, own.blocks));
  std::map<int, Index> firstPointOfNode;
  for (const Block& block : own.blocks) {
    firstPointOfNode[block.node] = block.firstPoint;
  }
  FieldInput input{Location::Points,
                   HostColumn<double>(array.components),
                   HostColumn<std::uint8_t>(),
                   {},
                   CountInputRows(work.blocks, Location::Points)};
  for (const Block& block : work.blocks) {
    const std::int64_t rows = block.Count(Location::Points);
    if (const auto first = firstPointOfNode.find(block.node);
        block.node != kNone && first != firstPointOfNode.end()) {
      AppendReals(input.values,
                  plan.smoothed.emplace_back(Array::Of(values, {}, GYRE_POINT_DATA, first->second, rows)),
                  rows);
    } else {
      input.values.AppendConstant(rows, std::numeric_limits<double>::quiet_NaN());
    }
  }
  return input;
}

std::vector<Array> CarryingFilter::CollectArrays(const MeshWork& work, const CarryPlan& plan,
                                                 const CarriedValues& values) {
  std::vector<Array> arrays;
  for (std::size_t i = 0; i < plan.blended.size(); ++i) {
    arrays.push_back(Array::Of(values.fields[i], plan.blended[i].name, GYRE_POINT_DATA));
    arrays.back().roles = plan.blended[i].roles;
  }
  const CopiedRows ofPoints(work.blocks, values.nearestPoints);
  const CopiedRows ofCells(work.blocks, values.cells);
  for (const CarriedArray& array : plan.copied) {
    arrays.push_back(array.location == Location::Points ? ofPoints.Copy(array, GYRE_POINT_DATA)
                                                        : ofCells.Copy(array, plan.rules.placeOfCells));
    arrays.back().roles = array.roles;
  }
  return arrays;
}

Dataset& CarryingFilter::MakeSurface(Pipeline& pipeline, const MeshWork& work, const CarryPlan& plan,
                                     const CutSurface& surface) {
  pipeline.Out().keeps = GYRE_KEEPS_FIELD_DATA;
  Dataset& output = pipeline.Out().Make(GYRE_POLY_DATA);
  SetGeometry(surface.points, surface.offsets, surface.connectivity, surface.dimension, output);
  for (Array& array : CollectArrays(work, plan, surface.carried)) {
    output.Put(std::move(array));
  }
  if (surface.normals) {
    output.Put(Array::Of(surface.normals, "Normals", GYRE_POINT_DATA), GYRE_NORMALS);
  }
  return output;
}

ScalarType CarryingFilter::PointType(const MeshWork& work) const {
  const auto isDouble = [](const Block& block) {
    return block.node != kNone &&
           (!block.data->HasPoints() || block.data->Find(GYRE_POINTS)->type != GYRE_FLOAT32);
  };
  return ResultType(!Ranks().Any(std::any_of(work.blocks.begin(), work.blocks.end(), isDouble)));
}

} // namespace gyre
