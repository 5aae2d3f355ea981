#include "Lines/Seeds.h"

#include "Core/Exec/Error.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>

#include <cmath>

namespace gyre {

std::vector<Seed> GatherSeeds(vtkDataObject* source) {
  const ProfiledStep step("gather seeds");
  std::vector<Seed> own;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(source)) {
    const std::size_t first = own.size();
    RequireRoomForSeeds(static_cast<double>(first + block->GetNumberOfPoints()), "seeds", "Use fewer.");
    own.resize(first + block->GetNumberOfPoints());
    for (std::size_t i = first; i < own.size(); ++i) {
      block->GetPoint(static_cast<vtkIdType>(i - first), own[i].data());
    }
  }
  if (Ranks().Size() == 1) {
    return own;
  }
  const auto isNumber = [](const Seed& seed) { return !std::isnan(seed[0] + seed[1] + seed[2]); };
  std::vector<Seed> all;
  for (const std::vector<Seed>& ofRank : Ranks().AllGatherLists(own)) {
    std::vector<Seed> earlier;
    if (!ofRank.empty()) {
      std::copy_if(all.begin(), all.end(), std::back_inserter(earlier), isNumber);
      std::sort(earlier.begin(), earlier.end());
    }
    std::copy_if(ofRank.begin(), ofRank.end(), std::back_inserter(all), [&](const Seed& seed) {
      return !isNumber(seed) || !std::binary_search(earlier.begin(), earlier.end(), seed);
    });
  }
  CheckedIndex(static_cast<double>(all.size()), "seeds");
  return all;
}

} // namespace gyre
