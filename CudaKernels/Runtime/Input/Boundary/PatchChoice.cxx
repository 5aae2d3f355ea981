#include "Runtime/Input/Boundary/PatchChoice.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/Boundary/BlockNames.h"
#include "Runtime/Input/Words.h"

#include <map>
#include <set>

namespace gyre {
namespace {

bool IsPatch(const Block& block, const MeshWork& work) {
  return !block.IsZone() && block.Dimension() == work.mesh->Dimension() - 1;
}

const Names kOpeningWords{"inlet", "outlet", "inflow", "outflow", "farfield"};

bool MentionsOpening(const std::string& name) {
  return std::any_of(kOpeningWords.begin(), kOpeningWords.end(), [&](const std::string& word) {
    return LowerCase(name).find(word) != std::string::npos;
  });
}

/// Unknown where the name does not tell.
BoundaryKind KindOfName(const std::string& name) {
  const std::string lower = LowerCase(name);
  const auto has = [&](const char* word) { return lower.find(word) != std::string::npos; };
  if (has("wall")) {
    return BoundaryKind::Wall;
  }
  if (has("symmetry") || lower == "sym") {
    return BoundaryKind::Symmetry;
  }
  // An inlet duct or an outlet vane is a wall.
  const std::string stem = lower.substr(0, lower.find_last_not_of("0123456789_-. ") + 1);
  for (const std::string& end : kOpeningWords) {
    if (stem.size() >= end.size() && stem.compare(stem.size() - end.size(), end.size(), end) == 0) {
      return BoundaryKind::Opening;
    }
  }
  return BoundaryKind::Unknown;
}

std::vector<PatchUse> ChooseByKind(const MeshWork& work, BoundaryKind wanted) {
  std::vector<PatchUse> uses(work.boundaries.patches.size(), PatchUse::Skip);
  const std::vector<Index>& crossed = work.mesh->Report().crossedPatches;
  for (const Block& block : work.blocks) {
    const Patch& patch = work.boundaries.patches[block.patch];
    if (patch.isSecondary || block.label.isSlipSide ||
        std::count(crossed.begin(), crossed.end(), block.patch) > 0) {
      continue;
    }
    const bool goesByName =
        patch.kind == BoundaryKind::Unknown && work.blocks.size() > 1 && IsPatch(block, work);
    const BoundaryKind kind = goesByName ? KindOfName(patch.name) : patch.kind;
    if (kind == wanted || (kind == BoundaryKind::Unknown && wanted != BoundaryKind::Periodic)) {
      uses[block.patch] = kind == wanted
                              ? PatchUse::Take
                              : (MentionsOpening(patch.name) ? PatchUse::ByRest : PatchUse::ByVelocity);
    }
  }
  return MaxOfRanks(uses);
}

std::string ListPatches(const MeshWork& work) {
  constexpr std::size_t kMaxListed = 12;
  Names own;
  for (const Block& block : work.blocks) {
    if (IsPatch(block, work) && !block.label.isSecondary && !block.names.empty()) {
      own.push_back(block.names.back());
    }
  }
  std::set<std::string> all;
  for (const Names& ofRank : GatherWords(own)) {
    all.insert(ofRank.begin(), ofRank.end());
  }
  std::string list;
  std::size_t count = 0;
  for (auto name = all.begin(); name != all.end() && count < kMaxListed; ++name, ++count) {
    list += Text(list.empty() ? "'" : ", '", *name, "'");
  }
  return all.empty() ? "It has no named boundary blocks, so leave Patches empty."
                     : Text("Its patches are ", list,
                            count < all.size() ? Text(" and ", all.size() - count, " more.") : ".");
}

} // namespace

PatchChoice ChoosePatches(const MeshWork& work, const Names& names, BoundaryKind kind) {
  const Names patterns = Trimmed(names);
  if (patterns.empty()) {
    // A case has a patch on every face.
    const auto isOfCase = [](const Block& block) { return block.region != nullptr; };
    PatchChoice choice{ChooseByKind(work, kind),
                       !Ranks().Any(std::any_of(work.blocks.begin(), work.blocks.end(), isOfCase))};
    if (kind == BoundaryKind::Opening &&
        std::count(choice.uses.begin(), choice.uses.end(), PatchUse::Take) == 0) {
      const std::vector<PatchUse> periodic = ChooseByKind(work, BoundaryKind::Periodic);
      std::transform(periodic.begin(), periodic.end(), choice.uses.begin(), choice.uses.begin(),
                     [](PatchUse a, PatchUse b) { return std::max(a, b); });
    }
    return choice;
  }
  std::vector<PatchUse> uses(work.boundaries.patches.size(), PatchUse::Skip);
  const BoundaryKind lastKind = kind == BoundaryKind::Wall ? BoundaryKind::Opening : BoundaryKind::Periodic;
  for (const std::string& pattern : patterns) {
    bool isFound = false;
    for (const Block& block : work.blocks) {
      const NameMatch match = IsPatch(block, work) || (block.IsZone() && kind != BoundaryKind::Wall &&
                                                       block.Dimension() < work.mesh->Dimension())
                                  ? MatchName(block, pattern)
                                  : NameMatch::None;
      const Patch& patch = work.boundaries.patches[block.patch];
      if (match == NameMatch::Own ||
          (match != NameMatch::None && !patch.isSecondary && patch.kind <= lastKind)) {
        uses[block.patch] = PatchUse::Take;
        isFound = true;
      }
    }
    if (!Ranks().Any(isFound)) {
      throw Error(
          Text("Patches names '", pattern, "', but the input has no such patch. ", ListPatches(work)));
    }
  }
  return {MaxOfRanks(uses), false};
}

Names NamePatches(const MeshWork& work) {
  Names names;
  std::map<std::string, int> counts;
  for (const Patch& patch : work.boundaries.patches) {
    names.push_back(patch.name);
    counts[patch.name] += patch.isSecondary ? 0 : 1;
  }
  Names own;
  for (const Block& block : work.blocks) {
    if (counts[names[block.patch]] > 1 && block.names.size() > 1) {
      own.insert(own.end(), {Text(block.patch), block.names.front() + "/" + names[block.patch]});
    }
  }
  for (const Names& ofRank : GatherWords(own)) {
    for (std::size_t i = 0; i < ofRank.size(); i += 2) {
      names[std::stoul(ofRank[i])] = ofRank[i + 1];
    }
  }
  return names;
}

} // namespace gyre
