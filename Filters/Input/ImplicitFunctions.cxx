#include "Input/ImplicitFunctions.h"

#include <vtkAbstractTransform.h>
#include <vtkCylinder.h>
#include <vtkPlane.h>
#include <vtkSphere.h>

namespace gyre {
namespace {

std::vector<double> Triple(const double* values) {
  return {values, values + 3};
}

} // namespace

// ParaView's subclasses hide a plane's offset in its evaluation, and a cylinder's axis in its transform.
std::map<std::string, std::vector<double>> PropertiesOf(const std::string& name,
                                                        vtkImplicitFunction* function) {
  if (auto* plane = vtkPlane::SafeDownCast(function)) {
    const std::vector<double> origin = Triple(plane->GetOrigin());
    return {{name, {0}},
            {"Origin", origin},
            {"Normal", Triple(plane->FunctionGradient(origin.data()))},
            {"Offset", {-plane->FunctionValue(origin.data())}}};
  }
  auto* sphere = vtkSphere::SafeDownCast(function);
  auto* cylinder = vtkCylinder::SafeDownCast(function);
  if (sphere == nullptr && cylinder == nullptr) {
    return {{name, {-1}}};
  }
  std::vector<double> centre = Triple(sphere != nullptr ? sphere->GetCenter() : cylinder->GetCenter());
  std::vector<double> axis = cylinder != nullptr ? Triple(cylinder->GetAxis()) : std::vector<double>{0, 1, 0};
  if (function->GetTransform() != nullptr) {
    vtkAbstractTransform* inverse = function->GetTransform()->GetInverse();
    inverse->TransformVectorAtPoint(centre.data(), Triple(axis.data()).data(), axis.data());
    centre = Triple(inverse->TransformPoint(centre.data()));
  }
  return {{name, {sphere != nullptr ? 1.0 : 2.0}},
          {"Center", centre},
          {"Radius", {sphere != nullptr ? sphere->GetRadius() : cylinder->GetRadius()}},
          {"Axis", axis}};
}

} // namespace gyre
