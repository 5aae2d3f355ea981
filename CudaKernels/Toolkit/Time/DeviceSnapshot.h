#pragma once

#include "Core/Exec/Memory/Buffer.h"
#include "Core/Math/Vec.h"
#include "Toolkit/Time/Snapshot.h"

namespace gyre::GYRE_BACKEND {

/// What TakeSnapshot() returns on this device.
struct DeviceSnapshot : Snapshot {
  Buffer<Vec3> velocity;
  /// The positions of all points, also those of images.
  std::shared_ptr<const Buffer<Vec3>> positions;

  static const DeviceSnapshot& From(const Snapshot& snapshot) {
    return dynamic_cast<const DeviceSnapshot&>(snapshot);
  }

  /// Whether any of this rank's points has moved by more than rounding.
  bool HasMovedFrom(const DeviceSnapshot& other) const;

  bool HasMovedOnAnyRank(const Snapshot& other) const override;
  double RelativeSecondDifference(const Snapshot& second, const Snapshot& third) const override;
};

} // namespace gyre::GYRE_BACKEND
