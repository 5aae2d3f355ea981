#include "Input/DescribedArrays.h"

#include <vtkCellArray.h>
#include <vtkDataArray.h>
#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <cmath>

namespace gyre {
namespace {

static_assert(sizeof(vtkIdType) == sizeof(std::int64_t));
static_assert(GYRE_HIGHER_ORDER_DEGREES == 1 << vtkDataSetAttributes::HIGHERORDERDEGREES);

template <class T>
void ReadAs(vtkDataArray* array, vtkIdType first, vtkIdType rows, T* out) {
  constexpr double kExactInDouble = 0x1p53;
  const int width = array->GetNumberOfComponents();
  std::vector<double> tuple(width);
  for (vtkIdType row = first; row < first + rows; ++row) {
    array->GetTuple(row, tuple.data());
    for (int k = 0; k < width; ++k) {
      const bool isRounded = std::is_integral_v<T> && std::fabs(tuple[k]) >= kExactInDouble;
      *out++ = isRounded ? static_cast<T>(array->GetVariantValue(row * width + k).ToTypeInt64())
                         : static_cast<T>(tuple[k]);
    }
  }
}

int32_t ReadRows(void* source, int64_t first, int64_t rows, void* out) {
  auto* array = static_cast<vtkDataArray*>(source);
  switch (array->GetDataType()) {
    vtkTemplateMacro(ReadAs(array, first, rows, static_cast<VTK_TT*>(out)));
  default: ReadAs(array, first, rows, static_cast<unsigned char*>(out));
  }
  return 1;
}

} // namespace

void AddArray(vtkDataArray* array, GyrePlace place, std::vector<GyreArray>& arrays, vtkObject* holder) {
  if (array == nullptr) {
    return;
  }
  const bool isBits = array->GetDataType() == VTK_BIT;
  const void* values = array->HasStandardMemoryLayout() && !isBits ? array->GetVoidPointer(0) : nullptr;
  const vtkMTimeType stamp =
      std::max(array->vtkObject::GetMTime(), holder != nullptr ? holder->vtkObject::GetMTime() : 0);
  arrays.push_back({array->GetName(), values, ReadRows, array, array->GetNumberOfTuples(), stamp,
                    array->GetNumberOfComponents(), isBits ? GYRE_UINT8 : array->GetDataType(), place, 0});
}

void AddLists(vtkCellArray* lists, GyrePlace offsets, std::vector<GyreArray>& arrays) {
  if (lists != nullptr && lists->GetNumberOfCells() > 0) {
    AddArray(lists->GetOffsetsArray(), offsets, arrays, lists);
    AddArray(lists->GetConnectivityArray(), static_cast<GyrePlace>(offsets + 1), arrays, lists);
  }
}

void AddAttributes(vtkDataSetAttributes* attributes, GyrePlace place, std::vector<GyreArray>& arrays) {
  int active[vtkDataSetAttributes::NUM_ATTRIBUTES];
  attributes->GetAttributeIndices(active);
  for (int i = 0; i < attributes->GetNumberOfArrays(); ++i) {
    vtkDataArray* array = attributes->GetArray(i);
    AddArray(array, place, arrays);
    for (int role = 0; array != nullptr && role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role) {
      arrays.back().roles |= active[role] == i ? 1 << role : 0;
    }
  }
}

} // namespace gyre
