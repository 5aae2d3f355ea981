#pragma once

#include "Core/Exec/Run.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace gyre {

inline std::string LowerCase(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return text;
}

/// Blanks around a name come from typing it.
inline std::vector<std::string> Trimmed(const std::vector<std::string>& names) {
  std::vector<std::string> trimmed;
  for (std::string name : names) {
    name.erase(name.find_last_not_of(" \t\r\n") + 1);
    name.erase(0, name.find_first_not_of(" \t\r\n"));
    if (!name.empty()) {
      trimmed.push_back(name);
    }
  }
  return trimmed;
}

/// The ranks' lists of strings, in rank order and without repeats. Collective.
inline std::vector<std::vector<std::string>> GatherWords(const std::vector<std::string>& mine) {
  Bytes joined;
  for (const std::string& word : mine) {
    joined.insert(joined.end(), word.c_str(), word.c_str() + std::strlen(word.c_str()) + 1);
  }
  std::vector<std::vector<std::string>> all;
  for (const Bytes& bytes : Ranks().AllDistinctLists(joined)) {
    std::vector<std::string>& words = all.emplace_back();
    for (std::size_t at = 0; at < bytes.size(); at += words.back().size() + 1) {
      words.emplace_back(&bytes[at]);
    }
  }
  return all;
}

} // namespace gyre
