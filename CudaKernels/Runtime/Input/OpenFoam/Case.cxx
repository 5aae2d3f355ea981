#include "Runtime/Input/OpenFoam/Case.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/OpenFoam/ReaderTree.h"
#include "Runtime/Input/OpenFoam/RegionBoundary.h"
#include "Runtime/Input/Words.h"

#include <map>

namespace gyre::foam {
namespace {

/// The folder of the block's OpenFOAM case, or an empty path where it has none.
fs::path CasePathOf(const Block& block) {
  const Array* array = block.FindFieldArray(kCasePathArray);
  if (array == nullptr) {
    return {};
  }
  std::string path = array->texts.empty() ? "" : array->texts[0];
  for (std::int64_t i = 0; array->type != GYRE_TEXT && i < array->rows; ++i) {
    path += static_cast<char>(static_cast<int>(array->At(i)));
  }
  return fs::u8path(path.c_str());
}

/// Whether a block is a region's mesh, or may be one after the blocks were merged.
bool MayBeMesh(const Block& block) {
  return IsInternalMesh(block)
             ? block.Dimension() >= 2
             : block.names.empty() && block.data->kind == GYRE_UNSTRUCTURED && block.Dimension() == 3;
}

/// One mesh of the input, and what this rank has read for it.
struct MeshOfCase {
  const Block* mesh;
  fs::path root;
  std::optional<RegionBoundary> boundary;
  std::vector<MrfZone> zones;
};

/// Runs a step for each mesh that has come this far, and returns those for which it failed on any rank, with
/// the reason. Collective.
template <class Step>
std::map<std::string, std::string> TryOnAllRanks(std::vector<MeshOfCase>& meshes, const Step& step) {
  std::vector<std::string> own;
  for (MeshOfCase& entry : meshes) {
    try {
      step(entry);
    } catch (const std::runtime_error& error) {
      own.insert(own.end(), {entry.mesh->label.key, Text(entry.root.u8string(), " (", error.what(), ")")});
    }
  }
  std::map<std::string, std::string> failures;
  for (const std::vector<std::string>& ofRank : GatherWords(own)) {
    for (std::size_t i = 0; i < ofRank.size(); i += 2) {
      failures.insert({ofRank[i], ofRank[i + 1]});
    }
  }
  return failures;
}

/// Numbers the zones' frames alike on all ranks, and gives them to the blocks. Collective.
std::vector<RotatingFrame> AssignFrames(const std::vector<MeshOfCase>& meshes, std::vector<Block>& blocks) {
  std::vector<RotatingFrame> own;
  for (const MeshOfCase& entry : meshes) {
    for (const MrfZone& zone : entry.zones) {
      own.push_back(zone.frame);
    }
  }
  std::vector<RotatingFrame> frames;
  const auto numberOf = [&](const RotatingFrame& frame) {
    const auto isSame = [&](const RotatingFrame& other) {
      return other.origin == frame.origin && other.rate == frame.rate;
    };
    return static_cast<Index>(std::find_if(frames.begin(), frames.end(), isSame) - frames.begin());
  };
  for (const std::vector<RotatingFrame>& ofRank : Ranks().AllDistinctLists(own)) {
    std::copy_if(ofRank.begin(), ofRank.end(), std::back_inserter(frames), [&](const RotatingFrame& frame) {
      return numberOf(frame) == static_cast<Index>(frames.size());
    });
  }
  for (const MeshOfCase& entry : meshes) {
    for (const MrfZone& zone : entry.zones) {
      Names path = RegionPathOf(*entry.mesh);
      path.insert(path.end(), {"zones", "cellZones", zone.cellZone});
      for (Block& block : blocks) {
        if (zone.cellZone.empty() ? block.flatIndex == entry.mesh->flatIndex : block.names == path) {
          block.frame = numberOf(zone.frame);
        }
      }
    }
  }
  return frames;
}

void TakeBlocks(const RegionBoundary& boundary, std::vector<Block>& blocks) {
  const auto region = std::make_shared<Region>(boundary.region);
  region->times.resize(1);
  std::vector<Block> taken = boundary.blocks;
  taken.push_back(*boundary.mesh);
  for (Block& block : taken) {
    block.region = region;
    if (block.flatIndex == Block::kAdded) {
      blocks.push_back(block);
    } else {
      *std::find_if(blocks.begin(), blocks.end(),
                    [&](const Block& own) { return own.flatIndex == block.flatIndex; }) = block;
    }
  }
}

} // namespace

void ReadCases(std::vector<Block>& blocks, const FieldSelection& field, const BoundarySettings& settings,
               const BoundaryRequest& request, BoundaryInput& input, BoundaryFindings& findings) {
  std::vector<MeshOfCase> meshes;
  for (const Block& block : blocks) {
    if (const fs::path root = CasePathOf(block); !root.empty() && MayBeMesh(block)) {
      meshes.push_back({&block, root, {}, {}});
    }
  }
  if (!Ranks().Any(!meshes.empty())) {
    return;
  }
  const auto warn = [&](const std::map<std::string, std::string>& failures, const auto&... words) {
    if (!failures.empty()) {
      findings.warnings.push_back(Text("The OpenFOAM case ", failures.begin()->second, words...));
    }
  };

  const auto unread = TryOnAllRanks(meshes, [&](MeshOfCase& entry) {
    Region region = FindRegion(entry.root, *entry.mesh, request.time, findings);
    const bool hasFrames =
        !FindFile(entry.root / "constant" / fs::u8path(region.name) / "MRFProperties").empty();
    entry.boundary = ReadRegionBoundary(
        std::move(region), *entry.mesh, blocks, request.wantsAllPatches || !settings.isEmpty,
        (hasFrames && !field.name.empty()) || !settings.rotations.empty(), request.readCase, findings);
  });
  if (settings.rules.empty() && settings.periodicAxes == std::array<bool, 3>{}) {
    warn(unread,
         " cannot be used, so the types of its patches, their conditions, the patches that are not loaded "
         "and any MRF zones are "
         "unknown. Apply this filter before those that cut or move the mesh, or name the boundaries in Gyre "
         "Boundaries.");
  }
  const auto isUnread = [&](const MeshOfCase& entry) { return unread.count(entry.mesh->label.key) > 0; };
  meshes.erase(std::remove_if(meshes.begin(), meshes.end(), isUnread), meshes.end());

  if (!field.name.empty() && settings.rotations.empty()) {
    warn(
        TryOnAllRanks(
            meshes, [&](MeshOfCase& entry) { entry.zones = ReadMrfZones(entry.boundary->region, findings); }),
        " has an MRF zone that cannot be used. Set RotatingBlocks and RotationRate in Gyre Boundaries.");
  }
  std::map<const Block*, RegionBoundary> withConditions;
  const auto withoutConditions = TryOnAllRanks(meshes, [&](MeshOfCase& entry) {
    RegionBoundary boundary = *entry.boundary;
    if (!field.name.empty()) {
      AddConditions(boundary, field, entry.zones, findings);
    }
    withConditions.emplace(entry.mesh, std::move(boundary));
  });
  warn(withoutConditions, " gives no boundary conditions for '", field.name,
       "'. Only the patches that are loaded have values.");

  std::vector<Block> all = blocks;
  bool hasWedges = false;
  for (const MeshOfCase& entry : meshes) {
    const bool hasFailed = withoutConditions.count(entry.mesh->label.key) > 0;
    const RegionBoundary& boundary = hasFailed ? *entry.boundary : withConditions.at(entry.mesh);
    TakeBlocks(boundary, all);
    hasWedges = hasWedges || boundary.hasWedges;
    findings.isFieldFromCase = findings.isFieldFromCase || boundary.hasConditions;
  }
  findings.isFieldFromCase = Ranks().Any(findings.isFieldFromCase);
  input.frames = AssignFrames(meshes, all);
  if (unread.empty() && !Ranks().Any(hasWedges)) {
    input.axisymmetry = Axisymmetry::Off;
  }
  blocks = std::move(all);
}

std::vector<Block> WithConditionsOf(const FieldSelection& field, std::vector<Block> blocks,
                                    BoundaryFindings& findings) {
  for (Block& block : blocks) {
    block.boundaryRows = nullptr;
    block.label.condition = BoundaryCondition::Unknown;
  }
  std::vector<Block> result = blocks;
  bool hasFailed = false;
  for (const Block& mesh : blocks) {
    if (mesh.region == nullptr || !MayBeMesh(mesh)) {
      continue;
    }
    const auto isPatch = [&](const Block& block) {
      return block.region == mesh.region && block.flatIndex != mesh.flatIndex;
    };
    RegionBoundary boundary{*mesh.region, &mesh, {}};
    std::copy_if(blocks.begin(), blocks.end(), std::back_inserter(boundary.blocks), isPatch);
    try {
      AddConditions(boundary, field, {}, findings);
    } catch (const std::runtime_error&) {
      hasFailed = true;
    }
    auto next = boundary.blocks.begin();
    for (Block& block : result) {
      if (isPatch(block)) {
        block = *next++;
      }
    }
  }
  if (!Ranks().Any(hasFailed)) {
    return result;
  }
  findings.warnings.push_back(
      Text("The OpenFOAM case has another or a damaged field '", field.name,
           "', and gives it no boundary conditions. Only the patches that are loaded have values."));
  return blocks;
}

bool IsOfCase(const Block& block) {
  return !CasePathOf(block).empty();
}

} // namespace gyre::foam
