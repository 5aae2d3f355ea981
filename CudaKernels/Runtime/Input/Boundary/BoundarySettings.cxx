#include "Runtime/Input/Boundary/BoundarySettings.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/Words.h"

#include <map>

namespace gyre {
namespace {

bool ReadRotation(const std::string& text, RotatingFrame& frame) {
  std::istringstream numbers(text);
  auto& [origin, rate] = frame;
  return static_cast<bool>(numbers >> origin[0] >> origin[1] >> origin[2] >> rate[0] >> rate[1] >> rate[2]);
}

} // namespace

BoundarySettings::BoundarySettings(const std::vector<std::string>& lines) : isEmpty(lines.empty()) {
  const std::map<std::string, BoundaryKind> kinds{{"Walls", BoundaryKind::Wall},
                                                  {"Openings", BoundaryKind::Opening},
                                                  {"Symmetry", BoundaryKind::Symmetry},
                                                  {"Interior", BoundaryKind::Interior},
                                                  {"PeriodicPairs", BoundaryKind::Periodic}};
  const std::map<std::string, Axisymmetry> axes{
      {"Off", Axisymmetry::Off}, {"X", Axisymmetry::X}, {"Y", Axisymmetry::Y}, {"Z", Axisymmetry::Z}};
  for (const std::string& line : lines) {
    const std::string property = line.substr(0, line.find('='));
    const std::string value = line.substr(std::min(property.size() + 1, line.size()));
    RotatingFrame frame{};
    if (kinds.count(property) > 0) {
      rules.push_back({property, value, kinds.at(property)});
    } else if (property == "PeriodicAxes" && axes.count(value) > 0 && value != "Off") {
      periodicAxes[value[0] - 'X'] = true;
    } else if (property == "Axisymmetry" && axes.count(value) > 0) {
      axisymmetry = axes.at(value);
    } else if (property == "Rotation" && ReadRotation(value, frame)) {
      rotations.push_back({frame, {}});
    } else if (property == "RotatingBlocks" && !rotations.empty()) {
      rotations.back().blocks.push_back(value);
    } else {
      throw Error(Text("The field array '", kArrayName, "' holds '", line,
                       "', which is no setting of Gyre Boundaries. Remove the array, or use a newer Gyre."));
    }
  }
}

std::vector<std::string> FindSettingLines(const std::vector<Block>& blocks) {
  std::vector<std::string> found;
  const auto take = [&](const std::vector<std::string>& lines) {
    if (!found.empty() && !lines.empty() && lines != found) {
      throw Error(
          "Blocks of the input have different settings from Gyre Boundaries. Apply it after grouping them.");
    }
    found = lines.empty() ? found : lines;
  };
  for (const Block& block : blocks) {
    if (const Array* array = block.FindFieldArray(BoundarySettings::kArrayName)) {
      take(array->texts);
    }
  }
  for (const std::vector<std::string>& ofRank : GatherWords(found)) {
    take(ofRank);
  }
  return found;
}

} // namespace gyre
