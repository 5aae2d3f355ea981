#pragma once

#include "Analysis/InterfaceReconstruction/Interfaces.h"
#include "Analysis/VolumeFractions/VolumeFractions.h"
#include "Properties/InterfaceReconstruction.h"
#include "Properties/VolumeFractions.h"

namespace gyre {

std::string FractionName(Index material);
std::string CentroidName(Index material);
/// Whether the name is one of those two.
bool IsMaterialArray(const std::string& name);
/// kNone unless the name is nameOf() some id.
Index MaterialIdIn(const std::string& name, std::string (*nameOf)(Index) = FractionName);
/// alpha, alpha1 or alpha.water, but not alphat, nor alpha.water_0 from the time step before.
bool IsPhaseFraction(const std::string& name);

struct FractionArrays {
  /// By ascending id.
  std::vector<MaterialField> fields;
  bool areSingle = false;
  /// The first array that has no centroids; empty if all have.
  std::string lacksCentroids;
};

/// Parses the text, or else the file as the first rank finds it. Collective.
ShapeList ReadShapes(const std::string& text, const std::string& path, int surfaceCount);

/// ComputeFractions() as the properties ask, with its warnings. Collective.
FractionResult PaintShapes(Mesh& mesh, const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces,
                           const VolumeFractionsProperties& given, ScalarType resultType);

/// Reconstruct() as the properties ask. It falls back to Youngs' method, with a warning. Collective.
Reconstruction ReconstructInterfaces(Mesh& mesh, const FractionArrays& arrays,
                                     const InterfaceReconstructionProperties& given, ScalarType resultType);

} // namespace gyre
