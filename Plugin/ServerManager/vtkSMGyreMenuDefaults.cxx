#include "vtkSMGyreMenuDefaults.h"

#include "InputFacts.h"
#include "UserAction.h"

#include <vtkBoundingBox.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVDataInformation.h>
#include <vtkPVXMLElement.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyIterator.h>
#include <vtkSMSourceProxy.h>

#include <algorithm>
#include <cmath>
#include <locale>
#include <sstream>
#include <vector>

vtkStandardNewMacro(vtkSMGyreMenuDefaults);

namespace {

vtkBoundingBox InputBoxOf(vtkSMProxy* filter) {
  const vtkSMPropertyHelper input(filter, "Input");
  auto* source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
  return source != nullptr ? vtkBoundingBox(source->GetDataInformation(input.GetOutputPort())->GetBounds())
                           : vtkBoundingBox();
}

/// The pipeline's readers and sources that fill space and touch the filter's input, oldest first.
std::vector<vtkSMSourceProxy*> NeighboursOf(vtkSMProxy* filter) {
  std::vector<vtkSMSourceProxy*> found;
  vtkNew<vtkSMProxyIterator> each;
  each->SetSession(filter->GetSession());
  each->SetModeToOneGroup();
  for (each->Begin("sources"); each->IsAtEnd() == 0; each->Next()) {
    auto* source = vtkSMSourceProxy::SafeDownCast(each->GetProxy());
    if (source == nullptr || source->GetProperty("Input") != nullptr ||
        source->GetNumberOfOutputPorts() == 0 ||
        source == vtkSMPropertyHelper(filter, "Input").GetAsProxy()) {
      continue;
    }
    vtkPVDataInformation* data = source->GetDataInformation();
    if (gyre::SpannedAxes(data) == 3 &&
        InputBoxOf(filter).Intersects(vtkBoundingBox(data->GetBounds())) != 0) {
      found.push_back(source);
    }
  }
  std::sort(found.begin(), found.end(), [](auto* a, auto* b) { return a->GetGlobalID() < b->GetGlobalID(); });
  return found;
}

/// Gives the filter the pipeline's closed surfaces, or else a sphere large enough to show on the mesh's
/// outside.
void SetUpSurfaces(vtkSMProxy* filter) {
  constexpr int kFacesOfASolid = 4;
  vtkSMPropertyHelper surfaces(filter, "Surfaces");
  for (vtkSMSourceProxy* source : NeighboursOf(filter)) {
    vtkPVDataInformation* data = source->GetDataInformation();
    if (data->GetDataSetType() == VTK_POLY_DATA && data->GetNumberOfCells() >= kFacesOfASolid) {
      surfaces.Add(source);
    }
  }
  const vtkBoundingBox box = InputBoxOf(filter);
  if (surfaces.GetNumberOfElements() > 0 || box.IsValid() == 0 || box.GetMaxLength() == 0) {
    return;
  }
  double sides[3];
  double centre[3];
  box.GetLengths(sides);
  box.GetCenter(centre);
  std::sort(sides, sides + 3);
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(9);
  text << "sphere in 1  " << centre[0] << ' ' << centre[1] << ' ' << centre[2] << "  "
       << std::hypot(0.5 * sides[0], 0.35 * sides[1]) << "  # remove it to use ShapesFile or Surfaces\n";
  vtkSMPropertyHelper(filter, "Shapes").Set(text.str().c_str());
}

/// Gives the filter the pipeline's newest flow, or else a speed along the normals.
void SetUpFlow(vtkSMProxy* filter) {
  constexpr double kGrowth = 0.25;
  const std::vector<vtkSMSourceProxy*> sources = NeighboursOf(filter);
  const auto flow = std::find_if(sources.rbegin(), sources.rend(), [](vtkSMSourceProxy* source) {
    return gyre::LikeliestVelocity(source->GetDataInformation(), vtkDataObject::CELL).odds >=
           gyre::VelocityOdds::Related;
  });
  if (flow != sources.rend()) {
    vtkSMPropertyHelper(filter, "Flow").Set(*flow);
    filter->GetProperty("SelectInputVectors")->ResetToDomainDefaults();
  } else if (const vtkBoundingBox box = InputBoxOf(filter); box.IsValid() != 0) {
    vtkSMPropertyHelper(filter, "NormalSpeed").Set(kGrowth * box.GetMaxLength());
  }
}

/// ParaView's 1,001 lines along the diagonal would merge into a sheet, and its two ends often miss the mesh.
void SetUpSeeds(vtkSMProxy* filter) {
  constexpr int kLines = 60;
  vtkBoundingBox box = InputBoxOf(filter);
  if (box.IsValid() == 0) {
    return;
  }
  box.ScaleAboutCenter(1 - 1.0 / kLines);
  vtkSMProxy* line = vtkSMPropertyHelper(filter, "Source").GetAsProxy();
  vtkSMPropertyHelper(line, "Resolution").Set(kLines - 1);
  vtkSMPropertyHelper(line, "Point1").Set(box.GetMinPoint(), 3);
  vtkSMPropertyHelper(line, "Point2").Set(box.GetMaxPoint(), 3);
}

} // namespace

void vtkSMGyreMenuDefaults::PostInitializeProxy(vtkSMProxy* proxy, vtkPVXMLElement* hint,
                                                vtkMTimeType /*since*/) {
  if (!gyre::IsUserAction()) {
    return;
  }
  if (proxy->GetProperty("ActivateResult") != nullptr) {
    vtkSMPropertyHelper(proxy, "ActivateResult").Set(1);
  }
  const std::string setup = hint->GetAttributeOrEmpty("setup");
  if (setup == "surfaces") {
    SetUpSurfaces(proxy);
  } else if (setup == "flow") {
    SetUpFlow(proxy);
  } else if (setup == "seeds") {
    SetUpSeeds(proxy);
  }
}
