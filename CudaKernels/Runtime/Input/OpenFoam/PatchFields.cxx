#include "Runtime/Input/OpenFoam/PatchFields.h"

#include "Core/Exec/Error.h"

#include <cmath>
#include <regex>
#include <set>

namespace gyre::foam {
namespace {

/// A symmetric tensor is xx xy xz yy yz zz in OpenFOAM, and xx yy zz xy yz xz in VTK.
std::vector<double> InVtkOrder(const std::vector<double>& numbers, int width) {
  constexpr std::array kSources{0, 3, 5, 1, 4, 2};
  std::vector<double> ordered = numbers;
  for (std::size_t i = 0;
       width == static_cast<int>(kSources.size()) && i < numbers.size() - numbers.size() % width; ++i) {
    ordered[i] = numbers[i - i % width + kSources[i % width]];
  }
  return ordered;
}

bool HasValuesOf(const Entry& file, const Array& array) {
  const Entry* internal = file.Find("internalField");
  const int width = array.components;
  const std::vector<double> head =
      InVtkOrder(internal != nullptr ? internal->numbers : std::vector<double>(), width);
  if (head.empty() || head.size() % width != 0) {
    return false;
  }
  const std::size_t wanted =
      head.size() == static_cast<std::size_t>(width) ? kHeadItems * width : head.size();
  for (std::size_t i = 0; i < std::min<std::size_t>(wanted, array.rows * width); ++i) {
    const double expected = head[i % head.size()];
    const double value = array.At(static_cast<std::int64_t>(i / width), static_cast<int>(i % width));
    if (std::fabs(value - expected) > 1e-6 * std::fabs(expected) + 1e-37) {
      return false;
    }
  }
  return true;
}

const Entry* EntryOf(const Entry& file, const Entry& patch) {
  const Entry* all = file.Find("boundaryField");
  return all != nullptr ? all->FindForPatch(patch.key, patch.WordsOf("inGroups")) : nullptr;
}

} // namespace

bool HasJump(const Entry& file, const Entry& patch) {
  const Entry* entry = EntryOf(file, patch);
  return entry != nullptr && (entry->Find("jump") != nullptr || entry->Find("jumpTable") != nullptr);
}

bool HasMass(const Entry& file) {
  std::string dimensions;
  for (const std::string& word : file.WordsOf("dimensions")) {
    dimensions += word + ' ';
  }
  // Exponents start with that of the mass. Newer versions also take units and names.
  return std::regex_search(dimensions, std::regex(R"(^\[? ?1\b|kg|Pa|\bpressure|\bmass)"));
}

PatchField ReadPatchField(const Entry& file, const Entry& patch, int width) {
  static const std::set<std::string> kSlipTypes{"slip", "symmetry", "symmetryPlane"};
  const Entry* entry = EntryOf(file, patch);
  const std::string patchType = patch.WordOf("type");
  if (entry == nullptr || patchType == "empty" || patchType == "wedge" || kSlipTypes.count(patchType) > 0) {
    return {};
  }
  const std::string type = entry->WordOf("type");
  const Entry* numbers = entry->Find("value");
  PatchField field{BoundaryCondition::Dirichlet, {}};
  if (type == "zeroGradient" || type == "noSlip" || kSlipTypes.count(type) > 0) {
    field.condition = type == "zeroGradient"
                          ? BoundaryCondition::Neumann
                          : (type == "noSlip" ? BoundaryCondition::NoSlip : BoundaryCondition::Slip);
    return field;
  }
  if (numbers == nullptr || type == "fixedGradient") {
    numbers = entry->Find("gradient");
    field.condition = BoundaryCondition::Neumann;
  }
  if (numbers == nullptr || !numbers->HasPlainNumbers() || patch.WordOf("nFaces") == "0") {
    field.condition = BoundaryCondition::None;
    return field;
  }
  field.numbers = InVtkOrder(numbers->numbers, width);
  const Entry* faces = patch.Find("nFaces");
  const auto tuples = static_cast<double>(field.numbers.size()) / width;
  if (tuples != 1 && (faces == nullptr || faces->numbers != std::vector{tuples})) {
    throw Error(Text("its values on the patch '", patch.key, "' are not one a face"));
  }
  return field;
}

std::vector<const Entry*> ReadFieldFiles(Region& region, const Block& mesh, const FieldSelection& field,
                                         BoundaryFindings& findings) {
  // The reader may add the dimensions to a name.
  const std::string name = field.name.substr(0, field.name.find(" ["));
  const Array* inCells = mesh.Find(Location::Cells, field.name);
  bool exists = false;
  for (const TimeFolder& time : std::vector(region.times)) {
    std::vector<const Entry*> files;
    for (const fs::path& part : region.parts) {
      const fs::path file = name.find('/') == std::string::npos
                                ? FindFile(part / time.name / fs::u8path(region.name) / fs::u8path(name))
                                : "";
      if (file.empty()) {
        break;
      }
      const Entry& read = ReadDictionaryOnce(file, findings);
      exists = true;
      if (files.empty() && inCells != nullptr && !HasValuesOf(read, *inCells)) {
        break;
      }
      files.push_back(&read);
    }
    if (files.size() == region.parts.size()) {
      region.times = {time};
      return files;
    }
  }
  if (exists) {
    throw Error("the input's values are not the case's");
  }
  return {};
}

} // namespace gyre::foam
