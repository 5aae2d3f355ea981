#pragma once

#include "Runtime/Input/Boundary/BoundaryRequest.h"
#include "Runtime/Input/OpenFoam/Dictionary.h"

#include <functional>

/// Where things lie in a case's folder, and the cache of what was read there.
namespace gyre::foam {

namespace fs = std::filesystem;

struct TimeFolder {
  double time;
  std::string name;
};

/// The folders whose names are times, ascending.
std::vector<TimeFolder> ListTimes(const fs::path& folder);

/// The processorN folders that ParaView's reader gives this rank.
std::vector<fs::path> ListOwnProcessors(const fs::path& root);

/// The file or its compressed form; empty where there is neither.
fs::path FindFile(const fs::path& path);

/// A text that changes whenever the file does.
std::string StampOf(const fs::path& file);

/// Calls `read` unless some filter holds what it gave for this key.
std::shared_ptr<const void> FindOrRead(const std::string& key, BoundaryFindings& findings,
                                       const std::function<std::shared_ptr<const void>()>& read);

/// The result lives as long as `findings`.
template <class Read>
const auto& ReadOnce(const std::string& key, BoundaryFindings& findings, const Read& read) {
  using Result = decltype(read());
  return *static_cast<const Result*>(
      FindOrRead(key, findings, [&] { return std::make_shared<const Result>(read()); }).get());
}

const Entry& ReadDictionaryOnce(const fs::path& file, BoundaryFindings& findings);

} // namespace gyre::foam
