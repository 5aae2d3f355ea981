#pragma once

#include "Core/Exec/Memory/DeviceResult.h"
#include "Mesh/Fields/DeviceField.h"

namespace gyre::GYRE_BACKEND {

/// The points or cells where a field is not finite. docs/measured-data.md has the rules.
class Holes {
public:
  /// Bridges the small holes in the field. Collective.
  Holes(DeviceMesh& mesh, DeviceField& field);

  /// Whether the field had any, on any rank.
  bool Exist() const { return exist_; }
  /// 1 for each row that was missing. Empty unless holes exist.
  Span<const std::uint8_t> Missing() const { return missing_.Read(); }

  /// Where a large hole has spoiled a gradient, but the field has a value, fits one to the valid neighbours.
  /// `gradients` is as Differentiate() fills it. Collective.
  void MendGradients(const DeviceField& field, Location location, RealRows gradients) const;

  /// Makes the results NaN where the field was missing.
  void Blank(RealRows results, int width) const;

private:
  DeviceMesh& mesh_;
  Buffer<std::uint8_t> missing_;
  bool exist_ = false;
  bool remain_ = false;
};

/// 1 for each row that has a component which is not finite.
Buffer<std::uint8_t> MarkMissing(const DeviceField& field);

} // namespace gyre::GYRE_BACKEND
