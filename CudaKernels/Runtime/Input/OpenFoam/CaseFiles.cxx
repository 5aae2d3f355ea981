#include "Runtime/Input/OpenFoam/CaseFiles.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"

#include <charconv>
#include <cmath>
#include <map>

namespace gyre::foam {
namespace {

/// The folders whose names are `prefix` and a number, ascending.
std::vector<TimeFolder> ListNumbered(const fs::path& folder, const std::string& prefix) {
  std::vector<TimeFolder> found;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    const std::string name = entry.path().filename().u8string();
    const char* const end = name.data() + name.size();
    double number = 0;
    if (name.size() > prefix.size() && name.rfind(prefix, 0) == 0 &&
        std::from_chars(name.data() + prefix.size(), end, number).ptr == end && std::isfinite(number) &&
        entry.is_directory(ignored)) {
      found.push_back({number, name});
    }
  }
  std::sort(found.begin(), found.end(),
            [](const TimeFolder& a, const TimeFolder& b) { return a.time < b.time; });
  return found;
}

} // namespace

std::vector<TimeFolder> ListTimes(const fs::path& folder) {
  return ListNumbered(folder, "");
}

std::vector<fs::path> ListOwnProcessors(const fs::path& root) {
  const std::vector<TimeFolder> all = ListNumbered(root, "processor");
  std::vector<fs::path> own;
  for (std::size_t i = Ranks().Rank(); i < all.size(); i += Ranks().Size()) {
    own.push_back(root / all[i].name);
  }
  return own;
}

fs::path FindFile(const fs::path& path) {
  std::error_code ignored;
  for (const fs::path& candidate : {path, fs::path(path) += ".gz"}) {
    if (fs::is_regular_file(candidate, ignored)) {
      return candidate;
    }
  }
  return {};
}

std::string StampOf(const fs::path& file) {
  std::error_code ignored;
  return Text(file.u8string(), ' ', fs::file_size(file, ignored), ' ',
              fs::last_write_time(file, ignored).time_since_epoch().count());
}

std::shared_ptr<const void> FindOrRead(const std::string& key, BoundaryFindings& findings,
                                       const std::function<std::shared_ptr<const void>()>& read) {
  // The cache needs no lock, since updates run one at a time.
  static std::map<std::string, std::weak_ptr<const void>> cache;
  std::shared_ptr<const void> result = cache[key].lock();
  if (!result) {
    const ProfiledStep step("read from the case");
    result = read();
    for (auto entry = cache.begin(); entry != cache.end();) {
      entry = entry->second.expired() ? cache.erase(entry) : std::next(entry);
    }
    cache[key] = result;
  }
  findings.files.push_back(result);
  return result;
}

const Entry& ReadDictionaryOnce(const fs::path& file, BoundaryFindings& findings) {
  const auto read = [&] { return ReadDictionary(file); };
  std::string key = StampOf(file);
  // Only the file itself can tell which others it depends on.
  for (const fs::path& included : ReadOnce(key, findings, read).includedFiles) {
    key += StampOf(included);
  }
  return ReadOnce(key, findings, read);
}

} // namespace gyre::foam
