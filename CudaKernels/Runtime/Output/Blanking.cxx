#include "Runtime/Output/Blanking.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"

namespace gyre {
namespace {

/// isHidden(row) decides on each row.
template <class IsHidden>
void Hide(const Array& ghosts, std::size_t first, std::size_t count, std::uint8_t bit,
          const IsHidden& isHidden) {
  std::uint8_t* const flags = ghosts.Writable<std::uint8_t>() + first;
  RunChunks(count, 65536, [=](std::size_t from, std::size_t to) {
    for (std::size_t row = from; row < to; ++row) {
      flags[row] |= isHidden(row) ? bit : 0;
    }
  });
}

Array CopyGhosts(const Dataset& geometry, Location location) {
  Array ghosts = Array::Allocate(kGhostArray, PlaceOf(location), GYRE_UINT8, geometry.Count(location));
  const Array* own = geometry.Find(PlaceOf(location), kGhostArray);
  if (own != nullptr && own->rows == ghosts.rows && own->RowBytes() == 1) {
    own->ReadRows(0, ghosts.rows, ghosts.Writable<std::uint8_t>());
  } else {
    std::fill_n(ghosts.Writable<std::uint8_t>(), ghosts.rows, 0);
  }
  return ghosts;
}

void HideGridCells(const Dataset& grid, const std::uint8_t* isValid, const Array& ghosts) {
  std::size_t cells[3];
  std::size_t strides[4] = {1};
  std::size_t steps[3];
  for (int axis = 0; axis < 3; ++axis) {
    cells[axis] = std::max<std::int64_t>(grid.PointsAlong(axis) - 1, 1);
    steps[axis] = grid.PointsAlong(axis) > 1 ? strides[axis] : 0;
    strides[axis + 1] = strides[axis] * grid.PointsAlong(axis);
  }
  RunChunks(
      ghosts.rows / cells[0], DivideRoundingUp(65536, cells[0]), [&](std::size_t first, std::size_t last) {
        for (std::size_t line = first; line < last; ++line) {
          std::uint8_t* const flags = ghosts.Writable<std::uint8_t>() + line * cells[0];
          for (int k = 0; k < 8; ++k) {
            const std::uint8_t* const corners = isValid + line % cells[1] * strides[1] +
                                                line / cells[1] * strides[2] + (k & 1) * steps[0] +
                                                (k >> 1 & 1) * steps[1] + (k >> 2) * steps[2];
            std::transform(corners, corners + cells[0], flags, flags, [](std::uint8_t is, std::uint8_t flag) {
              return is != 0 ? flag : flag | ghost::kHiddenCell;
            });
          }
        }
      });
}

void HideListedCells(const Dataset& geometry, const std::uint8_t* isValid, const Array& ghosts) {
  const auto pointCount = static_cast<double>(geometry.Count(Location::Points));
  std::int64_t first = 0;
  const auto hideList = [&](GyrePlace place) {
    const Array* offsets = geometry.Find(place);
    const Array* ids = geometry.Find(IdsAfter(place));
    const std::int64_t count = std::min(geometry.ListCount(place), ghosts.rows - first);
    Hide(ghosts, first, count, ghost::kHiddenCell, [=](std::size_t row) {
      bool isHidden = false;
      const auto cell = static_cast<std::int64_t>(row);
      for (auto i = static_cast<std::int64_t>(offsets->At(cell));
           static_cast<double>(i) < offsets->At(cell + 1); ++i) {
        const double id = ids != nullptr && i >= 0 && i < ids->rows ? ids->At(i) : -1;
        if (!(id >= 0 && id < pointCount)) {
          throw Error("A cell of DestinationMesh has a point id that is out of range. Repair its source.");
        }
        isHidden = isHidden || isValid[static_cast<std::size_t>(id)] == 0;
      }
      return isHidden;
    });
    first += count;
  };
  if (geometry.kind == GYRE_UNSTRUCTURED) {
    hideList(GYRE_CELL_OFFSETS);
  } else {
    std::for_each(std::begin(kPolyDataOffsets), std::end(kPolyDataOffsets), hideList);
  }
}

} // namespace

void HideInvalidPoints(const Dataset& geometry, const std::uint8_t* isValid, Dataset& output) {
  const Array points = CopyGhosts(geometry, Location::Points);
  const Array cells = CopyGhosts(geometry, Location::Cells);
  Hide(points, 0, points.rows, ghost::kHiddenPoint, [=](std::size_t row) { return isValid[row] == 0; });
  (geometry.IsListed() ? HideListedCells : HideGridCells)(geometry, isValid, cells);
  output.Put(points);
  output.Put(cells);
}

} // namespace gyre
