#include "Runtime/Data/Geometry.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"

#include <numeric>

namespace gyre {
namespace {

using on_cpu::Box;
using on_cpu::Vec3;

std::vector<std::int64_t> ListedCorners(const Dataset& data, GyrePlace place, std::int64_t list) {
  const Array& offsets = *data.Find(place);
  std::vector<std::int64_t> corners;
  for (auto i = static_cast<std::int64_t>(offsets.At(list)); static_cast<double>(i) < offsets.At(list + 1);
       ++i) {
    corners.push_back(static_cast<std::int64_t>(data.Find(IdsAfter(place))->At(i)));
  }
  return corners;
}

std::vector<std::int64_t> GridCorners(const Dataset& data, std::int64_t cell) {
  std::vector<std::int64_t> corners{0};
  std::int64_t stride = 1;
  for (int axis = 0; axis < 3; stride *= data.PointsAlong(axis++)) {
    const std::int64_t cells = data.PointsAlong(axis) - 1;
    for (std::size_t k = 0, count = cells > 0 ? corners.size() : 0; k < count; ++k) {
      corners[k] += cell % cells * stride;
      corners.push_back(corners[k] + stride);
    }
    cell /= std::max<std::int64_t>(cells, 1);
  }
  return corners;
}

} // namespace

Vec3 PointAt(const Dataset& data, std::int64_t point) {
  Vec3 position{};
  if (data.HasPoints()) {
    data.Find(GYRE_POINTS)->ReadReals(point, 1, 3, position.items);
    return position;
  }
  const GyreLattice& lattice = data.lattice;
  for (std::ptrdiff_t axis = 0; axis < 3; ++axis) {
    const std::int64_t count = data.PointsAlong(static_cast<int>(axis));
    const std::int64_t step = point % count;
    point /= count;
    if (data.kind == GYRE_IMAGE) {
      for (std::ptrdiff_t i = 0; i < 3; ++i) {
        position.items[i] += lattice.direction[3 * i + axis] * lattice.spacing[axis] *
                             static_cast<double>(lattice.extent[2 * axis] + step);
      }
      continue;
    }
    const Array* coordinates = data.Find(static_cast<GyrePlace>(GYRE_X_COORDINATES + axis));
    if (coordinates == nullptr || coordinates->rows < count) {
      throw Error("A rectilinear grid has fewer coordinates than points. Repair its source.");
    }
    position.items[axis] = coordinates->At(step);
  }
  const auto& [x, y, z] = lattice.origin;
  return data.kind == GYRE_IMAGE ? position + Vec3{x, y, z} : position;
}

std::vector<std::int64_t> CornersOf(const Dataset& data, std::int64_t cell) {
  if (data.kind == GYRE_UNSTRUCTURED) {
    return ListedCorners(data, GYRE_CELL_OFFSETS, cell);
  }
  if (data.kind != GYRE_POLY_DATA) {
    return GridCorners(data, cell);
  }
  const GyrePlace* place = kPolyDataOffsets;
  for (; cell >= data.ListCount(*place); ++place) {
    cell -= data.ListCount(*place);
  }
  return ListedCorners(data, *place, cell);
}

Box BoundsOf(const Dataset& data) {
  const std::size_t count = data.Count(Location::Points);
  if (!data.HasPoints()) {
    Box box;
    for (int corner = 0; corner < 8 && count > 0; ++corner) {
      std::int64_t point = 0;
      for (int axis = 2; axis >= 0; --axis) {
        point = point * data.PointsAlong(axis) + (corner >> axis & 1) * (data.PointsAlong(axis) - 1);
      }
      box += Box::Around(PointAt(data, point));
    }
    return box;
  }
  constexpr std::size_t kChunk = 4096;
  std::vector<Box> boxes(DivideRoundingUp(count, kChunk));
  RunChunks(count, kChunk, [&](std::size_t first, std::size_t last) {
    std::vector<Vec3> points(last - first);
    data.Find(GYRE_POINTS)->ReadReals(first, points.size(), 3, reinterpret_cast<double*>(points.data()));
    Box box;
    for (const Vec3& point : points) {
      box += Box::Around(point);
    }
    boxes[first / kChunk] = box;
  });
  return std::accumulate(boxes.begin(), boxes.end(), Box());
}

} // namespace gyre
