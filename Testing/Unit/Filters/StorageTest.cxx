// VTK's ways of storing cells, through whole filters. It also runs against a VTK newer than any ParaView's.
#include "Properties/TestFlow.h"
#include "vtkGyreGradient.h"
#include "vtkGyreTestFlow.h"

#include <gtest/gtest.h>
#include <vtkCell.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkMath.h>
#include <vtkPointData.h>
#include <vtkPolygon.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnstructuredGrid.h>
#include <vtkVersionMacros.h>

#include <map>
#include <set>

namespace {

using CellType = gyre::TestFlowProperties::CellType;
using Grid = vtkSmartPointer<vtkUnstructuredGrid>;
using Vector = std::array<double, 3>;

Grid LinearFlowOn(CellType cellType) {
  vtkNew<vtkGyreTestFlow> source;
  source->SetFlow(static_cast<int>(gyre::TestFlowProperties::Flow::Linear));
  source->SetCellType(static_cast<int>(cellType));
  source->SetResolution(4);
  source->SetJitter(0.2);
  source->Update();
  return vtkUnstructuredGrid::SafeDownCast(source->GetOutputDataObject(0));
}

/// The flow is (x - y, x + z, y).
void ExpectExactGradients(vtkUnstructuredGrid* grid) {
  constexpr double kJacobian[9] = {1, -1, 0, 1, 0, 1, 0, 1, 0};
  for (const int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
    vtkNew<vtkGyreGradient> filter;
    filter->SetInputDataObject(grid);
    filter->SetInputArrayToProcess(0, 0, 0, association, "Velocity");
    filter->Update();
    vtkDataArray* gradient = filter->GetOutputDataObject(0)->GetAttributes(association)->GetArray("Gradient");
    ASSERT_NE(gradient, nullptr);
    ASSERT_EQ(gradient->GetNumberOfTuples(), grid->GetNumberOfElements(association));
    for (vtkIdType i = 0; i < gradient->GetNumberOfValues(); ++i) {
      ASSERT_NEAR(gradient->GetComponent(i / 9, static_cast<int>(i % 9)), kJacobian[i % 9], 1e-10);
    }
  }
}

Vector MeanOf(vtkPoints* points) {
  Vector mean{};
  for (vtkIdType p = 0; p < points->GetNumberOfPoints(); ++p) {
    vtkMath::Add(mean.data(), points->GetPoint(p), mean.data());
  }
  vtkMath::MultiplyScalar(mean.data(), 1.0 / static_cast<double>(points->GetNumberOfPoints()));
  return mean;
}

/// By VTK's own table of faces.
int CountInwardFaces(vtkCell* cell) {
  const Vector centre = MeanOf(cell->GetPoints());
  int inward = 0;
  for (int f = 0; f < cell->GetNumberOfFaces(); ++f) {
    vtkPoints* corners = cell->GetFace(f)->GetPoints();
    Vector normal{};
    Vector outward{};
    vtkPolygon::ComputeNormal(corners, normal.data());
    vtkMath::Subtract(MeanOf(corners).data(), centre.data(), outward.data());
    inward += vtkMath::Dot(normal.data(), outward.data()) < 0 ? 1 : 0;
  }
  return inward;
}

TEST(Storage, TheSourcesCellsAreWoundAsThisVtkWantsThem) {
  for (const CellType cellType : {CellType::Mixed, CellType::Polyhedra}) {
    const Grid grid = LinearFlowOn(cellType);
    ASSERT_GE(grid->GetNumberOfCells(), 64);
    for (vtkIdType c = 0; c < grid->GetNumberOfCells(); ++c) {
      ASSERT_GE(grid->GetCell(c)->GetNumberOfFaces(), 4);
      ASSERT_EQ(CountInwardFaces(grid->GetCell(c)), 0) << "in a cell of type " << grid->GetCellType(c);
    }
  }
}

TEST(Storage, WedgesOfBothWindings) {
  const Grid grid = LinearFlowOn(CellType::Mixed);
  ExpectExactGradients(grid);
  vtkNew<vtkIdList> ids;
  int wedges = 0;
  for (vtkIdType c = 0; c < grid->GetNumberOfCells(); ++c) {
    if (grid->GetCellType(c) == VTK_WEDGE && ++wedges % 3 != 0) {
      grid->GetCellPoints(c, ids);
      std::swap_ranges(ids->begin(), ids->begin() + 3, ids->begin() + 3);
      grid->GetCells()->ReplaceCellAtId(c, ids);
      ASSERT_EQ(CountInwardFaces(grid->GetCell(c)), 5);
    }
  }
  ASSERT_GT(wedges, 10);
  grid->GetCells()->Modified();
  ExpectExactGradients(grid);
}

TEST(Storage, PolyhedraThatVtkInsertedAmongOtherCells) {
  const Grid hexahedra = LinearFlowOn(CellType::Hexahedra);
  vtkNew<vtkUnstructuredGrid> grid;
  grid->SetPoints(hexahedra->GetPoints());
  grid->GetPointData()->ShallowCopy(hexahedra->GetPointData());
  grid->GetCellData()->ShallowCopy(hexahedra->GetCellData());
  for (vtkIdType c = 0; c < hexahedra->GetNumberOfCells(); ++c) {
    vtkCell* cell = hexahedra->GetCell(c);
    vtkNew<vtkIdList> stream;
    stream->InsertNextId(6);
    for (int f = 0; f < 6; ++f) {
      stream->InsertNextId(4);
      for (const vtkIdType id : *cell->GetFace(f)->GetPointIds()) {
        stream->InsertNextId(id);
      }
    }
    if (c % 3 == 1) {
      grid->InsertNextCell(VTK_POLYHEDRON, stream);
    } else {
      grid->InsertNextCell(VTK_HEXAHEDRON, cell->GetPointIds());
    }
  }
  ExpectExactGradients(grid);
}

TEST(Storage, NarrowIds) {
  const Grid grid = LinearFlowOn(CellType::Polyhedra);
  ASSERT_TRUE(grid->GetCells()->ConvertTo32BitStorage());
  ExpectExactGradients(grid);
}

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 4, 0)
TEST(Storage, FacesInAnyOrderThatCellsShare) {
  const Grid grid = LinearFlowOn(CellType::Polyhedra);
  vtkNew<vtkCellArray> faces;
  vtkNew<vtkCellArray> ofCells;
  faces->Use32BitStorage();
  std::map<std::set<vtkIdType>, vtkIdType> known;
  for (vtkIdType c = 0; c < grid->GetNumberOfCells(); ++c) {
    vtkCell* cell = grid->GetCell(c);
    ofCells->InsertNextCell(cell->GetNumberOfFaces());
    for (int f = cell->GetNumberOfFaces() - 1; f >= 0; --f) {
      vtkIdList* ids = cell->GetFace(f)->GetPointIds();
      const auto [face, isNew] = known.try_emplace({ids->begin(), ids->end()}, faces->GetNumberOfCells());
      if (isNew) {
        faces->InsertNextCell(ids);
      }
      ofCells->InsertCellPoint(face->second);
    }
  }
  ASSERT_LT(faces->GetNumberOfCells(), ofCells->GetNumberOfConnectivityIds());
  vtkNew<vtkUnsignedCharArray> types;
  types->SetNumberOfValues(grid->GetNumberOfCells());
  types->Fill(VTK_POLYHEDRON);
  grid->SetPolyhedralCells(types, grid->GetCells(), ofCells, faces);
  ExpectExactGradients(grid);
}
#endif

#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 6, 0)
TEST(Storage, CellsOfOneSizeAndTypeWithoutOffsetsOrTypes) {
  for (const bool isNarrow : {false, true}) {
    const Grid grid = LinearFlowOn(CellType::Tetrahedra);
    vtkNew<vtkCellArray> cells;
    cells->DeepCopy(grid->GetCells());
    ASSERT_TRUE(isNarrow ? cells->ConvertToFixedSize32BitStorage() : cells->ConvertToFixedSize64BitStorage());
    grid->SetCells(VTK_TETRA, cells);
    ASSERT_FALSE(grid->GetCells()->GetOffsetsArray()->HasStandardMemoryLayout());
    ASSERT_FALSE(grid->GetCellTypes()->HasStandardMemoryLayout());
    ExpectExactGradients(grid);
  }
}
#endif

} // namespace
