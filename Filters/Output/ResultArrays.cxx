#include "Output/ResultArrays.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Input/Mesh/CellTypes.h"
#include "Input/Mesh/VtkStorage.h"

#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkIntArray.h>
#include <vtkPolyData.h>
#include <vtkUnsignedCharArray.h>

#include <pthread.h>

#include <mutex>
#include <unordered_map>

namespace gyre {
namespace {

/// Keeps result memory alive while VTK arrays point into it. VTK's free callback gets only the pointer, so
/// the owners are looked up by that.
class BorrowedMemory {
public:
  /// Never destroyed: arrays can outlive static objects at exit.
  static BorrowedMemory& Instance() {
    static auto* const registry = new BorrowedMemory;
    return *registry;
  }

  void Hold(void* values, std::shared_ptr<void> memory) {
    const std::lock_guard lock(mutex_);
    owners_.emplace(values, std::move(memory));
  }

  static void Release(void* values) {
    BorrowedMemory& registry = Instance();
    const std::lock_guard lock(registry.mutex_);
    if (const auto entry = registry.owners_.find(values); entry != registry.owners_.end()) {
      registry.owners_.erase(entry);
    }
  }

private:
  /// A forked child must not inherit the mutex from a thread that it does not have.
  BorrowedMemory() {
    const auto unlock = [] { Instance().mutex_.unlock(); };
    pthread_atfork([] { Instance().mutex_.lock(); }, unlock, unlock);
  }

  std::mutex mutex_;
  std::unordered_multimap<void*, std::shared_ptr<void>> owners_;
};

template <class Array>
vtkSmartPointer<vtkDataArray> Borrow(const HostArray& result, std::size_t firstRow, std::size_t rows) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetNumberOfComponents(result.width);
  if (rows > 0) {
    auto* values = static_cast<typename Array::ValueType*>(result.memory.get()) + firstRow * result.width;
    BorrowedMemory::Instance().Hold(values, result.memory);
    array->SetArray(values, static_cast<vtkIdType>(rows) * result.width, 0,
                    Array::VTK_DATA_ARRAY_USER_DEFINED);
    array->SetArrayFreeFunction(&BorrowedMemory::Release);
  }
  return array;
}

} // namespace

vtkSmartPointer<vtkDataArray> ToVtkArray(const HostArray& result, const std::string& name,
                                         std::size_t firstRow, std::size_t rows) {
  static_assert(sizeof(vtkIdType) == sizeof(std::int64_t));
  vtkSmartPointer<vtkDataArray> array;
  switch (result.type) {
  case ScalarType::Float32: array = Borrow<vtkFloatArray>(result, firstRow, rows); break;
  case ScalarType::Float64: array = Borrow<vtkDoubleArray>(result, firstRow, rows); break;
  case ScalarType::Int32: array = Borrow<vtkIntArray>(result, firstRow, rows); break;
  case ScalarType::Int64: array = Borrow<vtkIdTypeArray>(result, firstRow, rows); break;
  case ScalarType::UInt8: array = Borrow<vtkUnsignedCharArray>(result, firstRow, rows); break;
  }
  if (!name.empty()) {
    array->SetName(name.c_str());
  }
  return array;
}

void SetGeometry(const HostArray& positions, const HostArray& offsets, const HostArray& connectivity,
                 int dimension, vtkPolyData* output) {
  vtkNew<vtkPoints> points;
  points->SetData(ToVtkArray(positions));
  output->SetPoints(points);
  vtkNew<vtkCellArray> cells;
  cells->SetData(ToVtkArray(offsets), ToVtkArray(connectivity));
  if (dimension == 0) {
    output->SetVerts(cells);
  } else if (dimension == 1) {
    output->SetLines(cells);
  } else {
    output->SetPolys(cells);
  }
}

void FillGrid(const HostGrid& result, vtkUnstructuredGrid* grid) {
  vtkNew<vtkPoints> points;
  points->SetData(ToVtkArray(result.points));
  grid->SetPoints(points);

  auto* codes = static_cast<std::uint8_t*>(result.shapes.memory.get());
  RunChunks(result.shapes.rows, 65536, [codes](std::size_t first, std::size_t last) {
    std::transform(codes + first, codes + last, codes + first,
                   [](std::uint8_t code) { return CellTypeOf(ShapeOfCode(code)); });
  });
  const auto ids = [](const HostArray& array) -> vtkSmartPointer<vtkIdTypeArray> {
    return array ? vtkIdTypeArray::SafeDownCast(ToVtkArray(array)) : nullptr;
  };
  vtkNew<vtkCellArray> cells;
  cells->SetData(ids(result.offsets), ids(result.connectivity));
  SetCells(grid, vtkUnsignedCharArray::SafeDownCast(ToVtkArray(result.shapes)), cells, ids(result.faceStarts),
           ids(result.faceStream));
}

} // namespace gyre
