#include "Solvers/PlaybackOutput.h"

#include "Output/ResultArrays.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkTable.h>

namespace gyre {

void FillImage(const ImageShape& shape, const ImageContents& contents, vtkImageData* image) {
  image->SetDimensions(shape.points.data());
  image->SetOrigin(shape.origin.data());
  image->SetSpacing(shape.spacing.data());
  for (const ImageArray& array : contents.arrays) {
    const bool isOnPoints = array.location == Location::Points;
    vtkDataSetAttributes* target =
        image->GetAttributes(isOnPoints ? vtkDataObject::POINT : vtkDataObject::CELL);
    target->AddArray(ToVtkArray(array.values, array.name));
    if (array.values.width == 3) {
      target->SetActiveVectors(array.name);
    }
  }
  image->GetPointData()->SetActiveScalars(contents.arrays.front().name);
  if (const HostArray& solids = contents.solidCells) {
    auto* flags = solids.Values<std::uint8_t>();
    std::replace(flags, flags + solids.rows, 1, int{vtkDataSetAttributes::HIDDENCELL});
    image->GetCellData()->AddArray(ToVtkArray(solids, vtkDataSetAttributes::GhostArrayName()));
  }
}

void FillHistory(const std::vector<PlaybackRow>& rows, vtkTable* table) {
  const auto addColumn = [&](const char* name, const auto& valueOf) {
    vtkNew<vtkDoubleArray> column;
    column->SetName(name);
    for (const PlaybackRow& row : rows) {
      column->InsertNextValue(static_cast<double>(valueOf(row)));
    }
    table->AddColumn(column);
  };
  addColumn("Time", [](const PlaybackRow& row) { return row.time; });
  addColumn("Steps", [](const PlaybackRow& row) { return row.steps; });
  for (std::size_t i = 0; i < rows.front().measures.size(); ++i) {
    addColumn(rows.front().measures[i].name, [i](const PlaybackRow& row) { return row.measures[i].value; });
  }
}

} // namespace gyre
