#include "Runtime/Policy/GradientPolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

#include <algorithm>

namespace gyre {
namespace {

void CheckNames(const PerQuantity<bool>& wanted, const PerQuantity<std::string>& names) {
  const PerQuantity<const char*> properties{{"ResultArrayName", "DivergenceArrayName", "VorticityArrayName",
                                             "QCriterionArrayName", "Lambda2ArrayName",
                                             "SwirlingStrengthArrayName", "EigenHelicityArrayName",
                                             "LiutexArrayName", "OmegaArrayName"}};
  for (int i = 0; i < kQuantityCount; ++i) {
    if (wanted[i] && names[i].empty()) {
      throw Error(Text(properties[i], " is empty. Give the array a name."));
    }
    for (int j = 0; j < i; ++j) {
      if (wanted[i] && wanted[j] && names[i] == names[j]) {
        throw Error(Text(properties[j], " and ", properties[i], " are both '", names[i], "'. Change one."));
      }
    }
  }
}

void CheckComponents(const PerQuantity<bool>& wanted, const std::string& name, int components) {
  const PerQuantity<const char*> properties{{"ComputeGradient", "ComputeDivergence", "ComputeVorticity",
                                             "ComputeQCriterion", "ComputeLambda2", "ComputeSwirlingStrength",
                                             "ComputeEigenHelicity", "ComputeLiutex", "ComputeOmega"}};
  for (int i = 1; i < kQuantityCount; ++i) {
    if (wanted[i] && components != 2 && components != 3) {
      throw Error(Text(properties[i], " needs a vector of 2 or 3 components, but '", name, "' has ",
                       components, ". Set ScalarArray to the velocity, or turn ", properties[i], " off."));
    }
  }
}

} // namespace

GradientRequest::GradientRequest(const GradientProperties& properties)
    : given(properties), wanted{{given.computeGradient, given.computeDivergence, given.computeVorticity,
                                 given.computeQCriterion, given.computeLambda2, given.computeSwirlingStrength,
                                 given.computeEigenHelicity, given.computeLiutex, given.computeOmega}},
      names{{given.resultArrayName, given.divergenceArrayName, given.vorticityArrayName,
             given.qCriterionArrayName, given.lambda2ArrayName, given.swirlingStrengthArrayName,
             given.eigenHelicityArrayName, given.liutexArrayName, given.omegaArrayName}} {
  CheckNames(wanted, names);
}

bool GradientRequest::Suits(const std::string& array, int components) const {
  if (std::count(wanted.begin(), wanted.end(), true) == 0) {
    Warn("No array was added: turn on ComputeGradient, or another of the Compute options.");
    return false;
  }
  CheckComponents(wanted, array, components);
  return true;
}

GradientResult GradientRequest::Compute(Mesh& mesh, FieldInput field, ScalarType resultType) const {
  if (given.method == GradientProperties::Method::FiniteVolume) {
    // This matches OpenFOAM's grad function object, which leaves a noSlip wall at rest even in an MRF zone.
    std::replace(field.conditions.begin(), field.conditions.end(), BoundaryCondition::NoSlip,
                 BoundaryCondition::Dirichlet);
  }
  const GradientScheme scheme{static_cast<GradientMethod>(given.method), ResultLocation(field.location),
                              given.useBoundaryValues};
  return ComputeGradient(mesh, field, {scheme, wanted, resultType});
}

Location GradientRequest::ResultLocation(Location ofField) const {
  using Choice = GradientProperties::ResultLocation;
  const Location chosen = given.resultLocation == Choice::Cells ? Location::Cells : Location::Points;
  return given.resultLocation == Choice::SameAsInput ? ofField : chosen;
}

const std::string& GradientRequest::MainName() const {
  return names[std::find(wanted.rbegin(), wanted.rend(), true).base() - wanted.begin() - 1];
}

} // namespace gyre
