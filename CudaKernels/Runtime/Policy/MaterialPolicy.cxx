#include "Runtime/Policy/MaterialPolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

#include <charconv>
#include <filesystem>
#include <fstream>

namespace gyre {
namespace {

std::string ReadShapesFile(const std::string& path) {
  Bytes text;
  if (Ranks().Rank() == 0) {
    std::error_code ignored;
    std::ifstream file;
    if (std::filesystem::is_regular_file(std::filesystem::u8path(path), ignored)) {
      file.open(std::filesystem::u8path(path), std::ios::binary);
    }
    if (!file.is_open()) {
      throw Error(Text("ShapesFile '", path,
                       "' cannot be read. Check that it is a file on the machine that runs the filter."));
    }
    text.assign(std::istreambuf_iterator<char>(file), {});
  }
  const Bytes first = Ranks().AllDistinctLists(text)[0];
  return {first.begin(), first.end()};
}

} // namespace

Index MaterialIdIn(const std::string& name, std::string (*nameOf)(Index)) {
  Index id = kNone;
  std::from_chars(name.data() + (name.rfind('_') + 1), name.data() + name.size(), id);
  return id >= 0 && name == nameOf(id) ? id : kNone;
}

bool IsPhaseFraction(const std::string& name) {
  const std::string stem = "alpha";
  if (name.rfind(stem, 0) != 0 || name.substr(name.size() - 2) == "_0") {
    return false;
  }
  return name.find_first_not_of("0123456789", stem.size()) == std::string::npos || name[stem.size()] == '.';
}

std::string FractionName(Index material) {
  return "VolumeFraction_" + std::to_string(material);
}

std::string CentroidName(Index material) {
  return "Centroid_" + std::to_string(material);
}

bool IsMaterialArray(const std::string& name) {
  return MaterialIdIn(name) != kNone || MaterialIdIn(name, CentroidName) != kNone;
}

ShapeList ReadShapes(const std::string& text, const std::string& path, int surfaceCount) {
  const ProfiledStep step("read shapes");
  if (path.empty()) {
    return ParseShapes(text, "Shapes", surfaceCount);
  }
  if (text.find_first_not_of(" \t\r\n") != std::string::npos) {
    throw Error("Both Shapes and ShapesFile are set. Empty one of them.");
  }
  return ParseShapes(ReadShapesFile(path), Text("ShapesFile '", path, "'"), surfaceCount);
}

FractionResult PaintShapes(Mesh& mesh, const ShapeList& shapes, const std::vector<PolygonSoup>& surfaces,
                           const VolumeFractionsProperties& given, ScalarType resultType) {
  FractionOptions options{0, static_cast<std::uint64_t>(given.randomSeed), given.computeCentroids,
                          resultType};
  if (given.method == VolumeFractionsProperties::Method::Sampling) {
    options.samplesPerCell = given.samplesPerCell;
  }
  FractionResult result = ComputeFractions(mesh, shapes, surfaces, options);
  std::for_each(shapes.warnings.begin(), shapes.warnings.end(), Warn);
  std::for_each(result.warnings.begin(), result.warnings.end(), Warn);
  if (shapes.statements.empty()) {
    Warn("There are no shapes, so one material fills the mesh. Set Shapes, ShapesFile or Surfaces.");
  }
  return result;
}

Reconstruction ReconstructInterfaces(Mesh& mesh, const FractionArrays& arrays,
                                     const InterfaceReconstructionProperties& given, ScalarType resultType) {
  ReconstructionOptions options;
  options.method = static_cast<ReconstructionMethod>(given.method);
  if (given.method == InterfaceReconstructionProperties::Method::MomentOfFluid &&
      !arrays.lacksCentroids.empty()) {
    Warn(Text("Moment Of Fluid needs centroids, and '", arrays.lacksCentroids,
              "' has none, so Youngs' method was used. Set Method to Youngs, or turn on ComputeCentroids."));
    options.method = ReconstructionMethod::Youngs;
  }
  options.smallestFraction = given.minimumFraction;
  // Fractions that sum to 1 leave a remainder of round-off, which must not become the background material.
  const double rounding =
      static_cast<double>(arrays.fields.size() - 1) *
      (arrays.areSingle ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon());
  options.smallestRest = std::max(given.minimumFraction, rounding);
  options.resultType = resultType;
  Reconstruction result = Reconstruct(mesh, arrays.fields, options);

  if (result.hasMisplacedCentroids) {
    Warn("The centroids do not fit their cells, so Youngs' method was used. Compute the fractions after "
         "moving the mesh, and in double precision.");
  }
  return result;
}

} // namespace gyre
