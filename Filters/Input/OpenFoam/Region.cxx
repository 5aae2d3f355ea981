#include "Input/OpenFoam/Region.h"

#include "Core/Exec/Error.h"
#include "Input/OpenFoam/ReaderTree.h"

#include <vtkCellType.h>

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
        fs::exists(region.parts[0] / folder->name / region.name / "polyMesh", ignored)) {
      instances.push_back(folder->name);
    }
  }
  instances.emplace_back("constant");
  return instances;
}

/// Whether the mesh's points from `first` on match the head of a points file, within the reader's single
/// precision.
bool HasHeadAt(vtkDataSet* mesh, vtkIdType first, const std::vector<double>& head) {
  for (std::size_t i = 0; i < head.size(); ++i) {
    const double coordinate = mesh->GetPoint(first + static_cast<vtkIdType>(i / 3))[i % 3];
    if (!(std::fabs(coordinate - head[i]) <= 1e-6 * std::fabs(head[i]) + 1e-37)) {
      return false;
    }
  }
  return true;
}

/// The number of points that the mesh has beyond those of the parts, or nothing if it is not made of them.
/// After each part's own points, the reader adds one for each polyhedron that it splits.
std::optional<vtkIdType> CountAddedPoints(const Region& region, vtkDataSet* mesh,
                                          BoundaryFindings& findings) {
  const vtkIdType points = mesh->GetNumberOfPoints();
  vtkIdType next = 0;
  vtkIdType own = 0;
  for (const fs::path& part : region.parts) {
    const fs::path file = region.MeshFile(part, "points");
    if (file.empty()) {
      return std::nullopt;
    }
    const PointsHead& head = ReadOnce(StampOf(file), findings, [&] { return ReadPointsHead(file); });
    const auto count = static_cast<vtkIdType>(head.count);
    while (next + count <= points && !HasHeadAt(mesh, next, head.coordinates)) {
      next = own == 0 ? points : next + 1;
    }
    if (next + count > points) {
      return std::nullopt;
    }
    next += count;
    own += count;
  }
  const int lastType = mesh->GetNumberOfCells() > 0 ? mesh->GetCellType(mesh->GetNumberOfCells() - 1) : 0;
  const bool endsInPiece = points < 2 * own && (lastType == VTK_TETRA || lastType == VTK_PYRAMID);
  return next == points || endsInPiece || mesh->HasAnyGhostCells() ? std::optional(points - own)
                                                                   : std::nullopt;
}

/// Keeps the times at which the parts have the mesh's points, and returns how many more points the mesh has.
std::optional<vtkIdType> KeepMatchingTimes(Region& region, vtkDataSet* mesh, std::optional<double> time,
                                           BoundaryFindings& findings) {
  const std::vector<TimeFolder> all = ListTimes(region.parts[0]);
  std::optional<vtkIdType> added;
  for (const TimeFolder& folder : LikelyTimes(all, time)) {
    Region then = region;
    then.instances = InstancesAt(region, all, folder.time);
    if (const std::optional<vtkIdType> count = CountAddedPoints(then, mesh, findings)) {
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
    if (fs::path found = FindFile(part / instance / name / "polyMesh" / file); !found.empty()) {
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
  std::optional<std::pair<Region, vtkIdType>> best;
  for (const std::vector<fs::path>& parts : {std::vector{root}, ListOwnProcessors(root)}) {
    for (auto name = names.begin(); name != names.end() && !parts.empty() && !(best && best->second == 0);
         ++name) {
      Region region{root, *name, parts, {}, {}};
      const std::optional<vtkIdType> added = KeepMatchingTimes(region, mesh.data, time, findings);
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
