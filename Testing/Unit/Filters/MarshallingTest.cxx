#include "Core/Exec/Run.h"
#include "Input/ArrayColumns.h"
#include "Input/Mesh/ArrayIdentity.h"
#include "Input/Mesh/CellTypes.h"
#include "Output/ResultArrays.h"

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
  HostColumn<Index> column;
  AppendIds(column, ids, 5, 10, 100);
  EXPECT_EQ(ReadAll(column), (std::vector<Index>{100, 109, kNone, kNone, kNone}));
}

TEST(ArrayColumns, TwoSeparateComponentsBecomeAVector) {
  vtkNew<vtkSOADataArrayTemplate<short>> array;
  array->SetNumberOfComponents(2);
  array->InsertNextTuple2(1, 2);
  array->InsertNextTuple2(3, 4);
  HostColumn<double> column(3);
  AppendReals(column, array, 2);
  EXPECT_EQ(ReadAll(column), (std::vector<double>{1, 2, 0, 3, 4, 0}));
}

std::uint64_t FingerprintOf(vtkDataArray* array) {
  const Run run({});
  MeshIdentity identity;
  IdentifyArray(identity, MeshIdentity::kGeometry, array);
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
  HostArray result{std::move(values), ScalarType::Float64, 3, 2};
  auto head = ToVtkArray(result, "head", 0, 1);
  auto tail = ToVtkArray(result, "tail", 1, 2);
  result = {};
  head = nullptr;
  ASSERT_FALSE(watch.expired());
  EXPECT_EQ(tail->GetComponent(1, 0), 5);
  tail = nullptr;
  EXPECT_TRUE(watch.expired());
}

} // namespace
} // namespace gyre
