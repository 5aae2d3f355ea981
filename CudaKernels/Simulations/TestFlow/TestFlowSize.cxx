#include "Core/Exec/Error.h"
#include "Simulations/TestFlow/TestFlow.h"

namespace gyre {

void CheckTestFlowSize(const TestFlowOptions& options) {
  double cubes = 1;
  double corners = 1;
  for (int axis = 0; axis < 3; ++axis) {
    cubes *= options.last[axis] - options.first[axis];
    corners *= options.last[axis] - options.first[axis] + 1.0;
  }
  struct PerCube {
    double points;
    double cells;
    double entries;
  };
  // In the order of TestCells. A polyhedron's largest list is its face stream.
  constexpr PerCube kPerCube[] = {
      {1, 6, 24}, {1, 1, 8}, {4.0 / 3, 11.0 / 3, 56.0 / 3}, {2, 1, 39}, {1, 1, 0}};
  const PerCube& each = kPerCube[static_cast<int>(options.cells)];
  try {
    CheckedIndex(corners * each.points, "points");
    CheckedIndex(cubes * each.entries, "connectivity entries");
    const double vectors =
        cubes * each.cells + corners * each.points * (options.cells == TestCells::Image ? 1 : 2);
    const double ids = options.cells == TestCells::Image ? 0 : cubes * (each.cells + each.entries);
    RequireHostMemory(
        static_cast<std::size_t>(vectors * 3 * static_cast<double>(SizeOf(options.type)) + ids * 8));
  } catch (const Error& error) {
    throw Error(Text("Resolution ", options.resolution, " is too high. ", error.what()));
  }
}

} // namespace gyre
