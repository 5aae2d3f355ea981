#pragma once

#include <filesystem>
#include <vector>

namespace gyre {

struct ControlGroup {
  std::filesystem::path folder;
  /// 1 or 2.
  int version;
  /// Whether the process is directly in it, and not in a group below.
  bool isOwn;
};

/// The cgroups that may limit this process's memory, as containers and batch systems do: its own, and those
/// above it that are mounted. `root` holds /proc and the mounts.
std::vector<ControlGroup> FindMemoryGroups(const std::filesystem::path& root);

} // namespace gyre
