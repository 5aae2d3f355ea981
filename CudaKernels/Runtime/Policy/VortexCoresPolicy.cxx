#include "Runtime/Policy/VortexCoresPolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

namespace gyre {
namespace {

static_assert(static_cast<CoreVector>(CoreFilterProperties::FirstVector::SwirlEigenvector) ==
              CoreVector::SwirlEigenvector);

std::string ExplainShortfall(Shortfall shortfall, const VortexCoreOptions& options) {
  const CoreThresholds& limits = options.thresholds;
  const char* frame = options.vectors[0] == CoreVector::SwirlGradient
                          ? "If the swirl is uniform, as in a rigid rotation, choose another Criterion."
                          : "If the vortices travel with a stream, set Criterion to Swirl Ridge, or "
                            "ReferenceVelocity to its velocity.";
  switch (shortfall) {
  case Shortfall::Numbers:
    return "the velocity's gradient is nowhere a number. Check VectorField for NaN, and the cells for "
           "volume.";
  case Shortfall::Swirl:
    return "the flow has no swirl. Its gradient has real eigenvalues everywhere, as in pure shear or strain.";
  case Shortfall::Roots:
    if (limits.minimumStrength == 0) {
      return Text("the criterion holds nowhere that the flow swirls. ", frame);
    }
    return Text("the criterion holds nowhere that the swirl reaches MinimumStrength (",
                limits.minimumStrength, "). Lower it. ", frame);
  case Shortfall::Angle:
    return Text("all candidates stray from the axis of swirl by more than MaximumAngle (",
                limits.maximumAngle, "). Raise it. ", frame);
  case Shortfall::Length:
    return Text("all lines are shorter than MinimumLength (", limits.minimumLength, " cells). Lower it. ",
                frame);
  case Shortfall::Roundness:
    return Text("all swirl is flatter than MinimumRoundness (", limits.minimumRoundness,
                "), as in a shear layer. Lower it.");
  default:
    return Text("all lines have fewer points than MinimumPoints (", limits.minimumPoints, "). Lower it.");
  }
}

} // namespace

VortexCoreOptions OptionsFrom(const CoreFilterProperties& given, CoreCriterion criterion) {
  const auto& [x, y, z] = given.referenceVelocity;
  VortexCoreOptions options;
  options.referenceVelocity = {x, y, z};
  options.isRelative = given.frame == CoreFilterProperties::Frame::Relative;
  options.preFilter = given.preFilter;
  options.useBoundaryValues = given.useBoundaryValues;
  options.thresholds = {given.minimumStrength, given.maximumAngle, given.minimumLength, given.minimumPoints};
  if (given.useHigherOrderMethod) {
    options.vectors[1] = CoreVector::Jerk;
  } else if (criterion == CoreCriterion::SwirlRidge) {
    options.vectors[0] = CoreVector::SwirlGradient;
    options.thresholds.minimumRoundness = given.minimumRoundness;
  } else if (criterion == CoreCriterion::Custom) {
    if (static_cast<int>(given.firstVector) == static_cast<int>(given.secondVector)) {
      throw Error("FirstVector and SecondVector are the same, and so parallel everywhere. Change one.");
    }
    options.vectors = {static_cast<CoreVector>(given.firstVector),
                       static_cast<CoreVector>(given.secondVector)};
  } else if (criterion != CoreCriterion::SujudiHaimes) {
    options.vectors[1] =
        criterion == CoreCriterion::Levy ? CoreVector::Vorticity : CoreVector::SwirlEigenvector;
  }
  return options;
}

bool CanHaveCores(const Mesh& mesh) {
  if (mesh.Dimension() < 2) {
    Warn("No vortex core was found: the input's cells are lines. Give it a 2D or 3D mesh.");
  }
  return mesh.Dimension() >= 2;
}

void WarnOfShortfall(Shortfall shortfall, const VortexCoreOptions& options) {
  if (shortfall != Shortfall::None) {
    Warn("No vortex core was found: " + ExplainShortfall(shortfall, options));
  }
}

} // namespace gyre
