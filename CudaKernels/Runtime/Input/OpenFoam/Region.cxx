#include "Runtime/Input/OpenFoam/Region.h"

#include "Core/Exec/Error.h"
#include "Runtime/Data/Geometry.h"
#include "Runtime/Input/Mesh/CellTypes.h"
#include "Runtime/Input/OpenFoam/ReaderTree.h"

#include <algorithm>
#include <cmath>

namespace gyre::foam {
namespace {

/// The reader takes the step nearest to the time asked for, and by default leaves out time 0.
std::vector<TimeFolder> LikelyTimes(std::vector<TimeFolder> times, std::optional<double> asked) {
  const double time = asked.value_or(times.empty() ? 0 : times.front().time);
  std::stable_sort(times.begin(), times.end(), [&](const TimeFolder& a, const TimeFolder& b) {
    return std::fabs(a.time - time) < std::fabs(b.time - time);
  });
  times.resize(2, {0, "constant"});
  return times;
}

std::vector<std::string> InstancesAt(const Region& region, const std::vector<TimeFolder>& times,
                                     double time) {
  std::vector<std::string> instances;
  std::error_code ignored;
  for (auto folder = times.rbegin(); folder != times.rend(); ++folder) {
    if (folder->time <= time &&
        fs::exists(region.parts[0] / folder->name / fs::u8path(region.name) / "polyMesh", ignored)) {
      instances.push_back(folder->name);
    }
  }
  instances.emplace_back("constant");
  return instances;
}

/// Whether the mesh's points from `first` on match the head of a points file, within the reader's single
/// precision.
bool HasHeadAt(const Dataset& mesh, std::int64_t first, const std::vector<double>& head) {
  for (std::size_t i = 0; i < head.size(); ++i) {
    const double coordinate =
        PointAt(mesh, first + static_cast<std::int64_t>(i / 3))[static_cast<int>(i % 3)];
    if (!(std::fabs(coordinate - head[i]) <= 1e-6 * std::fabs(head[i]) + 1e-37)) {
      return false;
    }
  }
  return true;
}

bool HasGhostCells(const Dataset& mesh) {
  const Array* flags = mesh.Find(GYRE_CELL_DATA, kGhostArray);
  for (std::int64_t cell = 0; flags != nullptr && cell < flags->rows; ++cell) {
    if ((static_cast<int>(flags->At(cell)) & ghost::kDuplicate) != 0) {
      return true;
    }
  }
  return false;
}

/// The number of points that the mesh has beyond those of the parts, or nothing if it is not made of them.
/// After each part's own points, the reader adds one for each polyhedron that it splits.
std::optional<std::int64_t> CountAddedPoints(const Region& region, const Dataset& mesh,
                                             BoundaryFindings& findings) {
  const std::int64_t points = mesh.Count(Location::Points);
  std::int64_t next = 0;
  std::int64_t own = 0;
  for (const fs::path& part : region.parts) {
    const fs::path file = region.MeshFile(part, "points");
    if (file.empty()) {
      return std::nullopt;
    }
    const PointsHead& head = ReadOnce(StampOf(file), findings, [&] { return ReadPointsHead(file); });
    const auto count = static_cast<std::int64_t>(head.count);
    while (next + count <= points && !HasHeadAt(mesh, next, head.coordinates)) {
      next = own == 0 ? points : next + 1;
    }
    if (next + count > points) {
      return std::nullopt;
    }
    next += count;
    own += count;
  }
  const Shape last = ShapeOfCell(mesh, mesh.Count(Location::Cells) - 1);
  const bool endsInPiece = points < 2 * own && (last == Shape::Tetrahedron || last == Shape::Pyramid);
  return next == points || endsInPiece || HasGhostCells(mesh) ? std::optional(points - own) : std::nullopt;
}

/// Keeps the times at which the parts have the mesh's points, and returns how many more points the mesh has.
std::optional<std::int64_t> KeepMatchingTimes(Region& region, const Dataset& mesh, std::optional<double> time,
                                              BoundaryFindings& findings) {
  const std::vector<TimeFolder> all = ListTimes(region.parts[0]);
  std::optional<std::int64_t> added;
  for (const TimeFolder& folder : LikelyTimes(all, time)) {
    Region then = region;
    then.instances = InstancesAt(region, all, folder.time);
    if (const std::optional<std::int64_t> count = CountAddedPoints(then, mesh, findings)) {
      region.instances = added ? region.instances : then.instances;
      region.times.push_back(folder);
      added = count;
    }
  }
  return added;
}

} // namespace

fs::path Region::MeshFile(const fs::path& part, const char* file) const {
  for (const std::string& instance : instances) {
    if (fs::path found = FindFile(part / instance / fs::u8path(name) / "polyMesh" / file); !found.empty()) {
      return found;
    }
  }
  return {};
}

Region FindRegion(const fs::path& root, const Block& mesh, std::optional<double> time,
                  BoundaryFindings& findings) {
  if (std::error_code ignored; !fs::is_directory(root, ignored)) {
    throw Error("its folder is not there");
  }
  const Names path = RegionPathOf(mesh);
  Names names{""};
  if (!path.empty() && !path.back().empty()) {
    names.insert(names.begin(), path.back());
  }
  std::optional<std::pair<Region, std::int64_t>> best;
  for (const std::vector<fs::path>& parts : {std::vector{root}, ListOwnProcessors(root)}) {
    for (auto name = names.begin(); name != names.end() && !parts.empty() && !(best && best->second == 0);
         ++name) {
      Region region{root, *name, parts, {}, {}};
      const std::optional<std::int64_t> added = KeepMatchingTimes(region, *mesh.data, time, findings);
      if (added && (!best || *added < best->second)) {
        region.hasSplitCells = *added > 0;
        best = {std::move(region), *added};
      }
    }
  }
  if (!best) {
    throw Error("the input is no longer its mesh");
  }
  return std::move(best->first);
}

} // namespace gyre::foam
