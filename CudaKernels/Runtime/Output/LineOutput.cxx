#include "Runtime/Output/LineOutput.h"

#include "Analysis/Streamlines/Twist.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Runtime/Output/Output.h"

#include <numeric>

namespace gyre {
namespace {

constexpr const char* kTime = "IntegrationTime";
constexpr std::array kTwistNames{"Vorticity", "Rotation", "AngularVelocity", "Normals"};

/// The rows of one polyline.
struct Polyline {
  Index first;
  Index last;
  Index seed;
  Reason reason;
};

/// Cuts each line into polylines where it wraps through a periodic boundary. A piece of one point only grazes
/// the mesh, and is left out.
std::vector<Polyline> ListPolylines(const SeededLines& traced) {
  const TracedLines& lines = traced.lines;
  const HostArray& column = lines.columns[TracedLines::kCopies];
  std::vector<Polyline> polylines;
  for (std::size_t line = 0; line < lines.reasons.size(); ++line) {
    const std::size_t before = polylines.size();
    const Index end = lines.firstRows[line + 1];
    for (Index first = lines.firstRows[line], last = 0; first < end; first = last) {
      last = column ? first + 1 : end;
      while (last < end && column.Values<double>()[last] == column.Values<double>()[first]) {
        ++last;
      }
      if (last - first > 1 || lines.PointCount(line) == 1) {
        polylines.push_back({first, last, traced.seeds[line], Reason::Wrapped});
      }
    }
    if (polylines.size() > before) {
      polylines.back().reason = lines.reasons[line];
    }
  }
  return polylines;
}

void FillCells(const SeededLines& traced, bool asVertices, Dataset& output) {
  const std::vector<Polyline> polylines = ListPolylines(traced);
  Run& run = Run::Current();
  const HostArray offsets = run.AllocateResult(polylines.size() + 1, 1, ScalarType::Int32);
  const HostArray seeds = run.AllocateResult(polylines.size(), 1, ScalarType::Int32);
  const HostArray reasons = run.AllocateResult(polylines.size(), 1, ScalarType::Int32);
  Index* const starts = offsets.Values<Index>();
  starts[0] = 0;
  for (std::size_t i = 0; i < polylines.size(); ++i) {
    seeds.Values<int>()[i] = polylines[i].seed;
    reasons.Values<int>()[i] = static_cast<int>(polylines[i].reason);
    starts[i + 1] = starts[i] + polylines[i].last - polylines[i].first;
  }
  const HostArray connectivity = run.AllocateResult(starts[polylines.size()], 1, ScalarType::Int32);
  RunChunks(polylines.size(), 1024, [&](std::size_t first, std::size_t last) {
    for (std::size_t i = first; i < last; ++i) {
      std::iota(connectivity.Values<Index>() + starts[i], connectivity.Values<Index>() + starts[i + 1],
                polylines[i].first);
    }
  });
  SetGeometry(traced.lines.columns[TracedLines::kPositions], offsets, connectivity, asVertices ? 0 : 1,
              output);
  output.Put(Array::Of(reasons, "ReasonForTermination", GYRE_CELL_DATA));
  output.Put(Array::Of(seeds, "SeedIds", GYRE_CELL_DATA));
}

} // namespace

bool LineNames::Has(const std::string& name, bool withVorticity) const {
  const auto isSame = [&](const CarriedArray& array) { return array.name == name; };
  return name == velocity || name == kTime || std::any_of(carried.begin(), carried.end(), isSame) ||
         (withVorticity && std::find(kTwistNames.begin(), kTwistNames.end(), name) != kTwistNames.end());
}

void FillLines(const SeededLines& traced, const LineNames& names, bool asVertices, Dataset& output) {
  const ProfiledStep step("fill lines");
  const std::vector<HostArray>& columns = traced.lines.columns;
  FillCells(traced, asVertices, output);
  for (std::size_t i = 0; i < names.carried.size(); ++i) {
    output.Put(InOwnType(columns[TracedLines::kFirstCarried + i], names.carried[i]));
  }
  output.Put(Array::Of(columns[TracedLines::kVelocity], names.velocity, GYRE_POINT_DATA), GYRE_VECTORS);
  output.Put(Array::Of(columns[TracedLines::kTimes], kTime, GYRE_POINT_DATA));
  if (columns[TracedLines::kVorticity]) {
    const Twist twist = MeasureTwist(traced.lines);
    const std::array arrays{columns[TracedLines::kVorticity], twist.rotation, twist.angularVelocity,
                            twist.normals};
    for (std::size_t i = 0; i < arrays.size(); ++i) {
      // Vortex lines follow an array named Vorticity, and keep it.
      if (names.velocity != kTwistNames[i]) {
        output.Put(Array::Of(arrays[i], kTwistNames[i], GYRE_POINT_DATA));
      }
    }
  }
  output.Activate(Location::Points, names.scalars, GYRE_SCALARS);
}

} // namespace gyre
