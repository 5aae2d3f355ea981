#include "Runtime/Input/Boundary/Zones.h"

#include "Mesh/MeshInput.h"
#include "Runtime/Data/Geometry.h"
#include "Runtime/Input/OpenFoam/ReaderTree.h"

#include <set>

namespace gyre {
namespace {

struct Extent {
  Block* block;
  int dimension;
};

void MarkAsZone(Block& block) {
  block.cellFlags |= flag::kZone;
  block.label.kind = BoundaryKind::Interior;
  block.label.condition = BoundaryCondition::None;
  block.label.isSecondary = true;
}

/// Fluent's reader calls a block "name:type".
std::string FluentTypeOf(const Block& block) {
  const std::size_t colon = block.names.empty() ? std::string::npos : block.names.back().rfind(':');
  return colon == std::string::npos ? "" : block.names.back().substr(colon + 1);
}

bool IsFluentFaceType(const std::string& type) {
  static const std::set<std::string> types{"axis",
                                           "degassing",
                                           "exhaust-fan",
                                           "fan",
                                           "inlet-vent",
                                           "intake-fan",
                                           "interface",
                                           "interior",
                                           "mass-flow-inlet",
                                           "mass-flow-outlet",
                                           "outflow",
                                           "outlet-vent",
                                           "overset",
                                           "periodic",
                                           "porous-jump",
                                           "pressure-far-field",
                                           "pressure-inlet",
                                           "pressure-outlet",
                                           "radiator",
                                           "rans-les-interface",
                                           "recirculation-inlet",
                                           "recirculation-outlet",
                                           "shadow",
                                           "symmetry",
                                           "velocity-inlet",
                                           "wall"};
  return types.count(type) > 0;
}

/// Fluent's reader fills a face zone with a copy of the cell on each side of each face. The zone's arrays
/// belong to the faces, in another order.
void MarkFluentFaceZones(std::vector<Block>& blocks) {
  int dimension = kNone;
  for (const Block& block : blocks) {
    if (const std::string type = FluentTypeOf(block); type == "fluid" || type == "solid") {
      dimension = std::max(dimension, block.Dimension());
    }
  }
  for (Block& block : blocks) {
    if (dimension != kNone && IsFluentFaceType(FluentTypeOf(block)) && block.Dimension() == dimension) {
      MarkAsZone(block);
    }
  }
}

/// Flags the cells of a block within the bounds of a larger one as ghosts. Those that coincide with another
/// block's cells then become copies, and the rest stay in the mesh.
void MarkEnclosed(std::vector<Block>& blocks) {
  std::vector<Extent> extents;
  for (Block& block : blocks) {
    if (block.data->kind == GYRE_UNSTRUCTURED && !block.IsZone()) {
      extents.push_back({&block, 0});
    }
  }
  // Nothing is flagged where the input has ghosts, since those need owners that are not ghosts themselves.
  const auto hasGhosts = [](const Block& block) {
    return block.Find(Location::Cells, kGhostArray) != nullptr;
  };
  if (extents.size() < 2 || std::any_of(blocks.begin(), blocks.end(), hasGhosts)) {
    return;
  }
  int highest = 0;
  for (Extent& extent : extents) {
    extent.dimension = extent.block->Dimension();
    highest = std::max(highest, extent.dimension);
  }
  extents.erase(std::remove_if(extents.begin(), extents.end(),
                               [&](const Extent& extent) { return extent.dimension < highest; }),
                extents.end());
  std::stable_sort(extents.begin(), extents.end(), [](const Extent& a, const Extent& b) {
    return a.block->Count(Location::Cells) > b.block->Count(Location::Cells);
  });
  // A zone may span several blocks, so it is compared with the bounds of all larger ones together.
  on_cpu::Box larger;
  for (const Extent& extent : extents) {
    const on_cpu::Box box = extents.size() > 1 ? BoundsOf(*extent.block->data) : on_cpu::Box();
    if (larger.Overlaps({box.low, box.low}) && larger.Overlaps({box.high, box.high}) &&
        &extent != &extents[0]) {
      extent.block->cellFlags |= flag::kGhost;
    }
    larger += box;
  }
}

} // namespace

void MarkZones(std::vector<Block>& blocks) {
  for (const Block& mesh : blocks) {
    for (auto block = blocks.begin(); block != blocks.end() && foam::IsInternalMesh(mesh); ++block) {
      if (foam::IsZoneOfRegion(*block, mesh)) {
        MarkAsZone(*block);
      }
    }
  }
  MarkFluentFaceZones(blocks);
  MarkEnclosed(blocks);
}

} // namespace gyre
