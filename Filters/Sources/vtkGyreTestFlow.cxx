#include "vtkGyreTestFlow.h"

#include "Input/Mesh/VtkStorage.h"
#include "Output/ResultArrays.h"
#include "Simulations/TestFlow/TestFlow.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

#include <cmath>

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkGyreTestFlow);

namespace {

/// An image gets the extent that the pipeline asks for, and other meshes a slab of whole layers.
void ChoosePiece(vtkInformation* request, gyre::TestFlowOptions& options) {
  const int n = options.resolution;
  if (options.cells == gyre::TestCells::Image) {
    const int* extent = request->Get(Pipeline::UPDATE_EXTENT());
    for (int axis = 0; axis < 3; ++axis, extent += 2) {
      // A flat extent, such as a slice asks for, widens to one cube.
      options.first[axis] = std::clamp(extent[0], 0, n - 1);
      options.last[axis] =
          extent[1] < extent[0] ? options.first[axis] : std::clamp(extent[1], options.first[axis] + 1, n);
    }
    return;
  }
  const std::int64_t pieces = std::max(request->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()), 1);
  const auto layerOf = [&](std::int64_t piece) {
    return static_cast<int>(n * std::min(piece, pieces) / pieces);
  };
  const int piece = request->Get(Pipeline::UPDATE_PIECE_NUMBER());
  options.first = {0, 0, layerOf(piece)};
  options.last = {n, n, layerOf(piece + 1)};
}

} // namespace

vtkGyreTestFlow::vtkGyreTestFlow() {
  this->SetNumberOfInputPorts(0);
}

int vtkGyreTestFlow::RequestDataObject(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                       vtkInformationVector* outputs) {
  vtkInformation* information = outputs->GetInformationObject(0);
  if (this->Properties.cellType == CellType::Image && vtkImageData::GetData(information) == nullptr) {
    information->Set(vtkDataObject::DATA_OBJECT(), vtkNew<vtkImageData>());
  } else if (this->Properties.cellType != CellType::Image &&
             vtkUnstructuredGrid::GetData(information) == nullptr) {
    information->Set(vtkDataObject::DATA_OBJECT(), vtkNew<vtkUnstructuredGrid>());
  }
  return 1;
}

int vtkGyreTestFlow::RequestInformation(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                                        vtkInformationVector* outputs) {
  vtkInformation* information = outputs->GetInformationObject(0);
  if (this->Properties.cellType != CellType::Image) {
    information->Remove(Pipeline::WHOLE_EXTENT());
    information->Remove(CAN_PRODUCE_SUB_EXTENT());
    information->Set(CAN_HANDLE_PIECE_REQUEST(), 1);
    return 1;
  }
  // The properties are checked only later, when all ranks can fail together.
  const int n = std::clamp(this->Properties.resolution, 1, VTK_INT_MAX - 1);
  const gyre::FlowDomain domain = gyre::DomainOf(static_cast<gyre::Flow>(this->Properties.flow));
  const int extent[6] = {0, n, 0, n, 0, n};
  information->Set(Pipeline::WHOLE_EXTENT(), extent, 6);
  information->Set(vtkDataObject::ORIGIN(), domain.low, domain.low, domain.low);
  information->Set(vtkDataObject::SPACING(), domain.size / n, domain.size / n, domain.size / n);
  information->Remove(CAN_HANDLE_PIECE_REQUEST());
  information->Set(CAN_PRODUCE_SUB_EXTENT(), 1);
  return 1;
}

double vtkGyreTestFlow::EstimateCoreSeconds(vtkInformationVector** /*inputs*/) {
  return std::pow(this->Properties.resolution, 3) *
         (this->Properties.cellType == CellType::Image ? 2e-7 : 1e-6);
}

void vtkGyreTestFlow::Execute(vtkInformationVector** /*inputs*/, vtkInformationVector* outputs) {
  const auto& given = this->Properties;
  gyre::TestFlowOptions options{static_cast<gyre::Flow>(given.flow),
                                static_cast<gyre::TestCells>(given.cellType), given.resolution, given.jitter};
  options.type = this->ResultType(false);
  vtkInformation* information = outputs->GetInformationObject(0);
  ChoosePiece(information, options);
  const gyre::TestFlowResult result = gyre::MakeTestFlow(options);
  if (!result.pointVelocity) {
    return;
  }
  vtkDataSet* output = vtkDataSet::GetData(information);
  if (auto* image = vtkImageData::SafeDownCast(output)) {
    image->SetExtent(options.first[0], options.last[0], options.first[1], options.last[1], options.first[2],
                     options.last[2]);
    image->SetOrigin(information->Get(vtkDataObject::ORIGIN()));
    image->SetSpacing(information->Get(vtkDataObject::SPACING()));
  } else {
    auto* grid = vtkUnstructuredGrid::SafeDownCast(output);
    gyre::FillGrid(result, grid);
    if (given.cellType == CellType::Mixed) {
      gyre::WindWedges(grid);
    }
  }
  output->GetPointData()->SetVectors(gyre::ToVtkArray(result.pointVelocity, "Velocity"));
  output->GetCellData()->SetVectors(gyre::ToVtkArray(result.cellVelocity, "Velocity"));
}
