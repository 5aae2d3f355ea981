#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Exec/Memory/HostColumn.h"

#include <vector>

namespace gyre::GYRE_BACKEND {

/// Element is what kernels index: T itself, or a struct that holds a whole row.
template <class Element, class T>
Buffer<Element> UploadAs(const HostColumn<T>& column) {
  const std::size_t rowBytes = column.Width() * sizeof(T);
  Buffer<Element> buffer(column.Rows() * rowBytes / sizeof(Element));
  UploadRows(buffer.Write().Data(), column.Rows(), rowBytes,
             [&](std::size_t first, std::size_t rows, void* out) {
               column.Read(first, rows, static_cast<T*>(out));
             });
  return buffer;
}

template <class T>
Buffer<T> Upload(const HostColumn<T>& column) {
  return UploadAs<T>(column);
}

template <class T>
Buffer<T> Upload(const std::vector<T>& values) {
  HostColumn<T> column;
  column.AppendInPlace(values.size(), values.data());
  return Upload(column);
}

/// Uploads the lists end to end, into one buffer.
template <class T>
Buffer<T> UploadJoined(const std::vector<std::vector<T>>& lists) {
  HostColumn<T> column;
  for (const std::vector<T>& list : lists) {
    column.AppendInPlace(list.size(), list.data());
  }
  return Upload(column);
}

template <class T>
std::vector<T> Download(Span<const T> values) {
  std::vector<T> host(values.Size());
  DownloadBytes(host.data(), values.Data(), values.Size() * sizeof(T));
  return host;
}

template <class T>
std::vector<T> Download(const Buffer<T>& values) {
  return Download(values.Read());
}

template <class T>
T DownloadOne(const Buffer<T>& values, std::size_t index = 0) {
  return Download(values.Read().Slice(index, 1))[0];
}

/// A read-only input for the length of one run. The CPU reads it in place where it can.
template <class T>
class DeviceInput {
public:
  explicit DeviceInput(const HostColumn<T>& column) {
    if (!kOnGpu && column.Direct() != nullptr) {
      values_ = {column.Direct(), column.Rows() * column.Width()};
    } else {
      copy_ = Upload(column);
      values_ = copy_.Read();
    }
  }

  explicit DeviceInput(Buffer<T> values) : copy_(std::move(values)), values_(copy_.Read()) {}

  /// Values that others read too.
  DeviceInput(Span<const T> values, std::shared_ptr<const void> owner)
      : values_(values), owner_(std::move(owner)) {}

  Span<const T> Read() const { return values_; }

  /// Never the host's array, nor shared values: those are copied first.
  Span<T> Write() {
    if (copy_.Empty()) {
      copy_ = Copy(values_);
      values_ = copy_.Read();
      owner_.reset();
    }
    return copy_.Write();
  }

private:
  Buffer<T> copy_;
  Span<const T> values_;
  std::shared_ptr<const void> owner_;
};

} // namespace gyre::GYRE_BACKEND
