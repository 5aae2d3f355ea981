#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gyre::foam {

/// An entry of an OpenFOAM dictionary: a value, or a dictionary in turn. Macros and #include are expanded.
struct Entry {
  std::string key;
  /// A quoted key is a regular expression.
  bool isPattern = false;
  /// A value, without brackets and list counts. Numbers are in both, except those of a field's lists.
  std::vector<std::string> words;
  std::vector<double> numbers;
  std::vector<Entry> entries;

  /// Null where there is none.
  const Entry* Find(const std::string& name) const;
  /// As OpenFOAM finds a patch's entry: by its name, then by its groups, then by the last pattern that fits.
  const Entry* FindForPatch(const std::string& name, const std::vector<std::string>& groups) const;
  /// Whether it has numbers, and no code or macro that was left as it is.
  bool HasPlainNumbers() const;
  /// The words of the entry with this key; empty if there is none.
  std::vector<std::string> WordsOf(const std::string& name) const;
  std::string WordOf(const std::string& name) const;
};

struct Dictionary : Entry {
  /// The files that it includes, also those that were not present.
  std::vector<std::filesystem::path> includedFiles;
};

/// How many items are kept of the lists that are as long as the mesh.
constexpr std::size_t kHeadItems = 64;

/// A field's internalField is cut to its head. A list of dictionaries, as in polyMesh/boundary, gives its
/// entries. Throws Error for a damaged file.
Dictionary ReadDictionary(const std::filesystem::path& path);

struct PointsHead {
  double count = 0;
  std::vector<double> coordinates;
};

PointsHead ReadPointsHead(const std::filesystem::path& path);

} // namespace gyre::foam
