#include "Runtime/Interface/Translation.h"

#include "Core/Exec/Error.h"

namespace gyre {
namespace {

Array ArrayFromHost(const GyreArray& given) {
  const std::string name = given.name != nullptr ? given.name : "";
  const bool isKnown =
      given.place >= 0 && given.place <= GYRE_ALIAS && given.type > 0 && given.type <= GYRE_UINT64;
  const auto type = isKnown ? static_cast<GyreType>(given.type) : GYRE_VOID;
  const bool takesText = given.place == GYRE_FIELD_DATA || given.place == GYRE_ALIAS;
  if (type == GYRE_TEXT ? !takesText : SizeOf(type) == 0) {
    throw Error(Text("The array '", name, "' is of a type or in a place that Gyre does not know."));
  }
  const bool holdsIds = given.place >= GYRE_CELL_TYPES && given.place <= GYRE_FACE_POINTS;
  const bool hasValues = given.values != nullptr || (given.read != nullptr && type != GYRE_TEXT);
  if (given.rows < 0 || given.components < 1 || (holdsIds && given.components > 1) ||
      (given.rows > 0 && !hasValues)) {
    throw Error(Text("The array '", name, "' has no values, or a shape that does not fit its place."));
  }
  Array array{
      name,       static_cast<GyrePlace>(given.place), type, given.rows, given.components, given.roles,
      given.stamp};
  if (type != GYRE_TEXT) {
    array.values = given.values;
    array.read = given.read;
    array.source = given.source;
  }
  for (std::int64_t i = 0; type == GYRE_TEXT && i < given.rows; ++i) {
    array.texts.emplace_back(static_cast<const char* const*>(given.values)[i]);
  }
  return array;
}

} // namespace

Data FromHost(const GyreData& data) {
  if (data.block_count < 1) {
    throw Error("An input has no block. Describe an empty one as a group.");
  }
  Data own{{}, OptionalTime(data.time), data.stamp};
  for (int node = 0; node < data.block_count; ++node) {
    const GyreBlock& block = data.blocks[node];
    if (block.parent < kNone || block.parent >= node || block.kind < 0 || block.kind > GYRE_TABLE) {
      throw Error(Text("Block ", node, " of an input is of an unknown kind, or comes before its parent."));
    }
    Dataset dataset{static_cast<GyreKind>(block.kind), {}, block.lattice, {}, block.parent,
                    static_cast<unsigned>(block.id)};
    if (block.name != nullptr) {
      dataset.name = block.name;
    }
    dataset.arrays.reserve(block.array_count);
    for (int i = 0; i < block.array_count; ++i) {
      dataset.arrays.push_back(ArrayFromHost(block.arrays[i]));
    }
    own.nodes.push_back(std::make_shared<const Dataset>(std::move(dataset)));
  }
  return own;
}

DescribedOutput::DescribedOutput(const Output& output) {
  for (const Dataset& block : output.blocks) {
    std::vector<GyreArray>& arrays = arrays_.emplace_back();
    for (const Array& array : block.arrays) {
      arrays.push_back(Describe(array));
    }
    blocks_.push_back({nullptr, arrays.data(), static_cast<std::int32_t>(arrays.size()), block.kind, kNone, 0,
                       block.lattice});
  }
  data = {blocks_.data(), static_cast<std::int32_t>(blocks_.size()), output.keeps,
          output.time.value_or(kNoTime), 0};
}

GyreArray DescribedOutput::Describe(const Array& array) {
  const void* values = array.values;
  if (array.type == GYRE_TEXT) {
    std::vector<const char*>& texts = texts_.emplace_back();
    for (const std::string& text : array.texts) {
      texts.push_back(text.c_str());
    }
    values = texts.data();
  }
  return {array.name.empty() ? nullptr : array.name.c_str(),
          values,
          nullptr,
          const_cast<Array*>(&array),
          array.rows,
          0,
          array.components,
          array.type,
          array.place,
          array.roles};
}

} // namespace gyre
