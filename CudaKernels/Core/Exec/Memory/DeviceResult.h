#pragma once

#include "Core/Exec/Memory/FieldCache.h"
#include "Core/Exec/Memory/RowMap.h"

namespace gyre::GYRE_BACKEND {

/// Rows of reals that are stored in single or double precision and used as doubles. Choosing at run time
/// keeps every kernel to one instantiation.
class RealRows {
public:
  RealRows() = default;
  RealRows(void* data, ScalarType type, int width)
      : data_(data), width_(width), single_(type == ScalarType::Float32) {}

  GYRE_HOST_FN explicit operator bool() const { return data_ != nullptr; }

  bool IsSingle() const { return single_; }

  /// A view of the same rows that starts at a later column.
  RealRows From(int column) const {
    RealRows rest = *this;
    rest.data_ = static_cast<char*>(data_) + column * (single_ ? sizeof(float) : sizeof(double));
    return rest;
  }

  /// A view that stores each row where the map sends it.
  RealRows Through(RowMap map) const {
    RealRows mapped = *this;
    mapped.map_ = map;
    return mapped;
  }

  GYRE_FN double Get(std::size_t row, int column = 0) const {
    const std::size_t at = StartOf(row) + column;
    return single_ ? static_cast<const float*>(data_)[at] : static_cast<const double*>(data_)[at];
  }

  GYRE_FN void Set(std::size_t row, int column, double value) const {
    const std::size_t at = StartOf(row) + column;
    if (single_) {
      static_cast<float*>(data_)[at] = static_cast<float>(value);
    } else {
      static_cast<double*>(data_)[at] = value;
    }
  }

  /// Only for rows in single precision.
  GYRE_FN void SetSingle(std::size_t row, int column, float value) const {
    static_cast<float*>(data_)[StartOf(row) + column] = value;
  }

  /// See RowMap::Prefetch().
  GYRE_HOST_FN void Prefetch(std::size_t row) const {
    map_.Prefetch(data_, width_ * (single_ ? sizeof(float) : sizeof(double)), row);
  }

private:
  GYRE_FN std::size_t StartOf(std::size_t row) const {
    return (row < map_.rows.Size() ? map_.rows[row] : row) * width_;
  }

  void* data_ = nullptr;
  RowMap map_;
  int width_ = 0;
  bool single_ = false;
};

/// An array that kernels fill and the host receives. The CPU writes straight into the host's memory.
class DeviceResult {
public:
  /// A result that nobody asked for: its views are null and it delivers nothing.
  DeviceResult() = default;

  DeviceResult(std::size_t rows, int width, ScalarType type)
      : DeviceResult(Run::Current().AllocateResult(rows, width, type)) {}

  explicit DeviceResult(HostArray target)
      : bytes_(target.rows * target.RowBytes()), host_(std::move(target)), staging_(kOnGpu ? bytes_ : 0) {}

  RealRows Reals() { return {Data(), host_.type, host_.width}; }

  template <class T>
  Span<T> Write() {
    return {static_cast<T*>(Data()), bytes_ / sizeof(T)};
  }

  HostArray Deliver() {
    DownloadBytes(host_.memory.get(), staging_.Read().Data(), staging_.Size());
    staging_ = {};
    return host_;
  }

  /// Deliver(), for reals that the next filter may take as its field.
  HostArray DeliverField() {
    DownloadBytes(host_.memory.get(), staging_.Read().Data(), staging_.Size());
    KeepField(std::move(staging_), host_);
    return host_;
  }

private:
  void* Data() { return kOnGpu ? staging_.Write().Data() : host_.memory.get(); }

  std::size_t bytes_ = 0;
  HostArray host_;
  Buffer<char> staging_;
};

} // namespace gyre::GYRE_BACKEND
