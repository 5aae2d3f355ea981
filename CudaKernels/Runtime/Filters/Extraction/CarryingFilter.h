#pragma once

#include "Mesh/Fields/CarriedValues.h"
#include "Runtime/Filters/Core/MeshFilter.h"
#include "Runtime/Output/CarriedArrays.h"
#include "Toolkit/Isosurface/CutSurface.h"

#include <deque>

namespace gyre {

/// The base of the filters that take all of the input's arrays to other points.
class CarryingFilter : public MeshFilter {
protected:
  explicit CarryingFilter(MeshFilterProperties& properties)
      : MeshFilter(properties), properties_(properties) {}

  struct CarryRules {
    bool smoothsCells = false;
    /// Where cell arrays go. On points, they yield to a point array of the same name.
    GyrePlace placeOfCells = GYRE_CELL_DATA;
    /// The filter puts an array of this name on its points itself, or wants none there.
    std::string ownPointArray{};
    bool areScalarsLabels = false;
  };

  struct CarryPlan {
    CarryRules rules;
    /// One for each of the request's fields.
    std::vector<CarriedArray> blended;
    std::vector<CarriedArray> copied;
    CarriedRequest request;
    /// The values that cell arrays have at the blocks' points.
    std::deque<Array> smoothed;

    /// Whether the arrays to be blended are all in single precision.
    bool AreAllSingle() const {
      return std::all_of(blended.begin(), blended.end(),
                         [](const CarriedArray& array) { return array.type == GYRE_FLOAT32; });
    }
  };

  /// Collective, as are the next two.
  CarryPlan PlanCarrying(Pipeline& pipeline, const MeshWork& work, const CarryRules& rules);
  static std::vector<Array> CollectArrays(const MeshWork& work, const CarryPlan& plan,
                                          const CarriedValues& values);
  /// Makes output 0 the surface with its arrays, and returns it.
  static Dataset& MakeSurface(Pipeline& pipeline, const MeshWork& work, const CarryPlan& plan,
                              const CutSurface& surface);

  /// That of the input's coordinates, unless Precision says otherwise. Collective.
  ScalarType PointType(const MeshWork& work) const;

private:
  FieldInput Smooth(Pipeline& pipeline, const MeshWork& work, const CarriedArray& array, CarryPlan& plan);

  MeshFilterProperties& properties_;
};

} // namespace gyre
