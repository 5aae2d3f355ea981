#include "LineOutput.h"

#include "Exec/HostThreads.h"
#include "ResultArrays.h"
#include "Streamlines/Twist.h"

#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

#include <numeric>

namespace gyre {
namespace {

constexpr const char* kTime = "IntegrationTime";
constexpr std::array kTwistNames{"Vorticity", "Rotation", "AngularVelocity", "Normals"};

void FillCells(const SeededLines& traced, bool asVertices, vtkPolyData* output) {
  const TracedLines& lines = traced.lines;
  std::size_t cellCount = 0;
  for (std::size_t line = 0; line < lines.reasons.size(); ++line) {
    cellCount += lines.PointCount(line) > 0 ? 1 : 0;
  }
  Run& run = Run::Current();
  const HostArray connectivity = run.AllocateResult(lines.firstRows.back(), 1, ScalarType::Int32);
  const HostArray offsets = run.AllocateResult(cellCount + 1, 1, ScalarType::Int32);
  const HostArray seeds = run.AllocateResult(cellCount, 1, ScalarType::Int32);
  const HostArray reasons = run.AllocateResult(cellCount, 1, ScalarType::Int32);
  RunChunks(connectivity.rows, 2 * kMebibyte / sizeof(Index), [&](std::size_t first, std::size_t last) {
    std::iota(connectivity.Values<Index>() + first, connectivity.Values<Index>() + last,
              static_cast<Index>(first));
  });
  offsets.Values<Index>()[0] = 0;
  for (std::size_t line = 0, cell = 0; cell < cellCount; ++line) {
    if (lines.PointCount(line) > 0) {
      seeds.Values<int>()[cell] = traced.seeds[line];
      reasons.Values<int>()[cell] = static_cast<int>(lines.reasons[line]);
      offsets.Values<Index>()[++cell] = lines.firstRows[line + 1];
    }
  }
  SetGeometry(lines.columns[TracedLines::kPositions], offsets, connectivity, asVertices ? 0 : 1, output);
  output->GetCellData()->AddArray(ToVtkArray(reasons, "ReasonForTermination"));
  output->GetCellData()->AddArray(ToVtkArray(seeds, "SeedIds"));
}

} // namespace

bool LineNames::Has(const std::string& name, bool withVorticity) const {
  const auto isSame = [&](const CarriedArray& array) { return array.name == name; };
  return name == velocity || name == kTime || std::any_of(carried.begin(), carried.end(), isSame) ||
         (withVorticity && std::find(kTwistNames.begin(), kTwistNames.end(), name) != kTwistNames.end());
}

void FillLines(const SeededLines& traced, const LineNames& names, bool asVertices, vtkPolyData* output) {
  const ProfiledStep step("fill lines");
  const std::vector<HostArray>& columns = traced.lines.columns;
  FillCells(traced, asVertices, output);
  vtkPointData* pointData = output->GetPointData();
  for (std::size_t i = 0; i < names.carried.size(); ++i) {
    pointData->AddArray(InOwnType(columns[TracedLines::kFirstCarried + i], names.carried[i]));
  }
  pointData->SetVectors(ToVtkArray(columns[TracedLines::kVelocity], names.velocity));
  pointData->AddArray(ToVtkArray(columns[TracedLines::kTimes], kTime));
  if (columns[TracedLines::kVorticity]) {
    const Twist twist = MeasureTwist(traced.lines);
    const std::array arrays{columns[TracedLines::kVorticity], twist.rotation, twist.angularVelocity,
                            twist.normals};
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      // Vortex lines follow an array named Vorticity, and keep it.
      if (names.velocity != kTwistNames[i]) {
        pointData->AddArray(ToVtkArray(arrays[i], kTwistNames[i]));
      }
    }
  }
  if (pointData->HasArray(names.scalars.c_str()) != 0) {
    pointData->SetActiveScalars(names.scalars.c_str());
  }
}

} // namespace gyre
