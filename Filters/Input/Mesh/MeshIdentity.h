#pragma once

#include <vtkDataArray.h>
#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <cstdint>
#include <vector>

namespace gyre {

/// Everything that a device mesh is built from, so that the cache can tell whether it has changed.
class MeshIdentity {
public:
  /// A setting, or a size.
  void AddNumber(double number);
  /// May be null.
  void AddArray(vtkDataArray* array);
  /// An object that users mark as modified after editing its arrays in place.
  void AddOwner(vtkObject* owner);
  /// The data, and every collection and dataset within it.
  void AddOwners(vtkDataObject* data);

  /// Cheap. Equal stamps mean the very same objects, untouched.
  const std::vector<std::uint64_t>& Stamps() const { return stamps_; }
  /// Reads all the arrays, on all threads. Equal for equal contents, as when a reader makes the same mesh
  /// anew for each time step.
  std::uint64_t Fingerprint() const;

private:
  std::vector<std::uint64_t> numbers_;
  std::vector<std::uint64_t> stamps_;
  std::vector<vtkSmartPointer<vtkDataArray>> arrays_;
};

} // namespace gyre
