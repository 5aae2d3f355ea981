#include "Analysis/InterfaceReconstruction/MaterialScan.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"

#include <cmath>

namespace gyre {
namespace {

constexpr std::size_t kChunk = 4096;
constexpr double kNotGiven = std::numeric_limits<double>::quiet_NaN();

/// Appends the cells' portions to `found`, whose offsets count from its own start.
void ScanChunk(const std::vector<MaterialField>& fields, const ReconstructionOptions& options,
               std::size_t first, std::size_t count, Index* labels, MaterialScan& found) {
  std::vector<double> fractions(fields.size() * count);
  for (std::size_t m = 0; m < fields.size(); ++m) {
    fields[m].fractions.Read(first, count, &fractions[m * count]);
  }
  std::vector<std::pair<std::size_t, double>> present;
  for (std::size_t i = 0; i < count; ++i) {
    present.clear();
    double given = 0;
    double kept = 0;
    for (std::size_t m = 0; m < fields.size(); ++m) {
      const double fraction = std::clamp(fractions[m * count + i], 0.0, 1.0);
      given += fraction;
      if (fraction > options.smallestFraction) {
        present.emplace_back(m, fraction);
        kept += fraction;
      }
    }
    const bool hasRest = fields[0].id != 0 && 1 - given > options.smallestRest;
    const std::size_t materials = present.size() + (hasRest ? 1 : 0);
    if (materials == 0 || std::isnan(given)) {
      labels[i] = MaterialScan::kUnknown;
      continue;
    }
    if (materials == 1) {
      labels[i] = hasRest ? 0 : fields[present[0].first].id;
      continue;
    }
    labels[i] = MaterialScan::kMixed;
    if (hasRest) {
      kept += 1 - given;
      found.portions.push_back({(1 - given) / kept, {kNotGiven, kNotGiven, kNotGiven}, 0, 0});
    }
    for (const auto& [m, fraction] : present) {
      Portion& portion = found.portions.emplace_back(Portion{fraction / kept, {}, 0, fields[m].id});
      if (options.method == ReconstructionMethod::MomentOfFluid) {
        fields[m].centroids.Read(first + i, 1, portion.centroidOrNormal);
      }
    }
    found.mixedCells.push_back(static_cast<Index>(first + i));
    found.offsets.push_back(static_cast<Index>(found.portions.size()));
  }
}

} // namespace

MaterialScan ScanMaterials(const std::vector<MaterialField>& fields, const ReconstructionOptions& options) {
  const ProfiledStep step("find mixed cells");
  MaterialScan scan;
  scan.materials.resize(fields[0].id != 0 ? 1 : 0);
  for (const MaterialField& field : fields) {
    scan.materials.push_back(field.id);
  }
  // A vector would first be cleared by one thread, page by small page.
  const std::size_t count = fields[0].fractions.Rows();
  const std::shared_ptr<Index> labels(static_cast<Index*>(AllocateHost(count * sizeof(Index))), FreeHost);
  scan.labels.Append(count, [labels](std::size_t first, std::size_t rows, Index* out) {
    std::copy_n(labels.get() + first, rows, out);
  });
  std::vector<MaterialScan> chunks(DivideRoundingUp(count, kChunk));
  RunChunks(count, kChunk, [&](std::size_t first, std::size_t last) {
    ScanChunk(fields, options, first, last - first, labels.get() + first, chunks[first / kChunk]);
  });
  for (const MaterialScan& chunk : chunks) {
    const Index start = scan.offsets.back();
    CheckedIndex(static_cast<double>(start + chunk.portions.size()), "pieces");
    std::transform(chunk.offsets.begin() + 1, chunk.offsets.end(), std::back_inserter(scan.offsets),
                   [start](Index offset) { return start + offset; });
    scan.mixedCells.insert(scan.mixedCells.end(), chunk.mixedCells.begin(), chunk.mixedCells.end());
    scan.portions.insert(scan.portions.end(), chunk.portions.begin(), chunk.portions.end());
  }
  return scan;
}

} // namespace gyre
