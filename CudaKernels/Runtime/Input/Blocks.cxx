#include "Runtime/Input/Blocks.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Launch/HostThreads.h"
#include "Mesh/MeshInput.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Input/Mesh/CellTypes.h"

#include <algorithm>
#include <utility>

namespace gyre {
namespace {

int HighestCellDimension(const Array* types) {
  if (types == nullptr) {
    return kNone;
  }
  HostColumn<std::uint8_t> codes;
  AppendLookedUp(codes, *types, types->rows, ShapeCodes());
  constexpr std::size_t kChunk = 65536;
  std::vector<Shape> highest(DivideRoundingUp(codes.Rows(), kChunk) + 1, Shape::Empty);
  RunChunks(codes.Rows(), kChunk, [&](std::size_t first, std::size_t last) {
    std::vector<std::uint8_t> chunk(last - first);
    codes.Read(first, chunk.size(), chunk.data());
    Shape shape = Shape::Empty;
    for (const std::uint8_t code : chunk) {
      shape = std::max(shape, ShapeOfCode(code));
    }
    highest[first / kChunk] = shape;
  });
  return DimensionOf(*std::max_element(highest.begin(), highest.end()));
}

int DimensionOfCells(const Dataset& data) {
  if (data.kind == GYRE_UNSTRUCTURED) {
    return HighestCellDimension(data.Find(GYRE_CELL_TYPES));
  }
  if (data.kind == GYRE_POLY_DATA) {
    if (data.ListCount(GYRE_POLYGON_OFFSETS) + data.ListCount(GYRE_STRIP_OFFSETS) > 0) {
      return 2;
    }
    return data.ListCount(GYRE_LINE_OFFSETS) > 0 ? 1 : 0;
  }
  int axes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    axes += data.PointsAlong(axis) > 1 ? 1 : 0;
  }
  return axes;
}

Block BlockAt(const Data& input, int node) {
  Block block{input.nodes[node], node, input.nodes[node]->id};
  for (int at = node; at != kNone; at = input.nodes[at]->parent) {
    const Dataset& holder = *block.holders.emplace_back(input.nodes[at]);
    if (holder.name) {
      block.names.insert(block.names.begin(), *holder.name);
    }
    for (const Array& array : holder.arrays) {
      if (array.place == GYRE_ALIAS) {
        block.aliases.push_back(array.texts);
      }
    }
  }
  block.label.key = block.names.empty() ? Text(block.flatIndex) : PathOf(block.names);
  return block;
}

} // namespace

std::string PathOf(const Names& names) {
  std::string path;
  for (const std::string& name : names) {
    path += "/" + name;
  }
  return path;
}

std::string Block::Label() const {
  if (node == 0) {
    return "the input";
  }
  return names.empty() ? Text("block ", flatIndex) : Text("block '", names.back(), "'");
}

const Array* Block::FindFieldArray(const char* name) const {
  for (const auto& holder : holders) {
    if (const Array* array = holder->Find(GYRE_FIELD_DATA, name)) {
      return array;
    }
  }
  return nullptr;
}

bool Block::IsZone() const {
  return (cellFlags & flag::kZone) != 0;
}

int Block::Dimension() const {
  if (!knownDimension) {
    knownDimension = DimensionOfCells(*data);
  }
  return *knownDimension;
}

Storage StorageOf(const Block& block) {
  if (block.data->kind == GYRE_CURVILINEAR) {
    return Storage::Curvilinear;
  }
  return block.data->IsListed() ? Storage::Listed : Storage::Implicit;
}

std::vector<Block> ListBlocks(const Data& input) {
  CheckedIndex(input.Count(Location::Points), "points");
  CheckedIndex(input.Count(Location::Cells), "cells");
  std::vector<Block> blocks;
  for (std::size_t node = 0; node < input.nodes.size(); ++node) {
    if (input.nodes[node]->Count(Location::Points) > 0) {
      blocks.push_back(BlockAt(input, static_cast<int>(node)));
    }
  }
  return blocks;
}

std::size_t CountInputRows(const std::vector<Block>& blocks, Location location) {
  const auto added =
      std::find_if(blocks.begin(), blocks.end(), [](const Block& block) { return block.node == kNone; });
  return added == blocks.end() ? SIZE_MAX : added->First(location);
}

void NumberBlocks(std::vector<Block>& blocks) {
  std::stable_sort(blocks.begin(), blocks.end(),
                   [](const Block& a, const Block& b) { return StorageOf(a) < StorageOf(b); });
  Index points = 0;
  Index cells = 0;
  for (Block& block : blocks) {
    block.firstPoint = std::exchange(points, points + static_cast<Index>(block.Count(Location::Points)));
    block.firstCell = std::exchange(cells, cells + static_cast<Index>(block.Count(Location::Cells)));
  }
}

} // namespace gyre
