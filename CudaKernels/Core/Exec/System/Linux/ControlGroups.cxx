#include "Core/Exec/System/Linux/ControlGroups.h"

#include <array>
#include <fstream>
#include <sstream>
#include <string>

namespace gyre {
namespace {

bool ListsMemory(const std::string& controllers) {
  return ("," + controllers + ",").find(",memory,") != std::string::npos;
}

/// The process's own cgroup, indexed by cgroup version; empty where it has none. The file's lines read
/// "id:controllers:path".
std::array<std::filesystem::path, 3> ReadOwnGroups(const std::filesystem::path& root) {
  std::array<std::filesystem::path, 3> groups;
  std::ifstream table(root / "proc/self/cgroup");
  for (std::string id, controllers, group;
       std::getline(table, id, ':') && std::getline(table, controllers, ':') && std::getline(table, group);) {
    if (controllers.empty() || ListsMemory(controllers)) {
      groups[controllers.empty() ? 2 : 1] = group;
    }
  }
  return groups;
}

struct Mount {
  /// The group at the top of the mount. A container sees only a branch of the tree.
  std::string top;
  std::string point;
  /// The cgroup version, or 0 for a mount without the memory controller.
  int version = 0;
};

/// Parses a line of /proc/self/mountinfo; see proc(5).
Mount ParseMount(const std::string& line) {
  std::istringstream words(line);
  Mount mount;
  std::string word;
  words >> word >> word >> word >> mount.top >> mount.point;
  while (word != "-" && words) {
    words >> word;
  }
  std::string type;
  std::string options;
  words >> type >> word >> options;
  mount.version = type == "cgroup2" ? 2 : (type == "cgroup" && ListsMemory(options) ? 1 : 0);
  return mount;
}

} // namespace

std::vector<ControlGroup> FindMemoryGroups(const std::filesystem::path& root) {
  const std::array<std::filesystem::path, 3> own = ReadOwnGroups(root);
  std::vector<ControlGroup> groups;
  std::ifstream mounts(root / "proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const Mount mount = ParseMount(line);
    const std::filesystem::path below = own[mount.version].lexically_relative(mount.top);
    if (below.empty() || *below.begin() == "..") {
      continue;
    }
    groups.push_back({root / std::filesystem::path(mount.point).relative_path(), mount.version, false});
    for (const std::filesystem::path& step : below) {
      if (step != ".") {
        groups.push_back({groups.back().folder / step, mount.version, false});
      }
    }
    groups.back().isOwn = true;
  }
  return groups;
}

} // namespace gyre
