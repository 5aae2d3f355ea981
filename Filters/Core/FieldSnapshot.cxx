#include "Core/FieldSnapshot.h"

#include "Core/Exec/Run.h"
#include "Input/Boundary/Zones.h"

#include <vtkDataSetAttributes.h>
#include <vtkIdList.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace gyre {
namespace {

/// The blocks' sizes, and some of their points. Readers make new arrays for each step, so those cannot tell.
std::vector<double> FingerprintOf(const std::vector<Block>& blocks) {
  constexpr vtkIdType kSampledPoints = 4093;
  std::vector<double> print;
  for (const Block& block : blocks) {
    const vtkIdType points = block.Count(Location::Points);
    print.insert(print.end(),
                 {static_cast<double>(points), static_cast<double>(block.Count(Location::Cells))});
    for (vtkIdType p = 0; p < points; p += 1 + points / kSampledPoints) {
      print.resize(print.size() + 3);
      block.data->GetPoint(p, &print[print.size() - 3]);
    }
  }
  return print;
}

std::vector<double> ReadWhole(const HostColumn<double>& column) {
  std::vector<double> values(column.Rows() * column.Width());
  column.Read(0, column.Rows(), values.data());
  return values;
}

/// Temporal Interpolator blends the points too, which rounds those that stay.
bool AreAlike(const std::vector<double>& a, const std::vector<double>& b) {
  constexpr double kRounding = 8 * std::numeric_limits<double>::epsilon();
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](double x, double y) {
    return x == y || std::fabs(x - y) <= kRounding * std::fabs(x) || (std::isnan(x) && std::isnan(y));
  });
}

/// Whether each point or cell is neither masked out nor blanked.
std::vector<bool> ValidRows(const Block& block, Location location, const std::string& maskName) {
  vtkDataArray* mask = block.Attributes(location)->GetArray(maskName.c_str());
  vtkDataArray* ghosts = block.Attributes(location)->GetArray(vtkDataSetAttributes::GhostArrayName());
  const int hidden = location == Location::Points ? int{vtkDataSetAttributes::HIDDENPOINT}
                                                  : int{vtkDataSetAttributes::HIDDENCELL};
  std::vector<bool> valid(block.Count(location), true);
  for (vtkDataArray* array : {mask, ghosts}) {
    for (vtkIdType row = 0;
         array != nullptr && row < std::min(array->GetNumberOfTuples(), block.Count(location)); ++row) {
      const double value = array->GetComponent(row, 0);
      valid[row] =
          valid[row] && (array == mask ? std::fabs(value) > 0 : (static_cast<int>(value) & hidden) == 0);
    }
  }
  return valid;
}

/// A cell needs all its points, and a point one of its cells.
std::vector<bool> UsableRows(const Block& block, Location location, const std::string& maskName) {
  const bool onPoints = location == Location::Points;
  std::vector<bool> usable = ValidRows(block, location, maskName);
  const std::vector<bool> others = ValidRows(block, onPoints ? Location::Cells : Location::Points, maskName);
  if (block.Attributes(location)->HasArray(maskName.c_str()) != 0 ||
      std::find(others.begin(), others.end(), false) == others.end()) {
    return usable;
  }
  std::vector<bool> isSupported(usable.size(), !onPoints);
  vtkNew<vtkIdList> points;
  for (vtkIdType c = 0; c < block.Count(Location::Cells); ++c) {
    block.data->GetCellPoints(c, points);
    for (const vtkIdType p : *points) {
      if (p >= 0 && p < block.Count(Location::Points) && (onPoints ? others[c] : !others[p])) {
        isSupported[onPoints ? p : c] = onPoints;
      }
    }
  }
  std::transform(usable.begin(), usable.end(), isSupported.begin(), usable.begin(), std::logical_and<>());
  return usable;
}

} // namespace

bool Snapshot::HasMeshOf(const Snapshot& other) const {
  return !Ranks().Any(!AreAlike(fingerprint, other.fingerprint));
}

Snapshot TakeSnapshot(const FieldSelection& field, std::vector<Block> blocks, const std::string& maskName) {
  MarkZones(blocks);
  DropBlocksWithout(field, blocks);
  NumberBlocks(blocks);
  Snapshot snapshot{ReadWhole(MarshalField(field, blocks).values), FingerprintOf(blocks)};
  for (const Block& block : blocks) {
    snapshot.firstRows[block.flatIndex] = block.First(field.location);
    const std::vector<bool> usable = UsableRows(block, field.location, maskName);
    for (std::size_t row = 0; row < usable.size(); ++row) {
      if (!usable[row]) {
        std::fill_n(&snapshot.vectors[3 * (block.First(field.location) + row)], 3, std::nan(""));
      }
    }
  }
  return snapshot;
}

} // namespace gyre
