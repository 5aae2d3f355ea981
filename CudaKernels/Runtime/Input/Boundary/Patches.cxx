#include "Runtime/Input/Boundary/Patches.h"

#include "Analysis/Boundaries/Boundaries.h"
#include "Core/Exec/Error.h"
#include "Runtime/Input/Boundary/BlockNames.h"
#include "Runtime/Input/Boundary/BoundarySettings.h"
#include "Runtime/Input/OpenFoam/Case.h"
#include "Runtime/Input/Words.h"

#include <cctype>
#include <map>

namespace gyre {
namespace {

void WarnIfUnused(const std::string& property, const std::string& pattern, const std::vector<Block>& blocks,
                  BoundaryFindings& findings) {
  const auto isNamed = [&](const Block& block) { return MatchName(block, pattern) != NameMatch::None; };
  if (!Ranks().Any(std::any_of(blocks.begin(), blocks.end(), isNamed))) {
    findings.warnings.push_back(Text(property, " names '", pattern, "', but the input has no such block."));
  }
}

/// Labels each block by the most specific rule that matches it, and among equals by the last.
void ApplyRules(const std::vector<BoundarySettings::Rule>& rules, std::vector<Block>& blocks) {
  for (Block& block : blocks) {
    const PatchLabel original = block.label;
    NameMatch best = NameMatch::Wildcard;
    int side = 0;
    for (const BoundarySettings::Rule& rule : rules) {
      const bool isPeriodic = rule.kind == BoundaryKind::Periodic;
      const NameMatch match = MatchName(block, rule.pattern);
      // A wildcard is not meant for the seams between processors, or for zones.
      if (match >= best && (match > NameMatch::Wildcard || !original.isSecondary)) {
        best = match;
        block.label = {isPeriodic ? Text("pair ", side) : original.key,
                       isPeriodic ? Text("pair ", side ^ 1) : "",
                       rule.kind,
                       rule.kind == BoundaryKind::Symmetry ? BoundaryCondition::Unknown : original.condition,
                       false,
                       true};
      }
      side += isPeriodic ? 1 : 0;
    }
  }
}

std::vector<RotatingFrame> ApplyRotations(const std::vector<BoundarySettings::Rotation>& rotations,
                                          std::vector<Block>& blocks, BoundaryFindings& findings) {
  std::vector<RotatingFrame> frames;
  for (const auto& [frame, patterns] : rotations) {
    for (const std::string& pattern : patterns) {
      WarnIfUnused("RotatingBlocks", pattern, blocks, findings);
    }
    for (Block& block : blocks) {
      const auto isNamed = [&](const std::string& pattern) {
        return MatchName(block, pattern) != NameMatch::None;
      };
      if (patterns.empty() ? !block.IsZone() : std::any_of(patterns.begin(), patterns.end(), isNamed)) {
        block.frame = static_cast<Index>(frames.size());
      }
    }
    frames.push_back(frame);
  }
  return frames;
}

/// Guesses a field's invariance. A reflection changes the sign of a pseudovector or pseudoscalar, and a
/// rotation mixes a tensor's components.
Invariance InvarianceOf(const FieldSelection& field) {
  const std::string name = LowerCase(field.name);
  if (field.Width() > 3) {
    return Invariance::OnlyShifts;
  }
  const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
  return has("vorticity") || has("curl") || has("helicity") || has("stream function")
             ? Invariance::NoReflections
             : Invariance::All;
}

BoundaryCondition ConditionOf(const PatchLabel& label, Invariance invariance) {
  if (label.condition != BoundaryCondition::Unknown) {
    return label.condition;
  }
  switch (label.kind) {
  case BoundaryKind::Symmetry:
    return invariance == Invariance::All ? BoundaryCondition::Slip : BoundaryCondition::None;
  case BoundaryKind::Wedge:
  case BoundaryKind::Empty: return BoundaryCondition::None;
  default: return BoundaryCondition::Unknown;
  }
}

struct NamedLabel {
  std::string name;
  PatchLabel label;
  Index number;
};

/// The labels of all ranks, by key. Collective.
std::map<std::string, NamedLabel> GatherLabels(const std::vector<Block>& blocks) {
  constexpr std::size_t kWordsPerLabel = 4;
  std::vector<std::string> words;
  for (const Block& block : blocks) {
    const PatchLabel& label = block.label;
    words.insert(words.end(),
                 {label.key, label.partnerKey, block.names.empty() ? label.key : block.names.back(),
                  Text(static_cast<int>(label.kind), ' ', static_cast<int>(label.condition), ' ',
                       label.isSecondary, ' ', label.isFromUser)});
  }
  std::map<std::string, NamedLabel> labels;
  for (const std::vector<std::string>& ofRank : GatherWords(words)) {
    for (std::size_t i = 0; i < ofRank.size(); i += kWordsPerLabel) {
      PatchLabel label{ofRank[i], ofRank[i + 1]};
      int kind = 0;
      int condition = 0;
      std::istringstream(ofRank[i + 3]) >> kind >> condition >> label.isSecondary >> label.isFromUser;
      label.kind = static_cast<BoundaryKind>(kind);
      label.condition = static_cast<BoundaryCondition>(condition);
      labels.insert({label.key, {ofRank[i + 2], label, 0}});
    }
  }
  return labels;
}

void NumberPatches(std::vector<Block>& blocks, FieldSelection& field, BoundaryInput& input) {
  std::map<std::string, NamedLabel> labels = GatherLabels(blocks);
  input.patches.clear();
  for (auto& [key, entry] : labels) {
    entry.number = static_cast<Index>(input.patches.size());
    input.patches.push_back(
        {entry.name, entry.label.kind, kNone, entry.label.isSecondary, entry.label.isFromUser});
    field.conditions.push_back(ConditionOf(entry.label, input.invariance));
  }
  for (const auto& [key, entry] : labels) {
    Patch& patch = input.patches[entry.number];
    const auto partner = labels.find(entry.label.partnerKey);
    if (partner != labels.end() && partner->second.label.partnerKey == key) {
      patch.partner = partner->second.number;
    } else if (patch.kind == BoundaryKind::Periodic) {
      patch.kind = BoundaryKind::Opening;
    }
  }
  for (Block& block : blocks) {
    block.patch = labels.at(block.label.key).number;
  }
}

} // namespace

BoundaryInput DescribeBoundaries(std::vector<Block>& blocks, FieldSelection& field,
                                 const BoundaryRequest& request, BoundaryFindings& findings) {
  const ProfiledStep step("describe boundaries");
  std::vector<std::string> lines = request.usesKinds ? FindSettingLines(blocks) : std::vector<std::string>();
  lines.insert(lines.end(), request.settingLines.begin(), request.settingLines.end());
  BoundarySettings settings(lines);
  for (const std::string& name : request.interfaceBlocks) {
    settings.rules.push_back({"InterfaceBlocks", name, BoundaryKind::Interior});
  }
  BoundaryInput input;
  input.invariance = InvarianceOf(field);
  if (request.usesKinds) {
    foam::ReadCases(blocks, field, settings, request, input, findings);
  }
  for (const BoundarySettings::Rule& rule : settings.rules) {
    WarnIfUnused(rule.property, rule.pattern, blocks, findings);
  }
  ApplyRules(settings.rules, blocks);
  if (!settings.rotations.empty()) {
    input.frames = ApplyRotations(settings.rotations, blocks, findings);
  }
  const auto isIdle = [](const Block& block) {
    return block.flatIndex == Block::kAdded && block.IsZone() && block.frame == kNone;
  };
  blocks.erase(std::remove_if(blocks.begin(), blocks.end(), isIdle), blocks.end());
  input.periodicAxes = settings.periodicAxes;
  input.axisymmetry = settings.axisymmetry.value_or(input.axisymmetry);
  NumberPatches(blocks, field, input);
  return input;
}

bool UncoupleWhereFieldDiffers(MeshWork& work) {
  std::vector<Patch>& patches = work.boundaries.patches;
  std::vector<Index> differing;
  std::vector<Index> doubtful;
  for (Index i = 0; i < static_cast<Index>(patches.size()); ++i) {
    const bool isMirror = patches[i].kind == BoundaryKind::Symmetry;
    if (!patches[i].isFromUser && (isMirror || patches[i].kind == BoundaryKind::Periodic)) {
      // A scalar never jumps at a symmetry plane, and a one-sided derivative is right whatever its parity.
      (isMirror && work.field.Width() == 1 && !work.isFieldFromCase ? differing : doubtful).push_back(i);
    }
  }
  if (!doubtful.empty()) {
    const std::vector<Index> jumping = FindJumps(*work.mesh, MarshalField(work.field, work.blocks), doubtful);
    differing.insert(differing.end(), jumping.begin(), jumping.end());
  }
  for (const Index patch : differing) {
    for (const Index side : {patch, patches[patch].partner}) {
      if (side != kNone) {
        patches[side].kind = BoundaryKind::Opening;
        work.field.conditions[side] = BoundaryCondition::None;
      }
    }
  }
  return !differing.empty();
}

FieldOnBlocks AddConditionsOf(FieldSelection field, const MeshWork& work, BoundaryFindings& findings) {
  std::vector<Block> blocks = foam::WithConditionsOf(field, work.blocks, findings);
  field.conditions.assign(work.boundaries.patches.size(), BoundaryCondition::Unknown);
  for (const Block& block : blocks) {
    field.conditions[block.patch] = ConditionOf(block.label, InvarianceOf(field));
  }
  field.conditions = MaxOfRanks(field.conditions);
  return {std::move(blocks), std::move(field)};
}

} // namespace gyre
