#include "Runtime/Filters/Materials/FractionArrays.h"

#include "Core/Exec/Error.h"
#include "Runtime/Output/CarriedArrays.h"

#include <map>

namespace gyre {

FractionArrays FindFractionArrays(const std::vector<Block>& blocks, int dimension,
                                  std::vector<std::string> names) {
  std::map<std::string, CarriedArray> arrays;
  std::vector<std::string> numbered;
  std::vector<std::string> phases;
  for (const CarriedArray& array : AgreeOnArrays(blocks, dimension)) {
    if (array.location == Location::Cells) {
      arrays.emplace(array.name, array);
    }
  }
  for (const auto& [name, array] : arrays) {
    if (array.components == 1 && (MaterialIdIn(name) != kNone || IsPhaseFraction(name))) {
      (MaterialIdIn(name) != kNone ? numbered : phases).push_back(name);
    }
  }
  names = names.empty() ? (numbered.empty() ? phases : numbered) : names;
  if (names.empty()) {
    throw Error(
        "The input has no cell array named VolumeFraction_<id> or alpha.<phase> in all its blocks. Apply "
        "GyreVolumeFractions first, or set FractionArrays.");
  }
  const auto find = [&](const std::string& name, int components) {
    const auto entry = arrays.find(name);
    return entry != arrays.end() && entry->second.components == components ? &entry->second : nullptr;
  };
  const bool areNumbered = std::none_of(names.begin(), names.end(),
                                        [](const std::string& name) { return MaterialIdIn(name) == kNone; });
  FractionArrays found;
  for (const std::string& name : names) {
    const CarriedArray* fractions = find(name, 1);
    if (fractions == nullptr || std::count(names.begin(), names.end(), name) > 1) {
      throw Error(Text(
          "FractionArrays names '", name,
          fractions != nullptr
              ? "' twice. Name it once."
              : "', which is not a cell array of one component in all blocks of the mesh. Choose another."));
    }
    const Index id = areNumbered ? MaterialIdIn(name) : static_cast<Index>(found.fields.size() + 1);
    const CarriedArray* centroids =
        MaterialIdIn(name) == kNone ? nullptr : find(CentroidName(MaterialIdIn(name)), 3);
    found.fields.push_back({id, ColumnOf(*fractions, blocks),
                            centroids != nullptr ? ColumnOf(*centroids, blocks) : HostColumn<double>(3)});
    found.areSingle = found.areSingle || fractions->type == GYRE_FLOAT32;
    found.lacksCentroids = centroids == nullptr && found.lacksCentroids.empty() ? name : found.lacksCentroids;
  }
  std::sort(found.fields.begin(), found.fields.end(),
            [](const MaterialField& a, const MaterialField& b) { return a.id < b.id; });
  return found;
}

} // namespace gyre
