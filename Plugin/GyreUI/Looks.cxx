#include "Looks.h"

#include <pqDataRepresentation.h>
#include <pqOutputPort.h>
#include <pqPipelineFilter.h>
#include <pqView.h>
#include <vtkBoundingBox.h>
#include <vtkCamera.h>
#include <vtkDataSetAttributes.h>
#include <vtkMath.h>
#include <vtkNew.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkSMParaViewPipelineControllerWithRendering.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMTrace.h>
#include <vtkSMTransferFunctionManager.h>
#include <vtkSMTransferFunctionProxy.h>

#include <cmath>

#if __has_include(<vtkSMColorMapEditorHelper.h>)
#include <vtkSMColorMapEditorHelper.h>
using Colours = vtkSMColorMapEditorHelper;
#else
#include <vtkSMPVRepresentationProxy.h>
using Colours = vtkSMPVRepresentationProxy;
#endif

namespace gyre {
namespace {

using Helper = vtkSMPropertyHelper;

/// Changes properties so that a trace records them.
template <class Change>
void Edit(vtkSMProxy* proxy, const Change& change) {
  SM_SCOPED_TRACE(PropertiesModified).arg("proxy", proxy);
  change();
  proxy->UpdateVTKObjects();
}

/// A mesh's faces point out of the fluid. So leaving out those that face the viewer opens the near side of
/// the domain, and keeps a body in it whole.
void OpenNearSide(vtkSMProxy* display, vtkPVDataInformation* data) {
  if (data->GetDataSetType() != VTK_POLY_DATA &&
      vtkBoundingBox(data->GetBounds()).ComputeInnerDimension() == 3) {
    Helper(display, "BackfaceRepresentation").Set("Cull Frontface");
  }
}

void ShowWalls(pqOutputPort* mesh, pqView* view) {
  pqDataRepresentation* walls = mesh != nullptr ? mesh->getRepresentation(view) : nullptr;
  // One that is visible still does not hide the result, and the user has chosen it.
  if (walls == nullptr || walls->isVisible()) {
    return;
  }
  vtkSMProxy* display = walls->getProxy();
  vtkNew<vtkSMParaViewPipelineControllerWithRendering>()->Show(mesh->getSourceProxy(), mesh->getPortNumber(),
                                                               view->getViewProxy());
  Colours::SetScalarColoring(display, nullptr, vtkDataObject::POINT);
  Edit(display, [&] {
    OpenNearSide(display, mesh->getDataInformation());
    // Seen through, a body stands out from the wall behind it, and the middle of a colour scale from both.
    Helper(display, "Opacity").Set(0.3);
  });
}

void ColourByVectors(vtkSMProxy* display, vtkPVDataInformation* data, vtkSMProxy* view) {
  for (const int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
    if (vtkPVArrayInformation* vectors = data->GetAttributeInformation(association)
                                             ->GetAttributeInformation(vtkDataSetAttributes::VECTORS)) {
      Colours::SetScalarColoring(display, vectors->GetName(), association);
      Colours::RescaleTransferFunctionToDataRange(display, true, false);
      Colours::SetScalarBarVisibility(display, view, true);
      return;
    }
  }
}

/// ParaView colours a result like its input. That is the user's choice, unless it is the active scalars or
/// has one value.
bool HasChosenColours(vtkSMProxy* display, vtkPVDataInformation* data) {
  vtkPVArrayInformation* array = Colours::GetArrayInformationForColorArray(display);
  const int association = Helper(display, "ColorArrayName").GetInputArrayAssociation();
  if (array == nullptr || association == vtkDataObject::FIELD) {
    return false;
  }
  vtkPVArrayInformation* scalars =
      data->GetAttributeInformation(association)->GetAttributeInformation(vtkDataSetAttributes::SCALARS);
  return (scalars == nullptr || std::string(scalars->GetName()) != array->GetName()) &&
         array->GetComponentRange(-1)[0] < array->GetComponentRange(-1)[1];
}

/// The features of an external flow are lost in a view of its whole domain.
void ZoomIfSmall(vtkPVDataInformation* data, vtkSMProxy* view) {
  constexpr double kLeastShare = 0.4;
  auto* renderView = vtkSMRenderViewProxy::SafeDownCast(view);
  vtkCamera& camera = *renderView->GetActiveCamera();
  vtkBoundingBox box(data->GetBounds());
  const double halfHeight =
      camera.GetParallelProjection() != 0
          ? camera.GetParallelScale()
          : camera.GetDistance() * std::tan(vtkMath::RadiansFromDegrees(camera.GetViewAngle() / 2));
  if (box.IsValid() != 0 && box.GetDiagonalLength() < 2 * kLeastShare * halfHeight &&
      box.GetDiagonalLength() > 0.02 * halfHeight) {
    box.Inflate(0.15 * box.GetDiagonalLength());
    double bounds[6];
    box.GetBounds(bounds);
    renderView->ResetCamera(bounds);
  }
}

/// Peaks at walls would leave one colour for all the rest. So the scale ends at a few times the strength of a
/// typical vortex. A criterion also gets its isosurface, since a volume shows only its outside.
void ShowVortices(pqPipelineFilter* gradient, vtkSMProxy* display, pqView* view) {
  constexpr double kScaleOfLevel = 4;
  const Helper field(gradient->getProxy(), "SelectInputScalars");
  const char* coloured = Helper(display, "ColorArrayName").GetInputArrayNameToProcess();
  const std::string shown = coloured != nullptr ? coloured : "";
  const bool isCriterion = shown == "Q Criterion" || shown == "Lambda2" || shown == "Swirling Strength";
  pqOutputPort* input = gradient->getAnyInput();
  vtkPVArrayInformation* velocity = input->getDataInformation()->GetArrayInformation(
      field.GetInputArrayNameToProcess(), field.GetInputArrayAssociation());
  if (velocity == nullptr || velocity->GetNumberOfComponents() / 2 != 1 ||
      !(isCriterion || shown == "Vorticity" || shown == "Gradient")) {
    return;
  }
  const auto made = vtk::TakeSmartPointer(
      gradient->getProxy()->GetSessionProxyManager()->NewProxy("filters", "GyreContour"));
  auto* contour = vtkSMSourceProxy::SafeDownCast(made);
  vtkNew<vtkSMParaViewPipelineControllerWithRendering> controller;
  controller->PreInitializeProxy(contour);
  Helper(contour, "Input").Set(input->getSourceProxy(), input->getPortNumber());
  controller->PostInitializeProxy(contour);
  Helper(contour, "SelectInputScalars")
      .SetInputArrayToProcess(field.GetInputArrayAssociation(), field.GetInputArrayNameToProcess());
  Helper(contour, "Quantity").Set(isCriterion ? shown.c_str() : "Vorticity Magnitude");
  Helper(contour, "Device").Set(Helper(gradient->getProxy(), "Device").GetAsInt());
  contour->UpdateVTKObjects();
  {
    // A flow without vortices is no cause for a warning here.
    const int warns = vtkObject::GetGlobalWarningDisplay();
    vtkObject::GlobalWarningDisplayOff();
    contour->UpdatePipeline(Helper(view->getProxy(), "ViewTime").GetAsDouble());
    vtkObject::SetGlobalWarningDisplay(warns);
  }
  contour->UpdatePropertyInformation();
  const double level = Helper(contour, "LastIsosurface").GetAsDouble();
  if (!std::isfinite(level) || contour->GetDataInformation()->GetNumberOfCells() == 0) {
    return;
  }
  vtkSMProxy* scale = Helper(display, "LookupTable").GetAsProxy();
  const double end = kScaleOfLevel * std::fabs(level);
  vtkSMTransferFunctionProxy::RescaleTransferFunction(
      scale, shown == "Q Criterion" || shown == "Lambda2" ? -end : 0, end);
  Edit(scale, [&] { Helper(scale, "AutomaticRescaleRangeMode").Set(vtkSMTransferFunctionManager::NEVER); });
  if (isCriterion) {
    Helper(contour, "ContourValues").Set(&level, 1);
    contour->UpdateVTKObjects();
    controller->RegisterPipelineProxy(contour, (shown + " Isosurface").c_str());
    vtkSMProxy* surface = controller->Show(contour, 0, view->getViewProxy());
    ColourByVectors(surface, contour->GetDataInformation(), view->getProxy());
  }
  ZoomIfSmall(contour->GetDataInformation(), view->getProxy());
}

/// The walls have their skin friction. Separation lines are red, and attachment lines blue.
void ShowLoads(pqDataRepresentation* shown, vtkPVDataInformation* data) {
  vtkSMProxy* display = shown->getProxy();
  vtkSMProxy* view = shown->getView()->getProxy();
  const bool areWalls = shown->getOutputPortFromInput()->getPortNumber() == 0;
  Colours::SetScalarColoring(display, areWalls ? "Cf" : "Kind", vtkDataObject::CELL);
  Colours::RescaleTransferFunctionToDataRange(display, true, false);
  Colours::SetScalarBarVisibility(display, view, areWalls);
  vtkNew<vtkSMTransferFunctionManager>()->UpdateScalarBars(
      view, vtkSMTransferFunctionManager::HIDE_UNUSED_SCALAR_BARS);
  Edit(display, [&] {
    Helper(display, "LineWidth").Set(5);
    Helper(display, "RenderLinesAsTubes").Set(1);
    Helper(display, "PointSize").Set(14);
    Helper(display, "RenderPointsAsSpheres").Set(1);
    if (areWalls) {
      // The walls of a mesh that is one cell thick are strips, with two points a face, and are seen from
      // their edge.
      const bool isSheet = static_cast<double>(data->GetNumberOfPoints()) >
                           1.8 * static_cast<double>(data->GetNumberOfCells());
      Helper(display, isSheet ? "Representation" : "BackfaceRepresentation")
          .Set(isSheet ? "Wireframe" : "Cull Frontface");
    }
  });
  if (areWalls) {
    ZoomIfSmall(data, view);
    return;
  }
  vtkSMProxy* scale = Helper(display, "LookupTable").GetAsProxy();
  constexpr double kRedToBlue[] = {0, 0.8, 0.05, 0.1, 1, 0.1, 0.22, 0.5};
  Edit(scale, [&] {
    Helper(scale, "RGBPoints").Set(kRedToBlue, std::size(kRedToBlue));
    Helper(scale, "AutomaticRescaleRangeMode").Set(vtkSMTransferFunctionManager::NEVER);
  });
}

} // namespace

void ApplyLook(const std::string& look, pqDataRepresentation* shown) {
  auto* filter = qobject_cast<pqPipelineFilter*>(shown->getInput());
  pqView* view = shown->getView();
  vtkSMProxy* display = shown->getProxy();
  vtkPVDataInformation* data = shown->getOutputPortFromInput()->getDataInformation();
  if (data->GetNumberOfPoints() == 0) {
    return;
  }
  if (look == "loads") {
    ShowLoads(shown, data);
    return;
  }
  if (look == "derivatives") {
    Edit(display, [&] { OpenNearSide(display, data); });
    ShowVortices(filter, display, view);
    return;
  }
  if (look == "cores" || look == "lines") {
    Edit(display, [&] {
      Helper(display, "LineWidth").Set(look == "cores" ? 5 : 2);
      Helper(display, "RenderLinesAsTubes").Set(look == "cores" ? 1 : 0);
      Helper(display, "PointSize").Set(14);
      Helper(display, "RenderPointsAsSpheres").Set(1);
      Helper(display, "Ambient").Set(0.3);
    });
  }
  if (!HasChosenColours(display, data) && look != "cores") {
    ColourByVectors(display, data, view->getProxy());
  }
  if (look != "samples") {
    ShowWalls(filter->getInput("Input", 0), view);
  }
  // A few vortex centres say nothing of the size of the flow around them.
  if (look != "samples" && data->GetNumberOfCells() != data->GetNumberOfPoints()) {
    ZoomIfSmall(data, view->getProxy());
  }
  vtkNew<vtkSMTransferFunctionManager>()->UpdateScalarBars(
      view->getProxy(), vtkSMTransferFunctionManager::HIDE_UNUSED_SCALAR_BARS);
}

} // namespace gyre
