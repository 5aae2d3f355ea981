#include "Runtime/Input/Boundary/CrossedSurfaces.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Runtime/Data/Geometry.h"
#include "Runtime/Input/Mesh/CellTypes.h"
#include "Runtime/VelocityName.h"

#include <cctype>
#include <iterator>
#include <set>
#include <sstream>

namespace gyre {
namespace {

using on_cpu::Box;
using on_cpu::Vec3;

/// A patch is crossed where the normal speed is more than this fraction of the speed. The flow through a wall
/// is only round-off, or the error of interpolating along a curved one.
constexpr double kMinNormalShare = 0.02;
constexpr double kMaxDisagreement = 0.25;
constexpr std::int64_t kSampledFaces = 4093;

/// Integrals over a patch.
struct PatchIntegrals {
  double area = 0;
  double speed = 0;
  double normalSpeed = 0;
  Vec3 velocity{};
  Box bounds;
  /// The number of the patch's blocks whose names say that they are interior.
  double namedInterior = 0;

  PatchIntegrals operator+(const PatchIntegrals& other) const {
    return {area + other.area,         speed + other.speed,   normalSpeed + other.normalSpeed,
            velocity + other.velocity, bounds + other.bounds, namedInterior + other.namedInterior};
  }
};

std::pair<const Array*, Location> FindVelocity(const Block& block) {
  std::pair<const Array*, Location> best{nullptr, Location::Cells};
  VelocityOdds bestOdds = VelocityOdds::Excluded;
  for (const Location location : {Location::Cells, Location::Points}) {
    for (const Array* array : block.data->Named(location)) {
      if (array->components / 2 == 1 && array->rows == block.Count(location) &&
          OddsOfVelocity(array->name) > bestOdds) {
        bestOdds = OddsOfVelocity(array->name);
        best = {array, location};
      }
    }
  }
  return best;
}

PatchIntegrals IntegrateFace(const Block& block, std::int64_t cell, const Array& array, Location location) {
  const std::vector<std::int64_t> corners = CornersOf(*block.data, cell);
  const auto count = static_cast<std::int64_t>(corners.size());
  const auto cornerAt = [&](std::int64_t k) { return PointAt(*block.data, corners[k]); };
  if (count < 2) {
    return {};
  }
  // The widest triangle on the first edge has the face's normal, in whatever order its points come.
  const Vec3 edge = cornerAt(1) - cornerAt(0);
  Vec3 normal{};
  Vec3 velocity{};
  Box bounds;
  for (std::int64_t k = 0; k < count; ++k) {
    bounds += Box::Around(cornerAt(k));
    const Vec3 spanned = Cross(edge, cornerAt(k) - cornerAt(0));
    normal = SquaredNorm(spanned) > SquaredNorm(normal) ? spanned : normal;
    Vec3 value{};
    array.ReadReals(location == Location::Cells ? cell : corners[k], 1, 3, value.items);
    velocity += value / static_cast<double>(count);
  }
  const bool isLine = count == 2 || DimensionOf(ShapeOfCell(*block.data, cell)) == 1;
  const double area = Norm(isLine ? edge : normal);
  const double flux = isLine ? Norm(Cross(velocity, edge)) : std::fabs(Dot(velocity, normal));
  return std::isfinite(flux) ? PatchIntegrals{area, Norm(velocity) * area, flux, velocity * area, bounds}
                             : PatchIntegrals();
}

/// Whether a block is named as Fluent and ICEM CFD name the faces between cells: "interior-fluid",
/// "default-interior", "int_fluid". Exports to EnSight and CGNS keep such a zone, and need not give it
/// values.
bool IsNamedInterior(const Block& block) {
  std::string name = block.names.empty() ? "" : block.names.back();
  std::transform(name.begin(), name.end(), name.begin(), [](unsigned char letter) {
    return static_cast<char>(std::isalpha(letter) != 0 ? std::tolower(letter) : ' ');
  });
  std::istringstream text(name);
  const std::set<std::string> words{std::istream_iterator<std::string>(text), {}};
  const auto has = [&](const char* word) { return words.count(word) > 0; };
  return (has("interior") || name.rfind("int ", 0) == 0) && !has("wall") && !has("walls") && !has("baffle");
}

/// Integrates over a sample of the block's faces among `cells`, which are in the mesh's numbering.
PatchIntegrals IntegrateBlock(const Block& block, const std::vector<Index>& cells) {
  const auto first = std::lower_bound(cells.begin(), cells.end(), block.firstCell);
  const auto last = std::lower_bound(first, cells.end(), block.firstCell + block.Count(Location::Cells));
  const auto [array, location] = FindVelocity(block);
  const std::int64_t faces = array != nullptr ? last - first : 0;
  PatchIntegrals sums;
  sums.namedInterior = IsNamedInterior(block) ? 1 : 0;
  for (std::int64_t face = 0; face < faces; face += 1 + faces / kSampledFaces) {
    sums = sums + IntegrateFace(block, first[face] - block.firstCell, *array, location);
  }
  return sums;
}

double GreatestFiniteNorm(const Array& vectors) {
  constexpr std::size_t kChunk = 4096;
  std::vector<double> greatest(1 + vectors.rows / kChunk);
  RunChunks(vectors.rows, kChunk, [&](std::size_t first, std::size_t last) {
    std::vector<Vec3> rows(last - first);
    vectors.ReadReals(first, rows.size(), 3, reinterpret_cast<double*>(rows.data()));
    double squared = 0;
    for (const Vec3& row : rows) {
      squared = IsFinite(row) ? std::max(squared, SquaredNorm(row)) : squared;
    }
    greatest[first / kChunk] = std::sqrt(squared);
  });
  return *std::max_element(greatest.begin(), greatest.end());
}

/// The greatest speed in the blocks of the highest dimension. Collective.
double MaxSpeedOfMesh(const std::vector<Block>& blocks) {
  std::array<double, 4> speeds{};
  for (const Block& block : blocks) {
    if (const Array* array = FindVelocity(block).first) {
      double& speed = speeds[std::max(block.Dimension(), 0)];
      speed = std::max(speed, GreatestFiniteNorm(*array));
    }
  }
  const double inVolumes = Ranks().Max(speeds[3]);
  return inVolumes > 0 ? inVolumes : Ranks().Max(speeds[2]);
}

bool AreSidesOfBaffle(const PatchIntegrals& a, const PatchIntegrals& b) {
  // The tolerance is wide, since the two patches may have been sampled at different faces.
  const double reach = 0.05 * Norm(a.bounds.high - a.bounds.low);
  return b.area > 0 && Norm(a.bounds.low - b.bounds.low) + Norm(a.bounds.high - b.bounds.high) < reach &&
         Norm(a.velocity / a.area - b.velocity / b.area) >
             kMaxDisagreement * std::max(a.speed / a.area, b.speed / b.area);
}

} // namespace

std::vector<Index> FindCrossedPatches(const std::vector<Block>& blocks, const InnerSurfaces& surfaces) {
  const std::vector<Index>& patches = surfaces.patches;
  if (patches.empty()) {
    return {};
  }
  std::vector<PatchIntegrals> own(patches.size());
  for (const Block& block : blocks) {
    if (const auto found = std::find(patches.begin(), patches.end(), block.patch); found != patches.end()) {
      own[found - patches.begin()] = own[found - patches.begin()] + IntegrateBlock(block, surfaces.cells);
    }
  }
  const std::vector<PatchIntegrals> integrals = Ranks().AllReduceEach(own, std::plus<>());
  std::vector<Index> crossed;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    const auto isOtherSide = [&](const PatchIntegrals& other) {
      return AreSidesOfBaffle(integrals[i], other);
    };
    if (integrals[i].normalSpeed > kMinNormalShare * integrals[i].speed &&
        std::none_of(integrals.begin(), integrals.end(), isOtherSide)) {
      crossed.push_back(patches[i]);
    }
  }
  // A velocity that the flow nowhere comes near is a fill value.
  const double reach = crossed.empty() ? 0 : 2 * MaxSpeedOfMesh(blocks);
  const auto hasFillValue = [&](Index patch) {
    const PatchIntegrals& sums =
        integrals[std::find(patches.begin(), patches.end(), patch) - patches.begin()];
    return sums.speed > reach * sums.area;
  };
  crossed.erase(std::remove_if(crossed.begin(), crossed.end(), hasFillValue), crossed.end());
  for (std::size_t i = 0; i < patches.size(); ++i) {
    if (integrals[i].namedInterior > 0 && std::count(crossed.begin(), crossed.end(), patches[i]) == 0) {
      crossed.push_back(patches[i]);
    }
  }
  std::sort(crossed.begin(), crossed.end());
  return crossed;
}

} // namespace gyre
