#include "Runtime/Input/Mesh/ArrayIdentity.h"

#include "Runtime/Data/ArrayColumns.h"

namespace gyre {

std::shared_ptr<ArrayHash> IdentifyArray(MeshIdentity& identity, MeshIdentity::Part part,
                                         const Array* array) {
  identity.AddNumber(part, array != nullptr ? array->type : -1);
  if (array == nullptr) {
    return nullptr;
  }
  if (array->stamp == 0) {
    identity.AddUnstamped(part);
  } else {
    identity.AddStamp(array->stamp);
    identity.AddStamp(
        reinterpret_cast<std::uintptr_t>(array->values != nullptr ? array->values : array->source));
  }
  HostColumn<std::uint8_t> bytes(static_cast<int>(array->RowBytes()));
  bytes.Append(
      array->rows,
      [array](std::size_t first, std::size_t rows, std::uint8_t* out) { array->ReadRows(first, rows, out); },
      static_cast<const std::uint8_t*>(array->values));
  return identity.AddBytes(part, std::move(bytes));
}

void AppendIdentifiedIds(MeshIdentity& identity, HostColumn<Index>& column, const Array& array,
                         std::size_t rows, std::size_t bound, Index base) {
  HostColumn<Index> ids;
  AppendIds(ids, array, rows, bound, base);
  AppendHashing(column, ids, IdentifyArray(identity, MeshIdentity::kTopology, &array));
}

} // namespace gyre
