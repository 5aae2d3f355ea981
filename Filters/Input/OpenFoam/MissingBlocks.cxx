#include "Input/OpenFoam/MissingBlocks.h"

#include "Core/Exec/Error.h"
#include "Mesh/MeshInput.h"

#include <vtkMultiBlockDataSet.h>
#include <vtkOpenFOAMReader.h>

#include <algorithm>

namespace gyre::foam {
namespace {

std::vector<Block> RunReader(const Region& region, const fs::path& part, const Names& patches,
                             bool withZones) {
  vtkNew<vtkOpenFOAMReader> reader;
  // The reader uses only the file's folder, so the file need not exist.
  reader->SetFileName((part / "case.foam").c_str());
  reader->SetCreateCellToPoint(0);
  reader->SetCacheMesh(0);
  reader->SetReadZones(withZones ? 1 : 0);
  reader->UpdateInformation();
  reader->SetTimeValue(region.times[0].time);
  reader->DisableAllCellArrays();
  reader->DisableAllPointArrays();
  reader->DisableAllLagrangianArrays();
  reader->DisableAllPatchArrays();
  const std::string prefix = region.name.empty() ? "" : "/" + region.name + "/";
  for (const std::string& patch : patches) {
    reader->SetPatchArrayStatus(Text(prefix, "patch/", patch).c_str(), 1);
  }
  reader->UpdateTimeStep(region.times[0].time);

  std::vector<Block> blocks;
  for (Block& block : ListBlocks(reader->GetOutput())) {
    const bool isZone = block.names.size() > 2 && block.names.end()[-2] == "cellZones";
    const bool isPatch = block.names.size() > 1 && block.names.end()[-2] == "boundary";
    const std::size_t depth = isZone ? 3 : 2;
    if ((isPatch || isZone) && (region.name.empty() || block.names[0] == region.name)) {
      block.names.erase(block.names.begin(), block.names.end() - static_cast<std::ptrdiff_t>(depth));
      block.flatIndex = Block::kAdded;
      block.cellFlags = isZone ? flag::kZone : 0;
      block.fieldData.clear();
      blocks.push_back(std::move(block));
    }
  }
  for (const std::string& patch : patches) {
    if (std::none_of(blocks.begin(), blocks.end(),
                     [&](const Block& block) { return block.names[1] == patch; })) {
      throw Error(Text("its patch '", patch, "' cannot be read"));
    }
  }
  return blocks;
}

} // namespace

std::vector<Block> ReadMissingBlocks(const Region& region, const fs::path& part, const Names& patches,
                                     bool withZones, BoundaryFindings& findings) {
  if (patches.empty() && !withZones) {
    return {};
  }
  std::string key = Text("blocks ", withZones, PathOf(patches));
  for (const char* file : {"points", "faces", "boundary", "cellZones"}) {
    key += StampOf(region.MeshFile(part, file));
  }
  std::vector<Block> blocks =
      ReadOnce(key, findings, [&] { return RunReader(region, part, patches, withZones); });
  // Filters add their results to these, and the cached ones must stay bare.
  for (Block& block : blocks) {
    const auto copy = vtk::TakeSmartPointer(block.geometry->NewInstance());
    copy->CopyStructure(block.geometry);
    block.data = block.geometry = copy;
  }
  return blocks;
}

} // namespace gyre::foam
