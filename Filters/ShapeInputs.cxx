#include "ShapeInputs.h"

#include "Exec/Error.h"
#include "Exec/Run.h"

#include <vtkCellArray.h>
#include <vtkCellArrayIterator.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkPolyData.h>

#include <cmath>
#include <filesystem>
#include <fstream>

namespace gyre {
namespace {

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
  for (const bool areStrips : {false, true}) {
    const auto cells =
        vtk::TakeSmartPointer((areStrips ? data->GetStrips() : data->GetPolys())->NewIterator());
    for (cells->GoToFirstCell(); !cells->IsDoneWithTraversal(); cells->GoToNextCell()) {
      vtkIdType size = 0;
      const vtkIdType* ids = nullptr;
      cells->GetCurrentCell(size, ids);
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

std::string ReadShapesFile(const std::string& path) {
  Bytes text;
  if (Ranks().Rank() == 0) {
    std::error_code ignored;
    std::ifstream file;
    if (std::filesystem::is_regular_file(path, ignored)) {
      file.open(path, std::ios::binary);
    }
    if (!file.is_open()) {
      throw Error(Text("ShapesFile '", path,
                       "' cannot be read. Check that it is a file on the machine that runs the filter."));
    }
    text.assign(std::istreambuf_iterator<char>(file), {});
  }
  const Bytes first = Ranks().AllGatherLists(text)[0];
  return {first.begin(), first.end()};
}

} // namespace gyre
