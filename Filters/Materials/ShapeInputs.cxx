#include "Materials/ShapeInputs.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"
#include "Input/Mesh/MeshMarshaller.h"
#include "Input/Mesh/VtkStorage.h"

#include <vtkCellArray.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataArrayRange.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkPolyData.h>

#include <cmath>

namespace gyre {
namespace {

void RequireSoundOffsets(vtkCellArray* cells, int index) {
  if (!cells->IsValid()) {
    throw Error(Text("Surface ", index, " has offsets outside its connectivity array. Mend its cells."));
  }
}

bool HasConvexPointSets(vtkDataArray* types) {
  const auto values = vtk::DataArrayValueRange<1>(types);
  return std::find(values.begin(), values.end(), VTK_CONVEX_POINT_SET) != values.end();
}

/// VTK's surface filter trusts the cells, so they first pass the checks that any mesh does.
void RequireSoundCells(vtkUnstructuredGrid* grid, int index) {
  RequireSoundOffsets(grid->GetCells(), index);
  // The checks refuse convex point sets, which that filter takes. They are checked as polygons.
  vtkNew<vtkUnstructuredGrid> copy;
  copy->CopyStructure(grid);
  vtkDataArray* types = CellTypesOf(grid);
  if (types != nullptr && HasConvexPointSets(types)) {
    copy->SetCells(VTK_POLYGON, grid->GetCells());
  }
  Run& outer = Run::Current();
  RunOptions onTheHost;
  onTheHost.threads = outer.Threads();
  onTheHost.progress = [&outer](double /*fraction*/) {
    outer.Poll();
    return true;
  };
  const Run alone(onTheHost);
  try {
    std::vector<Block> blocks = ListBlocks(copy);
    NumberBlocks(blocks);
    const MeshDescription mesh = MarshalMesh(blocks, {false, 0});

    BuildMesh(mesh.input, mesh.options);
  } catch (const Error& cause) {
    throw Error(Text("Surface ", index, " is broken. ", cause.what()));
  }
}

void AppendPolygons(vtkPolyData* data, int index, PolygonSoup& soup) {
  const auto first = static_cast<vtkIdType>(soup.points.size());
  const vtkIdType count = data->GetNumberOfPoints();
  soup.points.resize(CheckedIndex(static_cast<double>(first + count), "surface points"));
  for (vtkIdType p = 0; p < count; ++p) {
    Coordinates& point = soup.points[first + p];
    data->GetPoint(p, point.data());
    if (!std::isfinite(point[0] + point[1] + point[2])) {
      throw Error(Text("Point ", p, " of surface ", index, " is not a finite number. Remove it."));
    }
  }
  const auto addPoint = [&](vtkIdType p) {
    if (p < 0 || p >= count) {
      throw Error(
          Text("Surface ", index, " uses point ", p, ", but has ", count, " points. Mend its cells."));
    }
    soup.polygons.push_back(static_cast<Index>(first + p));
  };
  vtkNew<vtkIdList> scratch;
  for (const bool areStrips : {false, true}) {
    vtkCellArray* cells = areStrips ? data->GetStrips() : data->GetPolys();
    RequireSoundOffsets(cells, index);
    for (vtkIdType cell = 0; cell < cells->GetNumberOfCells(); ++cell) {
      if (cell % 65536 == 0) {
        Run::Current().Poll();
      }
      vtkIdType size = 0;
      const vtkIdType* ids = nullptr;
      cells->GetCellAtId(cell, size, ids, scratch);
      if (!areStrips) {
        soup.polygons.push_back(static_cast<Index>(size));
        std::for_each(ids, ids + size, addPoint);
      }
      for (vtkIdType i = 0; areStrips && i + 2 < size; ++i) {
        soup.polygons.push_back(3);
        addPoint(ids[i + i % 2]);
        addPoint(ids[i + 1 - i % 2]);
        addPoint(ids[i + 2]);
      }
    }
  }
}

PolygonSoup JoinRanks(const PolygonSoup& own) {
  const std::vector<std::vector<Coordinates>> points = Ranks().AllGatherLists(own.points);
  std::vector<std::vector<Index>> polygons = Ranks().AllGatherLists(own.polygons);
  PolygonSoup all;
  for (std::size_t rank = 0; rank < points.size(); ++rank) {
    const auto first = static_cast<Index>(all.points.size());
    CheckedIndex(static_cast<double>(first + points[rank].size()), "surface points");
    for (auto size = polygons[rank].begin(); size != polygons[rank].end(); size += 1 + *size) {
      std::for_each(size + 1, size + 1 + *size, [first](Index& id) { id += first; });
    }
    all.points.insert(all.points.end(), points[rank].begin(), points[rank].end());
    all.polygons.insert(all.polygons.end(), polygons[rank].begin(), polygons[rank].end());
  }
  return all;
}

} // namespace

PolygonSoup GatherSurface(vtkDataObject* surface, int index) {
  const ProfiledStep step("gather surfaces");
  PolygonSoup soup;
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(surface)) {
    vtkSmartPointer<vtkPolyData> polygons = vtkPolyData::SafeDownCast(block);
    if (auto* grid = vtkUnstructuredGrid::SafeDownCast(block);
        grid != nullptr && grid->GetNumberOfCells() > 0) {
      RequireSoundCells(grid, index);
    }
    if (polygons == nullptr) {
      vtkNew<vtkDataSetSurfaceFilter> extract;
      extract->SetInputData(block);
      extract->Update();
      polygons = extract->GetOutput();
    }
    AppendPolygons(polygons, index, soup);
  }
  return Ranks().Size() == 1 ? std::move(soup) : JoinRanks(soup);
}

} // namespace gyre
