#include "Runtime/Filters/Core/VelocityReader.h"

#include "Runtime/Input/Boundary/Zones.h"
#include "Runtime/Input/Mesh/MeshMarshaller.h"

namespace gyre {

std::optional<VelocityStep> VelocityReader::operator()(double time) {
  pipeline_->MoveInput(port_, time);
  return ReadCurrent();
}

std::optional<VelocityStep> VelocityReader::ReadCurrent() {
  blocks_ = ListBlocks(pipeline_->Input(port_));
  if (!Ranks().Any(!blocks_.empty())) {
    return std::nullopt;
  }
  MarkZones(blocks_);
  const FieldSelection field =
      field_ ? FindField(blocks_, field_->name, field_->location, choice_.property, choice_.kind)
             : SelectField(blocks_, choice_);
  if (field.components == 0) {
    return std::nullopt;
  }
  DropBlocksWithout(field, blocks_);
  ApplyMask(mask_, field.name, blocks_);
  NumberBlocks(blocks_);
  if (!field_) {
    field_ = field;
    for (const Block& block : blocks_) {
      for (const Location location : {Location::Points, Location::Cells}) {
        firstRows_[{block.flatIndex, location, block.Count(location)}] = block.First(location);
      }
    }
  }
  return VelocityStep{MarshalMesh(blocks_, {}), MarshalField(field, blocks_)};
}

std::vector<BlockRows> VelocityReader::RowsOf(const std::vector<Block>& meshBlocks, Location location) const {
  std::vector<BlockRows> rows;
  for (const Block& block : meshBlocks) {
    const auto first = firstRows_.find({block.flatIndex, location, block.Count(location)});
    rows.push_back({block.First(location), first != firstRows_.end() ? first->second : kNone});
  }
  return rows;
}

} // namespace gyre
