#include "Runtime/Filters/Loads/Cutters.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"
#include "Runtime/Data/Geometry.h"
#include "Runtime/Input/Mesh/BlockSurface.h"

namespace gyre {
namespace {

constexpr std::size_t kCuttersBetweenPolls = 1 << 14;

void AppendCutters(const Block& block, Index surface, std::vector<Cutter>& cutters) {
  const bool isSingle = block.data->HasPoints() && block.data->Find(GYRE_POINTS)->type == GYRE_FLOAT32;
  Cutter cutter{{},
                isSingle ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon(),
                3,
                surface};
  // This checks the cells of lines too.
  const PolygonSoup soup = TriangulateBlocks({block});
  for (std::size_t first = 0; first < soup.polygons.size(); first += 4) {
    for (int k = 0; k < 3; ++k) {
      std::copy_n(soup.points[soup.polygons[first + 1 + k]].begin(), 3, cutter.corners[k]);
    }
    cutters.push_back(cutter);
    if (cutters.size() % kCuttersBetweenPolls == 0) {
      Run::Current().Poll();
    }
  }
  cutter.cornerCount = 2;
  for (std::int64_t cell = 0; block.Dimension() == 1 && cell < block.Count(Location::Cells); ++cell) {
    const std::vector<std::int64_t> ids = CornersOf(*block.data, cell);
    for (std::size_t k = 1; k < ids.size(); ++k) {
      std::copy_n(PointAt(*block.data, ids[k - 1]).items, 3, cutter.corners[0]);
      std::copy_n(PointAt(*block.data, ids[k]).items, 3, cutter.corners[1]);
      cutters.push_back(cutter);
    }
  }
}

/// A triangle's area, or a segment's length, as a vector that changes its sign with the winding.
on_cpu::Vec3 ExtentOf(const Cutter& cutter) {
  const auto edge = [&](int k) {
    const auto& corners = cutter.corners;
    return on_cpu::Vec3{corners[k][0] - corners[0][0], corners[k][1] - corners[0][1],
                        corners[k][2] - corners[0][2]};
  };
  return cutter.cornerCount == 3 ? Cross(edge(1), edge(2)) : edge(1);
}

/// ParaView's Slice winds the polygons in polyhedra at random. Such a surface is made to face along the axis
/// that it is most nearly normal to.
void AlignIfFlat(std::vector<Cutter>& cutters) {
  on_cpu::Vec3 axis{};
  for (const Cutter& cutter : cutters) {
    axis = SquaredNorm(ExtentOf(cutter)) > SquaredNorm(axis) ? ExtentOf(cutter) : axis;
  }
  axis = Normalized(axis);
  double total = 0;
  double projected = 0;
  double balance = 0;
  for (const Cutter& cutter : cutters) {
    total += Norm(ExtentOf(cutter));
    projected += std::fabs(Dot(ExtentOf(cutter), axis));
    balance += Dot(ExtentOf(cutter), axis);
  }
  if (projected < (1 - 1e-4) * total) {
    return;
  }
  if (std::fabs(balance) < (1 - 1e-4) * total) {
    balance = std::max({axis[0], axis[1], axis[2]}) == MaxAbs(axis) ? 1 : -1;
  }
  for (Cutter& cutter : cutters) {
    if (Dot(ExtentOf(cutter), axis) * balance < 0) {
      std::swap(cutter.corners[0], cutter.corners[1]);
    }
  }
}

} // namespace

std::vector<Cutter> GatherCutters(const std::vector<Block>& blocks, const std::string& name, Index surface,
                                  int meshDimension) {
  std::vector<Cutter> own;
  for (const Block& block : blocks) {
    if (block.Dimension() == 3) {
      throw Error(Text("'", name, "' has 3D cells. Give Surfaces a plane, a slice or another surface."));
    }
    try {
      AppendCutters(block, surface, own);
    } catch (const Error& cause) {
      throw Error(Text("'", name, "' is broken. ", cause.what()));
    }
  }
  std::vector<Cutter> cutters = Joined(Ranks().AllGatherLists(own));
  const auto isSegment = [](const Cutter& cutter) { return cutter.cornerCount == 2; };
  if (!std::all_of(cutters.begin(), cutters.end(), isSegment)) {
    cutters.erase(std::remove_if(cutters.begin(), cutters.end(), isSegment), cutters.end());
  } else if (!cutters.empty() && meshDimension == 3) {
    throw Error(Text("'", name,
                     "' has only lines, and nothing flows through a line in a 3D mesh. Give Surfaces a plane "
                     "or a slice."));
  }
  if (std::any_of(cutters.begin(), cutters.end(),
                  [](const Cutter& cutter) { return !IsFinite(ExtentOf(cutter)); })) {
    throw Error(Text("'", name, "' has a point that is not a finite number. Remove it."));
  }
  AlignIfFlat(cutters);
  Run::Current().Poll();
  return cutters;
}

} // namespace gyre
