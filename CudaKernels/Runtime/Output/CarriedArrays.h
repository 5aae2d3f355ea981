#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/Fields/SampledPlaces.h"
#include "Mesh/MeshInput.h"
#include "Runtime/Input/Blocks.h"

namespace gyre {

struct CarriedArray {
  std::string name;
  Location location;
  int components;
  GyreType type;
  /// GYRE_SCALARS and GYRE_VECTORS, where it has them.
  int roles;

  bool IsActiveScalars() const { return (roles & GYRE_SCALARS) != 0; }
  bool IsReal() const { return gyre::IsReal(type); }
  /// Whether it travels as the halves that WideIntegers.h describes.
  bool IsWide() const { return !IsReal() && SizeOf(type) == sizeof(std::int64_t); }
  /// The doubles that carry a tuple.
  int Width() const { return IsWide() ? 2 * components : components; }
};

/// What becomes of an array that only some blocks have.
enum class PartialArrays : std::uint8_t { Drop, Keep };

/// The numeric arrays of the blocks of this dimension on all ranks, point arrays first. Collective.
std::vector<CarriedArray> AgreeOnArrays(const std::vector<Block>& blocks, int dimension,
                                        PartialArrays partial = PartialArrays::Drop);

/// A block that lacks the array gives NaN, or 0 for integers. The blocks must outlive the result.
HostColumn<double> ColumnOf(const CarriedArray& carried, const std::vector<Block>& blocks);

/// The array in a form that loses no digit, for a kernel to carry along.
CarriedField MarshalCarried(const CarriedArray& carried, const std::vector<Block>& blocks);

/// What a kernel made of such a field, as point data with the name and the type that the input gave it.
Array InOwnType(const HostArray& column, const CarriedArray& carried);

/// Adds to the points of `target` each of AgreeOnArrays(), sampled at the places. Point
/// arrays are interpolated, and cell arrays give their cell's value; integers are labels, and take the
/// nearest point's. A name that `target` has is left alone, and a point array goes before a cell array.
/// Collective.
void CarryArrays(const std::vector<Block>& blocks, int dimension, const SampledPlaces& places,
                 Dataset& target);

} // namespace gyre
