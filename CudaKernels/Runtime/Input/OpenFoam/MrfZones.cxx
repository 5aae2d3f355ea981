#include "Runtime/Input/OpenFoam/MrfZones.h"

#include "Core/Exec/Error.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace gyre::foam {
namespace {

constexpr double kRadiansPerSecondPerRpm = 0.10471975511965977;

std::array<double, 3> VectorOf(const Entry& zone, const char* key) {
  const Entry* entry = zone.Find(key);
  if (entry == nullptr || !entry->HasPlainNumbers() || entry->numbers.size() != 3) {
    throw Error(Text("the ", key, " of '", zone.key, "' is not three numbers"));
  }
  return {entry->numbers[0], entry->numbers[1], entry->numbers[2]};
}

/// Interpolates linearly in pairs of a time and a value, clamped at the ends.
double Interpolate(const std::vector<double>& table, double time) {
  std::size_t i = 0;
  while (i + 2 < table.size() && table[i + 2] <= time) {
    i += 2;
  }
  if (i + 2 == table.size() || time <= table[i]) {
    return table[i + 1];
  }
  return table[i + 1] + (table[i + 3] - table[i + 1]) * (time - table[i]) / (table[i + 2] - table[i]);
}

/// Takes `10`, `constant 10`, `60 [rpm]` and `table ((0 0) (1 10))`, and the last two as dictionaries.
double AngularSpeedOf(const Entry& zone, double time) {
  const Entry* speed = zone.Find("omega") != nullptr ? zone.Find("omega") : zone.Find("rpm");
  if (speed != nullptr) {
    const bool isDictionary = !speed->entries.empty();
    const std::string type = isDictionary ? speed->WordOf("type") : zone.WordOf(speed->key);
    const Entry* value = isDictionary ? speed->Find(type == "table" ? "values" : "value") : speed;
    if (value != nullptr && value->HasPlainNumbers()) {
      const std::vector<double>& numbers = value->numbers;
      const bool isInRpm =
          speed->key == "rpm" || std::count(value->words.begin(), value->words.end(), "[rpm]") > 0;
      const double unit = isInRpm ? kRadiansPerSecondPerRpm : 1;
      if (type == "table" && numbers.size() % 2 == 0) {
        return unit * Interpolate(numbers, time);
      }
      if (type != "table" && numbers.size() == 1) {
        return unit * numbers[0];
      }
    }
  }
  throw Error(Text("the omega of '", zone.key, "' is neither a number nor a table"));
}

} // namespace

std::vector<MrfZone> ReadMrfZones(const Region& region, BoundaryFindings& findings) {
  static const std::set<std::string> kOff{"no", "false", "off", "n", "f", "none", "0"};
  const fs::path file = FindFile(region.root / "constant" / fs::u8path(region.name) / "MRFProperties");
  if (file.empty()) {
    return {};
  }
  std::vector<MrfZone> zones;
  for (const Entry& entry : ReadDictionaryOnce(file, findings).entries) {
    const bool isAll = entry.WordOf("selectionMode") == "all" || entry.WordOf("select") == "all" ||
                       entry.WordOf("cellZone") == "all";
    if ((!isAll && entry.Find("cellZone") == nullptr) || kOff.count(entry.WordOf("active")) > 0) {
      continue;
    }
    MrfZone zone{
        isAll ? "" : entry.WordOf("cellZone"), {VectorOf(entry, "origin"), VectorOf(entry, "axis")}, {}};
    auto& rate = zone.frame.rate;
    const double scale = AngularSpeedOf(entry, region.times[0].time) / std::hypot(rate[0], rate[1], rate[2]);
    if (!std::isfinite(scale)) {
      throw Error(Text("the axis of '", entry.key, "' has no direction"));
    }
    rate = {rate[0] * scale, rate[1] * scale, rate[2] * scale};
    for (const std::string& patch : entry.WordsOf("nonRotatingPatches")) {
      zone.nonRotatingPatches.entries.push_back({patch, true, {}, {}, {}});
    }
    zones.push_back(std::move(zone));
  }
  return zones;
}

} // namespace gyre::foam
