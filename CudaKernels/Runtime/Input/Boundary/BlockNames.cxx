#include "Runtime/Input/Boundary/BlockNames.h"

#include <algorithm>
#include <sstream>

namespace gyre {
namespace {

bool FitsWildcards(const std::string& name, const std::string& pattern) {
  std::size_t star = pattern.find('*');
  if (star == std::string::npos || name.compare(0, star, pattern, 0, star) != 0) {
    return name == pattern;
  }
  std::size_t at = star;
  for (std::size_t next = 0; (next = pattern.find('*', star + 1)) != std::string::npos; star = next) {
    at = name.find(pattern.substr(star + 1, next - star - 1), at);
    if (at == std::string::npos) {
      return false;
    }
    at += next - star - 1;
  }
  const std::string tail = pattern.substr(star + 1);
  return name.size() >= at + tail.size() && name.compare(name.size() - tail.size(), tail.size(), tail) == 0;
}

/// A name as ParaView's selectors spell it: an XML name, without the characters that one cannot have.
/// ParaView 5.11 drops the marks "-" and "." too.
std::string SelectorOf(std::string name, const std::string& marks) {
  const auto isDropped = [&](unsigned char letter) {
    return (letter > 127 || std::isalnum(letter) == 0) &&
           marks.find(static_cast<char>(letter)) == std::string::npos;
  };
  name.erase(std::remove_if(name.begin(), name.end(), isDropped), name.end());
  return name[0] == '_' || std::isalpha(name[0]) != 0 ? name : "_" + name;
}

/// Whether a step of a pattern matches a name, either as it is or as ParaView's selectors spell it.
bool Fits(const std::string& name, const std::string& step) {
  return FitsWildcards(name, step) ||
         (!name.empty() && (SelectorOf(name, "_") == step || SelectorOf(name, "_-.") == step));
}

Names StepsOf(const std::string& pattern) {
  Names steps;
  std::istringstream text(pattern);
  for (std::string step; std::getline(text, step, '/');) {
    if (!step.empty()) {
      steps.push_back(step);
    }
  }
  return steps;
}

/// Whether the steps come in this order among the names.
NameMatch MatchSteps(const Names& names, Names::const_iterator first, Names::const_iterator last) {
  auto name = names.begin();
  for (auto step = first; step != last; ++step, ++name) {
    name = std::find_if(name, names.end(), [&](const std::string& own) { return Fits(own, *step); });
    if (name == names.end()) {
      return NameMatch::None;
    }
  }
  if (last[-1].find('*') != std::string::npos) {
    return NameMatch::Wildcard;
  }
  return Fits(names.back(), last[-1]) ? NameMatch::Own : NameMatch::Group;
}

} // namespace

NameMatch MatchName(const Block& block, const std::string& pattern) {
  const Names whole{pattern};
  const Names steps = StepsOf(pattern);
  // No block has the root's name. OpenFOAM's reader starts /region/patch/name with a region instead.
  const bool startsWithRegion = steps.size() > 2 && (steps[1] == "patch" || steps[1] == "group");
  const bool startsAtRoot = steps.size() > 1 && pattern[0] == '/' && pattern[1] != '/' && !startsWithRegion;
  std::vector<Names> paths = block.aliases;
  paths.push_back(block.names);
  NameMatch best = pattern == "*" ? NameMatch::Wildcard : NameMatch::None;
  for (const Names& names : paths) {
    best = std::max(best, MatchSteps(names, whole.begin(), whole.end()));
    if (!steps.empty()) {
      best = std::max(best, MatchSteps(names, steps.begin(), steps.end()));
    }
    if (startsAtRoot) {
      best = std::max(best, MatchSteps(names, steps.begin() + 1, steps.end()));
    }
  }
  return best;
}

} // namespace gyre
