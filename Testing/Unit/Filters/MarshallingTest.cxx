#include "Core/Exec/Run.h"
#include "Input/DescribedArrays.h"
#include "Output/VtkOutput.h"
#include "Runtime/Data/ArrayColumns.h"
#include "Runtime/Data/WideIntegers.h"
#include "Runtime/Input/Mesh/ArrayIdentity.h"
#include "Runtime/Input/Mesh/CellTypes.h"
#include "Runtime/Interface/Translation.h"

#include <gtest/gtest.h>
#include <vtkCellTypes.h>
#include <vtkDoubleArray.h>
#include <vtkGenericCell.h>
#include <vtkIdTypeArray.h>
#include <vtkSOADataArrayTemplate.h>

namespace gyre {
namespace {

template <class T>
std::vector<T> ReadAll(const HostColumn<T>& column) {
  std::vector<T> values(column.Rows() * column.Width());
  column.Read(0, column.Rows(), values.data());
  return values;
}

/// The array as Runtime receives it.
Array Received(vtkDataArray* array) {
  std::vector<GyreArray> arrays;
  AddArray(array, GYRE_POINT_DATA, arrays);
  const GyreBlock block{nullptr, arrays.data(), 1, GYRE_GROUP, kNone, 0, {}};
  return FromHost({&block, 1}).nodes[0]->arrays[0];
}

TEST(CellTypes, DimensionsAndCornersAreVtks) {
  int checked = 0;
  for (int type = 1; type < 256; ++type) {
    const Shape shape = ShapeOfCode(ShapeCodes()[type]);
    if (shape == Shape::Unsupported) {
      continue;
    }
    vtkNew<vtkGenericCell> cell;
    cell->SetCellType(type);
    EXPECT_EQ(DimensionOf(shape), cell->GetCellDimension()) << type;
    if (FixedCornerCount(shape) > 0) {
      cell->SetCellType(CellTypeOf(shape));
      EXPECT_EQ(FixedCornerCount(shape), cell->GetNumberOfPoints()) << type;
    }
    ++checked;
  }
  EXPECT_GT(checked, 45);
}

TEST(ArrayColumns, IdsOutOfRangeNeverWrapIntoIt) {
  vtkNew<vtkIdTypeArray> ids;
  for (const vtkIdType id : {0LL, 9LL, 10LL, -1LL, (1LL << 32) + 3}) {
    ids->InsertNextValue(id);
  }
  const Array received = Received(ids);
  HostColumn<Index> column;
  AppendIds(column, received, 5, 10, 100);
  EXPECT_EQ(ReadAll(column), (std::vector<Index>{100, 109, kNone, kNone, kNone}));
}

TEST(ArrayColumns, TwoSeparateComponentsBecomeAVector) {
  vtkNew<vtkSOADataArrayTemplate<short>> array;
  array->SetNumberOfComponents(2);
  array->InsertNextTuple2(1, 2);
  array->InsertNextTuple2(3, 4);
  const Array received = Received(array);
  HostColumn<double> column(3);
  AppendReals(column, received, 2);
  EXPECT_EQ(ReadAll(column), (std::vector<double>{1, 2, 0, 3, 4, 0}));
}

TEST(ArrayColumns, SeparateComponentsKeepAll64Bits) {
  vtkNew<vtkSOADataArrayTemplate<long long>> array;
  array->SetNumberOfComponents(2);
  array->InsertNextTypedTuple(std::array{(1LL << 62) + 1, -1LL}.data());
  std::vector<double> halves(4);
  ReadHalves(Received(array), 0, 1, halves.data());
  EXPECT_EQ(halves, (std::vector<double>{1, 1 << 30, 0xffffffff, 0xffffffff}));
}

std::uint64_t FingerprintOf(vtkDataArray* array) {
  const Run run({});
  MeshIdentity identity;
  const Array received = Received(array);
  IdentifyArray(identity, MeshIdentity::kGeometry, &received);
  return identity.Fingerprint().geometry;
}

TEST(MeshIdentity, SeesEveryEditButNotACopy) {
  vtkNew<vtkDoubleArray> array;
  for (int i = 0; i < 300001; ++i) {
    array->InsertNextValue(i % 17);
  }
  const std::uint64_t original = FingerprintOf(array);
  vtkNew<vtkDoubleArray> copy;
  copy->DeepCopy(array);
  EXPECT_EQ(FingerprintOf(copy), original);
  // Mirroring flips only top bits, and two of those cancel in a weak hash.
  for (const vtkIdType first : {1, 131071, 299992}) {
    copy->DeepCopy(array);
    copy->SetValue(first, -copy->GetValue(first));
    copy->SetValue(first + 8, -copy->GetValue(first + 8));
    EXPECT_NE(FingerprintOf(copy), original);
  }
}

TEST(ResultArrays, MemoryLivesAsLongAsAnySlice) {
  auto values = std::make_shared<std::array<double, 6>>(std::array<double, 6>{1, 2, 3, 4, 5, 6});
  const std::weak_ptr<void> watch = values;
  Output output;
  {
    const HostArray result{std::move(values), ScalarType::Float64, 3, 2};
    output.Make(GYRE_TABLE).arrays = {Array::Of(result, "head", GYRE_ROW_DATA, 0, 1),
                                      Array::Of(result, "tail", GYRE_ROW_DATA, 1, 2)};
  }
  auto head = ToVtkArray(DescribedOutput(output).data.blocks->arrays[0]);
  auto tail = ToVtkArray(DescribedOutput(output).data.blocks->arrays[1]);
  output = {};
  head = nullptr;
  ASSERT_FALSE(watch.expired());
  EXPECT_EQ(tail->GetVariantValue(2).ToDouble(), 5);
  tail = nullptr;
  EXPECT_TRUE(watch.expired());
}

} // namespace
} // namespace gyre
