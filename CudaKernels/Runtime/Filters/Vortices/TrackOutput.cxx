#include "Runtime/Filters/Vortices/TrackOutput.h"

#include "Core/Exec/Run.h"
#include "Runtime/Output/Columns.h"
#include "Runtime/Output/Output.h"

#include <functional>
#include <numeric>

namespace gyre {
namespace {

using on_cpu::Vec3;

double RealAt(const HostArray& array, std::int64_t index) {
  return array.type == ScalarType::Float32 ? array.Values<float>()[index] : array.Values<double>()[index];
}

Vec3 VectorAt(const HostArray& array, std::int64_t row) {
  return {RealAt(array, 3 * row), RealAt(array, 3 * row + 1), RealAt(array, 3 * row + 2)};
}

/// Calls visit(cell, its points, their number).
template <class Visit>
void ForEachPolyline(const VortexCoreResult& cores, const Visit& visit) {
  const auto* offsets = cores.offsets.Values<std::int64_t>();
  for (std::size_t cell = 0; cell < cores.ids.rows; ++cell) {
    visit(cell, cores.connectivity.Values<std::int64_t>() + offsets[cell], offsets[cell + 1] - offsets[cell]);
  }
}

template <class T, class ValueOf>
std::vector<T> ColumnOf(const std::vector<TrackRow>& rows, const ValueOf& valueOf) {
  std::vector<T> column(rows.size());
  std::transform(rows.begin(), rows.end(), column.begin(), std::mem_fn(valueOf));
  return column;
}

std::vector<double> PositionsOf(const std::vector<TrackRow>& rows) {
  std::vector<double> positions;
  for (const TrackRow& row : rows) {
    positions.insert(positions.end(), row.position.items, row.position.items + 3);
  }
  return positions;
}

template <class T>
HostArray ResultOf(const std::vector<T>& values, int width, ScalarType type) {
  HostArray result = Run::Current().AllocateResult(values.size() / width, width, type);
  std::copy(values.begin(), values.end(), result.Values<T>());
  return result;
}

} // namespace

std::vector<Vortex> ListVortices(const VortexCoreResult& cores, double time) {
  const Index* ids = cores.ids.Values<Index>();
  std::vector<Vortex> vortices;
  std::vector<double> weights;
  ForEachPolyline(cores, [&](std::size_t cell, const std::int64_t* points, std::int64_t count) {
    if (cell == 0 || ids[cell] != ids[cell - 1]) {
      vortices.push_back({{ids[cell], time, {}, 0, 0}, {}});
      weights.push_back(0);
    }
    Vortex& vortex = vortices.back();
    for (std::int64_t k = 0; k < count; ++k) {
      const std::int64_t p = points[k];
      const Vec3 position = VectorAt(cores.positions, p);
      const Vec3 before = position - VectorAt(cores.positions, points[std::max<std::int64_t>(k - 1, 0)]);
      const Vec3 after = VectorAt(cores.positions, points[std::min(k + 1, count - 1)]) - position;
      const Vec3 axis = Normalized(VectorAt(cores.vorticity, p));
      const Vec3 velocity = VectorAt(cores.velocity, p);
      const double length = (Norm(before) + Norm(after)) / 2;
      // The flow along a core does not move it.
      vortex.points.push_back(
          {position, velocity - axis * Dot(velocity, axis), axis, RealAt(cores.radius, p), length});
      const double weight = cores.areCentres ? 1 : length;
      weights.back() += weight;
      vortex.position += position * weight;
      vortex.circulation += RealAt(cores.circulation, p) * weight;
      vortex.radius += RealAt(cores.radius, p) * weight;
    }
  });
  for (std::size_t i = 0; i < vortices.size(); ++i) {
    vortices[i].position = vortices[i].position / weights[i];
    vortices[i].circulation /= weights[i];
    vortices[i].radius /= weights[i];
  }
  return vortices;
}

std::vector<on_cpu::Rigid> PeriodsOf(const VortexCoreResult& cores) {
  std::vector<on_cpu::Rigid> periods;
  periods.reserve(cores.periods.size());
  for (const std::array<double, 12>& p : cores.periods) {
    periods.push_back({{{{p[0], p[1], p[2]}, {p[3], p[4], p[5]}, {p[6], p[7], p[8]}}}, {p[9], p[10], p[11]}});
  }
  return periods;
}

void AddTrackIds(const VortexCoreResult& cores, const std::vector<int>& tracks, Dataset& output) {
  std::vector<std::int32_t> ofCells(cores.ids.rows);
  std::vector<std::int32_t> ofPoints(cores.positions.rows);
  ForEachPolyline(cores, [&](std::size_t cell, const std::int64_t* points, std::int64_t count) {
    ofCells[cell] = tracks[cores.ids.Values<Index>()[cell]];
    std::for_each(points, points + count, [&](std::int64_t p) { ofPoints[p] = ofCells[cell]; });
  });
  output.Put(Array::Of(ofCells, "TrackId", GYRE_CELL_DATA));
  output.Put(Array::Of(ofPoints, "TrackId", GYRE_POINT_DATA));
}

void FillPaths(std::vector<TrackRow> rows, Dataset& output) {
  std::stable_sort(rows.begin(), rows.end(),
                   [](const TrackRow& a, const TrackRow& b) { return a.track < b.track; });
  const auto joinsLast = [&](std::size_t i) {
    return i > 0 && i < rows.size() && rows[i].track == rows[i - 1].track && !rows[i].hasWrapped;
  };
  std::vector<TrackRow> points;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> tracks;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (joinsLast(i) || joinsLast(i + 1)) {
      points.push_back(rows[i]);
    }
    if (joinsLast(i) && !joinsLast(i + 1)) {
      offsets.push_back(static_cast<std::int32_t>(points.size()));
      tracks.push_back(rows[i].track);
    }
  }
  std::vector<std::int32_t> connectivity(points.size());
  std::iota(connectivity.begin(), connectivity.end(), 0);
  SetGeometry(ResultOf(PositionsOf(points), 3, ScalarType::Float64), ResultOf(offsets, 1, ScalarType::Int32),
              ResultOf(connectivity, 1, ScalarType::Int32), 1, output);
  output.Put(Array::Of(ColumnOf<double>(points, &TrackRow::time), "Time", GYRE_POINT_DATA));
  output.Put(Array::Of(ColumnOf<double>(points, &TrackRow::radius), "CoreRadius", GYRE_POINT_DATA));
  output.Put(Array::Of(ColumnOf<double>(points, &TrackRow::circulation), "Circulation", GYRE_POINT_DATA));
  output.Put(Array::Of(tracks, "TrackId", GYRE_CELL_DATA));
}

void FillTrackTable(const std::vector<TrackRow>& rows, Dataset& table) {
  constexpr std::array kEvents{"", "Birth", "End", "Merge", "Split"};
  Names events(rows.size());
  std::transform(rows.begin(), rows.end(), events.begin(),
                 [&](const TrackRow& row) { return kEvents.at(static_cast<std::size_t>(row.event)); });
  AddColumn(ColumnOf<double>(rows, &TrackRow::time), "Time", table);
  table.Put(Array::Of(ColumnOf<std::int32_t>(rows, &TrackRow::track), "TrackId", GYRE_ROW_DATA));
  AddColumn(PositionsOf(rows), "Position", table, 3);
  AddColumn(ColumnOf<double>(rows, &TrackRow::circulation), "Circulation", table);
  AddColumn(ColumnOf<double>(rows, &TrackRow::radius), "CoreRadius", table);
  AddColumn(events, "Event", table);
  table.Put(Array::Of(ColumnOf<std::int32_t>(rows, &TrackRow::other), "OtherTrackId", GYRE_ROW_DATA));
}

} // namespace gyre
