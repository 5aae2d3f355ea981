#pragma once

#include "Runtime/Interface/gyre.h"

#include <vtkDataObject.h>
#include <vtkDataSet.h>
#include <vtkSmartPointer.h>

#include <list>
#include <map>
#include <string>
#include <vector>

class vtkAbstractArray;
class vtkCellArray;
class vtkDataAssembly;
class vtkInformation;

namespace gyre {

/// A VTK data object as gyre.h describes it. It points into the object's arrays, and copies none.
class DescribedData {
public:
  /// `original` is the object that users mark as modified, of which `object` may be a shallow copy.
  DescribedData(vtkDataObject* object, vtkDataObject* original);
  DescribedData(const DescribedData&) = delete;
  DescribedData& operator=(const DescribedData&) = delete;

  const GyreData& Data() const { return data_; }
  vtkDataObject* Object() const { return object_; }
  /// The last blocks, in the order of the object's iterator. A hyper tree grid is the grid of its leaves.
  const std::vector<vtkSmartPointer<vtkDataObject>>& Leaves() const { return leaves_; }

private:
  struct Place {
    int parent;
    const char* name;
  };
  using Path = std::vector<const char*>;

  std::vector<GyreArray>& AddBlock(vtkDataObject* node, const Place& place, unsigned id);
  /// Adds the groups, and notes where each leaf belongs.
  void AddGroups(vtkDataObject* node, const Place& place, const std::vector<Path>& aliases);
  void AddLeaf(vtkDataObject* leaf, const Place& place, unsigned id);
  void AddGeometry(vtkDataSet* data, std::vector<GyreArray>& arrays);
  GyreArray DescribeTexts(Path texts, const char* name, GyrePlace place);

  vtkSmartPointer<vtkDataObject> object_;
  std::vector<vtkSmartPointer<vtkDataObject>> leaves_;
  std::vector<vtkSmartPointer<vtkDataObject>> converted_;
  std::multimap<vtkDataObject*, Place> places_;
  std::vector<GyreBlock> blocks_;
  std::list<std::vector<GyreArray>> arrays_;
  std::list<Path> texts_;
  GyreData data_{};
};

} // namespace gyre
