#pragma once

#include "Analysis/Resample/Resample.h"
#include "Properties/ResampleFilter.h"
#include "Runtime/Filters/Extraction/CarryingFilter.h"
#include "Runtime/MeshIdentity.h"

namespace gyre {

/// The base of the filters that sample the mesh at given points.
class ResampleFilter : public CarryingFilter {
protected:
  explicit ResampleFilter(ResampleFilterProperties& properties)
      : CarryingFilter(properties), properties_(properties) {}

  struct Resampled {
    /// The last is the mask, vtkValidPointMask.
    std::vector<Array> arrays;
    /// On all ranks.
    bool areAllValid;

    const std::uint8_t* IsValid() const { return static_cast<const std::uint8_t*>(arrays.back().values); }
  };

  double EstimateForPoints(Pipeline& pipeline, double points);

  /// Throws Error for a mesh of lines. Collective, as is the next.
  MeshWork PrepareSource(Pipeline& pipeline);
  /// `identity` is that of this rank's points.
  Resampled Sample(Pipeline& pipeline, const MeshWork& work, SamplePoints points, MeshIdentity identity,
                   bool areScalarsLabels);

private:
  bool SmoothsCells() const { return properties_.cellData == ResampleFilterProperties::CellData::Smooth; }

  ResampleFilterProperties& properties_;
};

} // namespace gyre
