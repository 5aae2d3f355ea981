#include "Runtime/Input/OpenFoam/MissingBlocks.h"

#include "Core/Exec/Error.h"
#include "Mesh/MeshInput.h"

#include <algorithm>

namespace gyre::foam {
namespace {

std::vector<Block> RunReader(const Region& region, const fs::path& part, const Names& patches, bool withZones,
                             const CaseReader& read) {
  Names selections;
  for (const std::string& patch : patches) {
    selections.push_back(Text(region.name.empty() ? "" : "/" + region.name + "/", "patch/", patch));
  }
  std::vector<const char*> texts(selections.size());
  std::transform(selections.begin(), selections.end(), texts.begin(),
                 [](const std::string& text) { return text.c_str(); });
  const std::string folder = part.u8string();

  std::vector<Block> blocks;
  for (Block& block : ListBlocks(read({folder.c_str(), texts.data(), static_cast<std::int32_t>(texts.size()),
                                       withZones ? 1 : 0, region.times[0].time}))) {
    const bool isZone = block.names.size() > 2 && block.names.end()[-2] == "cellZones";
    const bool isPatch = block.names.size() > 1 && block.names.end()[-2] == "boundary";
    const std::size_t depth = isZone ? 3 : 2;
    if ((isPatch || isZone) && (region.name.empty() || block.names[0] == region.name)) {
      block.names.erase(block.names.begin(), block.names.end() - static_cast<std::ptrdiff_t>(depth));
      block.flatIndex = Block::kAdded;
      block.cellFlags = isZone ? flag::kZone : 0;
      block.node = kNone;
      block.holders.clear();
      const auto copy = std::make_shared<Dataset>(*block.data);
      for (Array& array : copy->arrays) {
        array = array.Detached();
      }
      block.data = copy;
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
                                     bool withZones, const CaseReader& read, BoundaryFindings& findings) {
  if (patches.empty() && !withZones) {
    return {};
  }
  std::string key = Text("blocks ", withZones, PathOf(patches));
  for (const char* file : {"points", "faces", "boundary", "cellZones"}) {
    key += StampOf(region.MeshFile(part, file));
  }
  return ReadOnce(key, findings, [&] { return RunReader(region, part, patches, withZones, read); });
}

} // namespace gyre::foam
