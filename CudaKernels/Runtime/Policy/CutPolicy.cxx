#include "Runtime/Policy/CutPolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

#include <cmath>

namespace gyre {
namespace {

void RequireFewLevels(const char* property, const std::vector<double>& levels) {
  if (levels.size() > kMaxLevels) {
    throw Error(Text(property, " has ", levels.size(), " values. Set it to ", kMaxLevels, " or fewer."));
  }
}

double LengthOf(const char* property, const std::array<double, 3>& direction) {
  const double length = std::hypot(direction[0], direction[1], direction[2]);
  if (length == 0) {
    throw Error(Text(property, " is zero. Set it to a direction."));
  }
  return length;
}

} // namespace

ArrayChoice ArrayFor(const ContourProperties& properties) {
  using Quantity = ContourProperties::Quantity;
  RequireFewLevels("Isosurfaces", properties.isosurfaces);
  ArrayChoice choice = properties.contourBy;
  choice.name = choice.name.empty() && choice.association == "POINTS" ? "(automatic)" : choice.name;
  choice.kind = properties.quantity == Quantity::Array       ? FieldKind::ScalarFirst
                : properties.quantity == Quantity::Magnitude ? FieldKind::Any
                                                             : FieldKind::Vector;
  return choice;
}

ContourOptions OptionsFrom(const ContourProperties& properties, const FieldSelection& field) {
  ContourOptions options{static_cast<ContourQuantity>(properties.quantity), properties.isosurfaces,
                         properties.useBoundaryValues};
  if (options.quantity == ContourQuantity::Array && field.components > 1) {
    options.quantity = ContourQuantity::Magnitude;
  }
  options.wantsLevels = properties.computeScalars;
  // The device has a third component for a vector of two, which a carried point array must not get.
  options.wantsField = options.quantity != ContourQuantity::Array &&
                       (field.location == Location::Cells || field.components != 2);
  options.wantsGradients = properties.computeGradients;
  options.roundoff = field.isSingle ? std::numeric_limits<float>::epsilon() : 0;
  options.cut.triangulates = properties.generateTriangles;
  options.cut.wantsNormals = properties.computeNormals;
  return options;
}

std::string NameOf(ContourQuantity quantity) {
  constexpr std::array kNames{
      "",       "Magnitude", "Q Criterion", "Lambda2", "Vorticity Magnitude", "Swirling Strength",
      "Liutex", "Omega"};
  return kNames.at(static_cast<std::size_t>(quantity));
}

void WarnIfEmpty(const ContourResult& result, ContourQuantity quantity, const std::string& arrayName) {
  if (Ranks().Any(result.surface.points.rows > 0)) {
    return;
  }
  const std::string what = quantity == ContourQuantity::Array
                               ? Text("'", arrayName, "'")
                               : Text(NameOf(quantity), " of '", arrayName, "'");
  if (result.low > result.high) {
    Warn(Text("There is no isosurface, since ", what, " is nowhere finite."));
    return;
  }
  Warn(Text("There is no isosurface. ", what, " ranges from ", result.low, " to ", result.high,
            !result.usedLevels.empty()              ? ". Set Isosurfaces to a value in between."
            : quantity > ContourQuantity::Magnitude ? ", and sets no vortex apart."
                                                    : ", and so is uniform."));
}

SliceShape ShapeFrom(const SliceProperties& properties) {
  RequireFewLevels("SliceOffsetValues", properties.sliceOffsetValues);
  SliceShape shape{static_cast<SliceShape::Kind>(properties.sliceType)};
  const bool isPlane = shape.kind == SliceShape::Kind::Plane;
  const std::vector<double>& centre = isPlane ? properties.origin : properties.center;
  if (centre.size() == 3) {
    shape.centre = {centre[0], centre[1], centre[2]};
  } else if (!centre.empty()) {
    throw Error(Text(isPlane ? "Origin" : "Center", " has ", centre.size(), " values. Set it to a point."));
  }
  shape.radius = properties.radius;
  shape.offsets = properties.sliceOffsetValues.empty() || properties.crinkleslice
                      ? std::vector{0.0}
                      : properties.sliceOffsetValues;
  if (shape.kind != SliceShape::Kind::Sphere) {
    shape.direction = isPlane ? properties.normal : properties.axis;
    const double length = LengthOf(isPlane ? "Normal" : "Axis", shape.direction);
    for (double& component : shape.direction) {
      component /= length;
    }
    for (double& offset : shape.offsets) {
      offset += isPlane ? properties.offset / length : 0;
    }
  }
  return shape;
}

void WarnIfEmpty(const CutSurface& slice) {
  if (!Ranks().Any(slice.points.rows > 0)) {
    Warn("The slice is empty, since SliceType crosses no cell. Move or turn it so that it does.");
  }
}

} // namespace gyre
