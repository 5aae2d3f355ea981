#include "Runtime/Input/OpenFoam/RegionBoundary.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/OpenFoam/MissingBlocks.h"
#include "Runtime/Input/OpenFoam/ReaderTree.h"

#include <map>

namespace gyre::foam {
namespace {

const Entry& PatchesOf(const Region& region, const fs::path& part, BoundaryFindings& findings) {
  const fs::path file = region.MeshFile(part, "boundary");
  if (file.empty()) {
    throw Error("its polyMesh has no boundary file");
  }
  return ReadDictionaryOnce(file, findings);
}

std::int64_t FaceCountOf(const Entry* patch) {
  const Entry* count = patch != nullptr ? patch->Find("nFaces") : nullptr;
  return count != nullptr && !count->numbers.empty()
             ? static_cast<std::int64_t>(std::clamp<double>(count->numbers[0], 0, kMaxIndex))
             : 0;
}

BoundaryKind KindOfType(const Entry& patch) {
  const std::string type = patch.WordOf("type");
  const auto has = [&](const char* word) { return type.find(word) != std::string::npos; };
  if (type == "cyclic" || type == "cyclicSlip") {
    return BoundaryKind::Periodic;
  }
  if (has("yclic")) {
    const std::string transform = patch.WordOf("transform") + patch.WordOf("transformType");
    const bool isPeriodic =
        type == "cyclicAMI" && (transform == "rotational" || transform == "translational");
    return isPeriodic ? BoundaryKind::Periodic : BoundaryKind::Interior;
  }
  if (type == "processor" || type == "overset") {
    return BoundaryKind::Interior;
  }
  if (type == "empty" || type == "wedge") {
    return type == "empty" ? BoundaryKind::Empty : BoundaryKind::Wedge;
  }
  if (has("symmetry")) {
    return BoundaryKind::Symmetry;
  }
  return has("wall") || has("Wall") ? BoundaryKind::Wall : BoundaryKind::Opening;
}

std::string PartnerOf(const Entry& patch, const Entry& patches) {
  const std::string group = patch.WordOf("coupleGroup");
  if (group.empty()) {
    return patch.WordOf("neighbourPatch");
  }
  const auto partner = std::find_if(patches.entries.begin(), patches.entries.end(), [&](const Entry& other) {
    return &other != &patch && other.WordOf("coupleGroup") == group;
  });
  return partner != patches.entries.end() ? partner->key : std::string();
}

/// A processorCyclic patch is the part of a cyclic one whose other side another processor has.
const Entry& PhysicalPatchOf(const Block& block, const Entry& patches) {
  const Entry* patch = patches.Find(block.names.back());
  const Entry* referred = patches.Find(patch->WordOf("referPatch"));
  return referred != nullptr ? *referred : *patch;
}

bool JumpsAcross(const Block& block, const Entry& patches, const Entry& file) {
  const Entry& patch = PhysicalPatchOf(block, patches);
  const Entry* partner = patches.Find(PartnerOf(patch, patches));
  return partner != nullptr && (HasJump(file, patch) || HasJump(file, *partner));
}

/// Gives a block its patch's kind and aliases. A patch of no special type is a wall where the velocity, whose
/// file may be null, has a slip or no-slip condition.
void Label(Block& block, const Names& regionPath, const Entry& patches, const Entry* velocity) {
  const auto pathTo = [&](const Names& tail) {
    Names path = regionPath;
    path.insert(path.end(), tail.begin(), tail.end());
    return path;
  };
  const Entry* patch = &PhysicalPatchOf(block, patches);
  block.aliases.push_back(pathTo({"patch", patch->key}));
  for (const std::string& group : patch->WordsOf("inGroups")) {
    block.aliases.push_back(pathTo({"group", group, patch->key}));
  }
  PatchLabel& label = block.label;
  label = {PathOf(pathTo({"boundary", patch->key})), {}, KindOfType(*patch)};
  label.isSecondary = patch->WordOf("type") == "processor";
  if (label.kind == BoundaryKind::Periodic) {
    label.partnerKey = PathOf(pathTo({"boundary", PartnerOf(*patch, patches)}));
  } else if (label.kind == BoundaryKind::Opening && velocity != nullptr) {
    const BoundaryCondition condition = ReadPatchField(*velocity, *patch, 3).condition;
    const bool isClosed = condition == BoundaryCondition::Slip || condition == BoundaryCondition::NoSlip;
    label.kind = isClosed ? BoundaryKind::Wall : BoundaryKind::Opening;
    label.isSlipSide = condition == BoundaryCondition::Slip;
  }
}

const Entry* FindVelocityFile(const Region& region, const fs::path& part, BoundaryFindings& findings) {
  for (const TimeFolder& time : region.times) {
    if (const fs::path file = FindFile(part / time.name / fs::u8path(region.name) / "U"); !file.empty()) {
      return &ReadDictionaryOnce(file, findings);
    }
  }
  return nullptr;
}

/// Whether no result depends on a patch. Even those are needed to regroup split polyhedra, which takes all
/// the patches around them.
bool MayBeLeftOut(const Entry& patch) {
  const std::string type = patch.WordOf("type");
  return type == "empty" || type == "processor";
}

/// Appends the rows of one part's faces.
void AppendRows(const PatchField& field, std::int64_t count, int components, std::vector<double>& rows) {
  for (std::size_t i = 0; i < static_cast<std::size_t>(count) * components; ++i) {
    rows.push_back(field.numbers.empty() ? 0 : field.numbers[i % field.numbers.size()]);
  }
}

/// Gives a block the field's condition and rows. An added block covers one part of a decomposed case, and a
/// block of the input covers all.
void AddCondition(Block& block, const FieldSelection& field, const std::vector<const Entry*>& patchesOfParts,
                  const std::vector<const Entry*>& files, const std::vector<MrfZone>& zones) {
  std::vector<double> rows;
  PatchField found;
  const bool isAdded = block.flatIndex == Block::kAdded;
  for (std::size_t i = block.part; i < (isAdded ? block.part + 1 : files.size()); ++i) {
    const Entry* patch = patchesOfParts[i]->Find(block.names.back());
    if (FaceCountOf(patch) == 0) {
      continue;
    }
    found = ReadPatchField(*files[i], *patch, field.components);
    const auto isLeftAtRest = [&](const MrfZone& zone) {
      return zone.nonRotatingPatches.FindForPatch(patch->key, patch->WordsOf("inGroups")) != nullptr;
    };
    if (found.condition == BoundaryCondition::NoSlip &&
        std::any_of(zones.begin(), zones.end(), isLeftAtRest)) {
      found.condition = BoundaryCondition::Dirichlet;
    }
    AppendRows(found, field.location == Location::Cells ? FaceCountOf(patch) : 0, field.components, rows);
  }
  PatchLabel& label = block.label;
  if (JumpsAcross(block, *patchesOfParts[block.part], *files[block.part])) {
    label.kind = BoundaryKind::Opening;
    label.partnerKey.clear();
  }
  const bool isCoupled = label.kind == BoundaryKind::Periodic || label.isSecondary;
  label.condition = isCoupled ? BoundaryCondition::None : found.condition;
  if (field.location == Location::Points && field.In(block) == nullptr &&
      found.numbers.size() <= static_cast<std::size_t>(field.components) &&
      found.condition == BoundaryCondition::Dirichlet) {
    AppendRows(found, block.Count(Location::Points), field.components, rows);
  }
  if (rows.size() == static_cast<std::size_t>(block.Count(field.location)) * field.components &&
      label.condition != BoundaryCondition::Unknown) {
    block.boundaryRows =
        std::make_shared<const Array>(Array::Of(rows, field.name, PlaceOf(field.location), field.components));
  }
}

} // namespace

RegionBoundary ReadRegionBoundary(Region region, const Block& mesh, const std::vector<Block>& inputBlocks,
                                  bool wantsAllPatches, bool wantsZones, const CaseReader& read,
                                  BoundaryFindings& findings) {
  RegionBoundary boundary{std::move(region), &mesh, {}};
  const Region& files = boundary.region;
  const Names regionPath = RegionPathOf(mesh);
  const Entry& firstPatches = PatchesOf(files, files.parts[0], findings);
  const Entry* velocity = FindVelocityFile(files, files.parts[0], findings);
  std::map<std::string, std::int64_t> missingFaces;
  for (const fs::path& part : files.parts) {
    for (const Entry& patch : PatchesOf(files, part, findings).entries) {
      missingFaces[patch.key] += FaceCountOf(&patch);
      boundary.hasWedges = boundary.hasWedges || patch.WordOf("type") == "wedge";
    }
  }
  for (const Block& block : inputBlocks) {
    if (IsPatchOfRegion(block, mesh) && firstPatches.Find(block.names.back()) != nullptr) {
      Block& patch = boundary.blocks.emplace_back(block);
      if (missingFaces[block.names.back()] == block.Count(Location::Cells)) {
        missingFaces[block.names.back()] = 0;
        Label(patch, regionPath, firstPatches, velocity);
      } else {
        // A filter has changed the patch, so the case's own is added in its place.
        patch.label.key += " as changed";
        patch.label.isSecondary = true;
      }
    }
  }
  for (std::size_t i = 0; i < files.parts.size(); ++i) {
    const Entry& patches = PatchesOf(files, files.parts[i], findings);
    Names wanted;
    for (const Entry& patch : patches.entries) {
      if (FaceCountOf(&patch) > 0 && missingFaces[patch.key] > 0 &&
          (wantsAllPatches || files.hasSplitCells || !MayBeLeftOut(patch))) {
        wanted.push_back(patch.key);
      }
    }
    const bool withZones = wantsZones && !files.MeshFile(files.parts[i], "cellZones").empty();
    std::vector<Block> added = ReadMissingBlocks(files, files.parts[i], wanted, withZones, read, findings);
    const Entry* velocityOfPart =
        wanted.empty() ? nullptr : FindVelocityFile(files, files.parts[i], findings);
    for (Block& block : added) {
      block.part = i;
      block.names.insert(block.names.begin(), regionPath.begin(), regionPath.end());
      block.label.key = PathOf(block.names) + " as added";
      block.label.isSecondary = true;
      if (!block.IsZone()) {
        Label(block, regionPath, patches, velocityOfPart);
      }
      boundary.blocks.push_back(std::move(block));
    }
  }
  return boundary;
}

void AddConditions(RegionBoundary& boundary, const FieldSelection& field, const std::vector<MrfZone>& zones,
                   BoundaryFindings& findings) {
  Region& region = boundary.region;
  const std::vector<const Entry*> files = ReadFieldFiles(region, *boundary.mesh, field, findings);
  boundary.hasConditions = !files.empty();
  std::vector<const Entry*> patchesOfParts;
  for (const fs::path& part : region.parts) {
    patchesOfParts.push_back(&PatchesOf(region, part, findings));
  }
  for (Block& block : boundary.blocks) {
    if (!files.empty() && !block.IsZone() && block.label.kind != BoundaryKind::Unknown) {
      AddCondition(block, field, patchesOfParts, files, zones);
    }
  }
}

} // namespace gyre::foam
