#include "vtkGyrePoissonFilter.h"

#include "Core/Exec/Error.h"
#include "Core/MeshWork.h"
#include "Toolkit/Laplacian/SolveOptions.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>

using gyre::Location;
using gyre::Text;

namespace {

constexpr int kMaskArray = gyre::PoissonFilterProperties::kValidMaskIndex;

} // namespace

double vtkGyrePoissonFilter::EstimateCoreSeconds(vtkInformationVector** inputs) {
  // Assembling takes a few times as long as a gradient.
  constexpr double kSecondsToSolveForPoint = 1e-6;
  const auto points = vtkDataObject::GetData(inputs[0])->GetNumberOfElements(vtkDataObject::POINT);
  return 5 * this->Superclass::EstimateCoreSeconds(inputs) +
         kSecondsToSolveForPoint * static_cast<double>(points);
}

gyre::MeshWork vtkGyrePoissonFilter::PrepareSolve(vtkDataObject* input, const char* arrayProperty,
                                                  gyre::FieldKind kind) {
  this->LastHierarchyReused = false;
  gyre::Run::Current().BeginRound(0, 0.3);
  return this->PrepareMesh(input, arrayProperty, kind);
}

gyre::SolveOptions vtkGyrePoissonFilter::OptionsFor(const gyre::MeshWork& work) const {
  return {gyre::PoissonSolver::Multigrid, this->Properties.tolerance, this->Properties.maximumIterations,
          this->ResultType(work.field.isSingle)};
}

std::string vtkGyrePoissonFilter::OptionalName(int index, const char* property) {
  const char* name = this->GetInputArrayInformation(index)->Get(vtkDataObject::FIELD_NAME());
  return name == nullptr || *name == '\0' || std::string(name) == "None" ? property : name;
}

gyre::OptionalField vtkGyrePoissonFilter::ReadOptional(const gyre::MeshWork& work, int index,
                                                       const char* property, gyre::FieldKind kind) {
  const std::string name = this->OptionalName(index, property);
  const auto read = [&](Location location) -> std::optional<gyre::FieldInput> {
    const gyre::FieldSelection field = gyre::FindField(work.blocks, name, location, property, kind);
    return field.components > 0 ? std::optional(gyre::MarshalField(field, work.blocks)) : std::nullopt;
  };
  const bool needsPoints = work.field.location == Location::Points && index != kMaskArray;
  gyre::OptionalField found{read(Location::Points), needsPoints ? std::nullopt : read(Location::Cells)};
  if (!found.onPoints && !found.onCells && name != property) {
    throw gyre::Error(Text("The input has no ", needsPoints ? "point " : "", "array named '", name, "'. Set ",
                           property, " to one that it has, or to None."));
  }
  const auto isOnMesh = [&](const gyre::Block& block) {
    return block.Attributes(Location::Points)->HasArray(name.c_str()) != 0 &&
           block.Dimension() == work.mesh->Dimension();
  };
  if (found.onPoints && !found.onCells && gyre::Ranks().Any(work.blocks.size() > 1) &&
      !gyre::Ranks().Any(std::any_of(work.blocks.begin(), work.blocks.end(), isOnMesh))) {
    throw gyre::Error(Text("The point array '", name, "' is on boundary blocks only, which give ", property,
                           " through their cell data alone. Put it on the mesh's own points."));
  }
  return found;
}

gyre::MaskedField vtkGyrePoissonFilter::ReadMasked(const gyre::MeshWork& work) {
  gyre::OptionalField mask = this->ReadOptional(work, kMaskArray, "ValidMask", gyre::FieldKind::Scalar);
  if (mask.onPoints && mask.onCells) {
    (work.field.location == Location::Points ? mask.onCells : mask.onPoints).reset();
  }
  return {gyre::MarshalField(work.field, work.blocks), std::move(mask)};
}
