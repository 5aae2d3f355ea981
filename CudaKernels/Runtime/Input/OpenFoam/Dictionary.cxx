#include "Runtime/Input/OpenFoam/Dictionary.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/OpenFoam/FoamStream.h"

#include <algorithm>
#include <limits>
#include <map>
#include <regex>

namespace gyre::foam {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxDepth = 64;
/// Macros and included files that use each other twice over would otherwise grow without end.
constexpr std::size_t kMaxExpandedItems = std::size_t{1} << 22;
constexpr std::size_t kItemsPerInclusion = 1024;

/// The number of components of a list type such as List<vector>; 0 for any other word.
int WidthOfList(const std::string& type) {
  static const std::map<std::string, int> kWidths{{"List<label>", 1},      {"List<scalar>", 1},
                                                  {"List<vector>", 3},     {"List<sphericalTensor>", 1},
                                                  {"List<symmTensor>", 6}, {"List<tensor>", 9}};
  const auto found = kWidths.find(type);
  return found == kWidths.end() ? 0 : found->second;
}

std::size_t SizeOf(const Entry& entry) {
  std::size_t size = 1 + entry.words.size() + entry.numbers.size();
  for (const Entry& inner : entry.entries) {
    size += SizeOf(inner);
  }
  return size;
}

/// A dictionary is merged with an earlier one of its name, and a value replaces it.
void Merge(Entry& dictionary, Entry entry) {
  const auto same = std::find_if(dictionary.entries.begin(), dictionary.entries.end(),
                                 [&](const Entry& other) { return other.key == entry.key; });
  if (same == dictionary.entries.end()) {
    dictionary.entries.push_back(std::move(entry));
  } else if (entry.entries.empty()) {
    *same = std::move(entry);
  } else {
    for (Entry& inner : entry.entries) {
      Merge(*same, std::move(inner));
    }
  }
}

class Parser {
public:
  bool HasHeader() const { return hasHeader_; }
  const std::vector<fs::path>& IncludedFiles() const { return includedFiles_; }

  /// Reads entries into `dictionary`, and returns whether a closing brace ended them. With `onlyHeader`, it
  /// stops after FoamFile.
  bool ReadEntries(Stream& stream, Entry& dictionary, bool onlyHeader = false) {
    if (scopes_.size() == kMaxDepth) {
      stream.Fail(Text("its dictionaries and includes nest more than ", kMaxDepth, " deep"));
    }
    scopes_.push_back(&dictionary);
    Token key = stream.Next();
    for (; key.kind != Token::Kind::End && !key.Is('}'); key = stream.Next()) {
      const bool isWord = key.kind == Token::Kind::Word;
      if (key.kind == Token::Kind::Punctuation || (key.kind == Token::Kind::Number && stream.IsAt('('))) {
        continue;
      }
      if (isWord && key.text[0] == '#') {
        ApplyDirective(stream, key.text, dictionary);
      } else if (isWord && key.text[0] == '$') {
        for (Entry& entry : Expand(stream, key.text).entries) {
          Merge(dictionary, std::move(entry));
        }
      } else {
        Entry entry{key.text, key.kind == Token::Kind::Quoted, {}, {}, {}};
        ReadValue(stream, entry);
        if (entry.key == "FoamFile") {
          hasHeader_ = true;
          stream.SetFormat(entry.WordOf("format"), entry.WordOf("arch"));
        } else {
          Merge(dictionary, std::move(entry));
        }
        if (onlyHeader) {
          break;
        }
      }
    }
    scopes_.pop_back();
    return key.Is('}');
  }

private:
  void CountExpansion(const Stream& stream, std::size_t items) {
    if ((expandedItems_ += items) > kMaxExpandedItems) {
      stream.Fail("its macros and includes expand without end");
    }
  }

  /// Handles #include and skips other directives. #includeEtc is skipped too: OpenFOAM's installation is not
  /// at hand, and its files only repeat the patches' types.
  void ApplyDirective(Stream& stream, const std::string& directive, Entry& dictionary) {
    if (directive == "#else" || directive == "#endif" || directive.rfind("#if", 0) == 0) {
      stream.Fail(Text("Gyre does not evaluate ", directive));
    }
    Token argument = stream.Next();
    if (directive == "#include" || directive == "#includeIfPresent" || directive == "#sinclude") {
      const fs::path path = PathOfInclude(stream.Path().parent_path(), argument.text);
      includedFiles_.push_back(path);
      if (directive == "#include" || fs::exists(path)) {
        CountExpansion(stream, kItemsPerInclusion);
        Stream included(path);
        ReadEntries(included, dictionary);
      }
    } else if (argument.Is('(')) {
      while (argument.kind != Token::Kind::End && !argument.Is(')')) {
        argument = stream.Next();
      }
    }
  }

  static fs::path PathOfInclude(const fs::path& folder, const std::string& name) {
    std::smatch found;
    if (!std::regex_match(name, found,
                          std::regex(R"((?:\$\{?FOAM_CASE\}?|<case>|<(constant|system)>)/(.*))"))) {
      return folder / fs::u8path(name);
    }
    fs::path root = folder;
    while (root.has_relative_path() && !fs::exists(root / "system")) {
      root = root.parent_path();
    }
    return root / found.str(1) / fs::u8path(found.str(2));
  }

  /// Looks up $name, ${name}, $a.b or $a/b in the nearest scope that has it. A macro that is not found stays
  /// a word.
  Entry Expand(const Stream& stream, const std::string& macro) {
    const std::size_t first = std::min(macro.find_first_not_of("${:!./"), macro.size());
    const std::string name = macro.substr(first, macro.find('}') - first);
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      if (const Entry* found = FindScoped(**scope, name)) {
        CountExpansion(stream, SizeOf(*found));
        return *found;
      }
    }
    return {{}, false, {macro}, {}, {}};
  }

  static const Entry* FindScoped(const Entry& scope, const std::string& name) {
    const std::size_t separator = name.find_first_of("./");
    if (const Entry* whole = scope.Find(name); whole != nullptr || separator == std::string::npos) {
      return whole;
    }
    const Entry* outer = scope.Find(name.substr(0, separator));
    return outer != nullptr ? FindScoped(*outer, name.substr(separator + 1)) : nullptr;
  }

  void ReadValue(Stream& stream, Entry& entry) {
    if (stream.IsAt('{')) {
      stream.Next();
      if (!ReadEntries(stream, entry)) {
        stream.Fail(Text("it ends inside '", entry.key, "'"));
      }
      return;
    }
    int depth = 0;
    while (depth > 0 || !stream.IsAt('}')) {
      const Token token = stream.Next();
      if (token.kind == Token::Kind::End) {
        stream.Fail(Text("it ends inside '", entry.key, "'"));
      }
      if (token.Is(';') && depth == 0) {
        return;
      }
      if (token.kind == Token::Kind::Punctuation) {
        depth += (token.Is('{') ? 1 : 0) - (token.Is('}') ? 1 : 0);
      } else {
        Append(stream, token, entry);
      }
    }
  }

  void Append(Stream& stream, const Token& token, Entry& entry) {
    const bool isWord = token.kind == Token::Kind::Word;
    if (const int width = isWord ? WidthOfList(token.text) : 0; width > 0 && !stream.IsAt('(')) {
      entry.numbers = stream.ReadList(stream.Next().number, width, token.text == "List<label>",
                                      entry.key == "internalField" ? kHeadItems
                                                                   : std::numeric_limits<std::size_t>::max());
    } else if (isWord && token.text[0] == '$') {
      Entry value = Expand(stream, token.text);
      entry.words.insert(entry.words.end(), value.words.begin(), value.words.end());
      entry.numbers.insert(entry.numbers.end(), value.numbers.begin(), value.numbers.end());
      entry.entries = std::move(value.entries);
    } else if (token.kind != Token::Kind::Number) {
      if (token.text != "List<word>") {
        entry.words.push_back(token.text);
      }
    } else if (!stream.IsAt('(')) {
      entry.words.push_back(token.text);
      entry.numbers.push_back(token.number);
    }
  }

  std::vector<Entry*> scopes_;
  std::size_t expandedItems_ = 0;
  bool hasHeader_ = false;
  std::vector<fs::path> includedFiles_;
};

bool Fits(const std::string& pattern, const std::string& name) {
  const std::string ignoreCase = "(?i)";
  const bool ignoresCase = pattern.rfind(ignoreCase, 0) == 0;
  try {
    return std::regex_match(name, std::regex(pattern.substr(ignoresCase ? ignoreCase.size() : 0),
                                             ignoresCase ? std::regex::icase : std::regex::ECMAScript));
  } catch (const std::regex_error&) {
    throw Error(Text("\"", pattern, "\" is not a regular expression"));
  }
}

} // namespace

const Entry* Entry::Find(const std::string& name) const {
  const auto found =
      std::find_if(entries.begin(), entries.end(), [&](const Entry& entry) { return entry.key == name; });
  return found == entries.end() ? nullptr : &*found;
}

const Entry* Entry::FindForPatch(const std::string& name, const std::vector<std::string>& groups) const {
  if (const Entry* named = Find(name)) {
    return named;
  }
  auto found = std::find_if(entries.rbegin(), entries.rend(), [&](const Entry& entry) {
    return std::find(groups.begin(), groups.end(), entry.key) != groups.end();
  });
  if (found == entries.rend()) {
    found = std::find_if(entries.rbegin(), entries.rend(),
                         [&](const Entry& entry) { return entry.isPattern && Fits(entry.key, name); });
  }
  return found == entries.rend() ? nullptr : &*found;
}

bool Entry::HasPlainNumbers() const {
  const auto isCode = [](const std::string& word) { return word.find_first_of("$#") == 0; };
  return !numbers.empty() && std::none_of(words.begin(), words.end(), isCode);
}

std::vector<std::string> Entry::WordsOf(const std::string& name) const {
  const Entry* entry = Find(name);
  return entry != nullptr ? entry->words : std::vector<std::string>();
}

std::string Entry::WordOf(const std::string& name) const {
  const Entry* entry = Find(name);
  return entry != nullptr && !entry->words.empty() ? entry->words.front() : std::string();
}

Dictionary ReadDictionary(const fs::path& path) {
  Stream stream(path);
  Dictionary dictionary;
  Parser parser;
  parser.ReadEntries(stream, dictionary);
  if (!parser.HasHeader()) {
    stream.Fail("it has no FoamFile header");
  }
  dictionary.includedFiles = parser.IncludedFiles();
  return dictionary;
}

PointsHead ReadPointsHead(const fs::path& path) {
  Stream stream(path);
  Entry header;
  Parser().ReadEntries(stream, header, true);
  PointsHead head{stream.Next().number, {}};
  head.coordinates = stream.ReadHead(head.count, 3, kHeadItems);
  return head;
}

} // namespace gyre::foam
