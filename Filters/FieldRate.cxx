#include "FieldRate.h"

#include "FieldSelection.h"
#include "Input/Zones.h"
#include "TimeSteps.h"

#include <vtkAlgorithm.h>
#include <vtkDataSetAttributes.h>
#include <vtkIdList.h>
#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

namespace gyre {
namespace {

/// The slope at `time` of the polynomial that is 1 at times[k] and 0 at the others.
double SlopeWeight(const std::vector<double>& times, std::size_t k, double time) {
  double slope = 0;
  for (std::size_t m = 0; m < times.size(); ++m) {
    double term = m == k ? 0 : 1 / (times[k] - times[m]);
    for (std::size_t j = 0; j < times.size(); ++j) {
      term *= j == k || j == m ? 1 : (time - times[j]) / (times[k] - times[j]);
    }
    slope += term;
  }
  return slope;
}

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

bool AreAlike(const std::vector<double>& a, const std::vector<double>& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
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

/// One time step's vectors, NaN in its holes.
struct Snapshot {
  std::vector<double> vectors;
  std::vector<double> fingerprint;
  std::map<unsigned, Index> firstRows{};
};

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

/// A step other than the current one.
struct OtherStep {
  double interval;
  /// In the derivative through all steps.
  double weight;
  std::vector<double> vectors;
};

/// Where some step has a hole, the nearest that has none gives a difference of first order.
std::vector<double> RatesOf(std::vector<double> values, std::vector<OtherStep> others) {
  std::sort(others.begin(), others.end(), [](const OtherStep& a, const OtherStep& b) {
    return std::fabs(a.interval) < std::fabs(b.interval);
  });
  for (std::size_t i = 0; i < values.size(); ++i) {
    // The weights add up to zero, so differences from the current step do, and steady flow gives exactly 0.
    double rate = 0;
    for (const OtherStep& other : others) {
      rate += other.weight * (other.vectors[i] - values[i]);
    }
    for (auto other = others.begin(); other != others.end() && !std::isfinite(rate); ++other) {
      rate = (other->vectors[i] - values[i]) / other->interval;
    }
    values[i] = rate;
  }
  return values;
}

} // namespace

std::optional<FieldInput> FieldRate::AsInput(const std::vector<Block>& blocks) const {
  if (!location) {
    return std::nullopt;
  }
  FieldInput input{*location, HostColumn<double>(3), HostColumn<std::uint8_t>()};
  for (const Block& block : blocks) {
    if (const auto first = firstRows.find(block.flatIndex); first != firstRows.end()) {
      input.values.AppendInPlace(block.Count(*location), values.data() + std::size_t{3} * first->second);
    } else {
      input.values.AppendConstant(block.Count(*location), 0);
    }
  }
  return input;
}

FieldRate DifferentiateInTime(vtkAlgorithm* filter, const char* property, const std::string& maskName) {
  using Pipeline = vtkStreamingDemandDrivenPipeline;
  vtkInformation* request = filter->GetInputInformation(0, 0);
  const TimeSteps steps(request);
  if (!steps.IsUnsteady()) {
    return {};
  }
  const double asked = request->Has(Pipeline::UPDATE_TIME_STEP()) != 0
                           ? request->Get(Pipeline::UPDATE_TIME_STEP())
                           : steps.First();
  // A reader may answer with a step near the time asked for. Ranks without data may not say which.
  vtkInformation* stamp = filter->GetInputDataObject(0, 0)->GetInformation();
  const double given =
      stamp->Has(vtkDataObject::DATA_TIME_STEP()) != 0 ? stamp->Get(vtkDataObject::DATA_TIME_STEP()) : asked;
  const double now = std::clamp(Ranks().AllGather(given)[0], steps.First(), steps.Last());
  const std::vector<Block> blocks = ListBlocks(filter->GetInputDataObject(0, 0));
  if (!Ranks().Any(!blocks.empty())) {
    return {};
  }
  const FieldSelection field =
      SelectField(blocks, filter->GetInputArrayInformation(0), property, FieldKind::Vector);
  Snapshot current = TakeSnapshot(field, blocks, maskName);

  std::vector<OtherStep> others;
  bool hasMeshChanged = false;
  const std::vector<double> times = steps.Around(now);
  try {
    for (std::size_t k = 0; k < times.size() && !hasMeshChanged; ++k) {
      if (times[k] == now) {
        continue;
      }
      UpdateInputAt(filter, 0, times[k]);
      const std::vector<Block> then = ListBlocks(filter->GetInputDataObject(0, 0));
      const bool hasField =
          FindField(then, field.name, field.location, property, FieldKind::Vector).components > 0;
      Snapshot other =
          hasField ? TakeSnapshot(field, then, maskName)
                   : Snapshot{std::vector<double>(current.vectors.size(), std::nan("")), current.fingerprint};
      hasMeshChanged = Ranks().Any(!AreAlike(other.fingerprint, current.fingerprint));
      others.push_back({times[k] - now, SlopeWeight(times, k, now), std::move(other.vectors)});
    }
  } catch (...) {
    request->Set(Pipeline::UPDATE_TIME_STEP(), asked);
    throw;
  }
  UpdateInputAt(filter, 0, asked);
  if (hasMeshChanged) {
    return {std::nullopt, {}, true};
  }
  return {field.location, RatesOf(std::move(current.vectors), std::move(others)), false,
          std::move(current.firstRows)};
}

} // namespace gyre
