#include "Runtime/Input/OpenFoam/CaseFluid.h"

#include "Core/Exec/Error.h"

#include <regex>
#include <set>

namespace gyre::foam {
namespace {

/// In J / (kmol K).
constexpr double kGasConstant = 8314.46261815324;

/// The first of these files in the region's constant folder; null where there is none.
const Entry* FindConstants(const Region& region, const Names& names, BoundaryFindings& findings) {
  for (const std::string& name : names) {
    if (const fs::path file = FindFile(region.root / "constant" / fs::u8path(region.name) / fs::u8path(name));
        !file.empty()) {
      return &ReadDictionaryOnce(file, findings);
    }
  }
  return nullptr;
}

const Entry& PropertiesOf(const Region& region, BoundaryFindings& findings) {
  static const Entry kNothing;
  const Entry* found = FindConstants(
      region, {"thermophysicalProperties", "physicalProperties", "transportProperties", "phaseProperties"},
      findings);
  return found != nullptr ? *found : kNothing;
}

const Entry& EntryAt(const Entry& dictionary, const Names& path) {
  const Entry* entry = &dictionary;
  for (const std::string& key : path) {
    if (entry = entry->Find(key); entry == nullptr) {
      throw Error(Text("its properties have no entry ", key));
    }
  }
  return *entry;
}

/// A name may stand before the number, and dimensions or SI units on either side of it.
double NumberAt(const Entry& dictionary, const Names& path) {
  const Entry& entry = EntryAt(dictionary, path);
  if (!entry.HasPlainNumbers() || entry.numbers.size() != 1 || entry.numbers[0] < 0) {
    throw Error(Text("its ", entry.key, " is not a plain number of 0 or more"));
  }
  for (const std::string& word : entry.words) {
    if (!std::regex_match(word, std::regex(R"([^\[].*|\[([-\d\s.*/^()]|\b(m|s|kg|K|Pa|kmol)\b)*\])"))) {
      throw Error(Text("its ", entry.key, " is in ", word, ", and not in SI units"));
    }
  }
  return entry.numbers[0];
}

Formula PolynomialInTemperature(const Entry& coefficients) {
  if (!coefficients.HasPlainNumbers() || coefficients.numbers.size() > Law::kMaxCoefficients) {
    throw Error(Text("its ", coefficients.key, " are not up to ", Law::kMaxCoefficients, " plain numbers"));
  }
  Law law{Law::Form::Polynomial, {}};
  std::copy(coefficients.numbers.begin(), coefficients.numbers.end(), law.c);
  return Formula::Of("T", law);
}

Formula DensityOfState(const Entry& thermo) {
  const std::string state = EntryAt(thermo, {"thermoType"}).WordOf("equationOfState");
  const auto given = [&](const char* key) { return NumberAt(thermo, {"mixture", "equationOfState", key}); };
  if (state == "perfectGas" || state == "incompressiblePerfectGas") {
    return Formula{NumberAt(thermo, {"mixture", "specie", "molWeight"}) / kGasConstant} *
           (state == "perfectGas" ? Formula::Of("p") : Formula{given("pRef")}) *
           Formula::Of("T", {Law::Form::Reciprocal, {}});
  }
  if (state == "Boussinesq") {
    return Formula{given("rho0")} *
           Formula::Of("T", {Law::Form::Polynomial, {1 + given("beta") * given("T0"), -given("beta")}});
  }
  if (state == "icoPolynomial") {
    return PolynomialInTemperature(EntryAt(thermo, {"mixture", "equationOfState", "rhoCoeffs<8>"}));
  }
  if (state != "rhoConst") {
    throw Error(Text("Gyre does not know its equation of state '", state, "'"));
  }
  return {given("rho")};
}

Formula ViscosityOfTransport(const Entry& thermo) {
  const std::string model = EntryAt(thermo, {"thermoType"}).WordOf("transport");
  const auto given = [&](const char* key) { return NumberAt(thermo, {"mixture", "transport", key}); };
  if (model == "sutherland") {
    return Formula::Of("T", {Law::Form::Sutherland, {given("As"), given("Ts")}});
  }
  if (model == "polynomial") {
    return PolynomialInTemperature(EntryAt(thermo, {"mixture", "transport", "muCoeffs<8>"}));
  }
  if (model != "const") {
    throw Error(Text("Gyre does not know its transport model '", model, "'"));
  }
  return {given("mu")};
}

std::string SimulationTypeOf(const Region& region, BoundaryFindings& findings) {
  const Entry* model = FindConstants(region, {"turbulenceProperties", "momentumTransport"}, findings);
  return model != nullptr ? model->WordOf("simulationType") : "";
}

/// Empty for a Newtonian fluid.
std::string RheologyOf(const Entry& fluid) {
  const std::string model = fluid.WordOf("transportModel") + fluid.WordOf("viscosityModel");
  return model == "Newtonian" || model == "constant" ? "" : model;
}

/// Blends valueOf(phase) of two phases by the volume fraction of the first.
template <class ValueOf>
Formula MixtureOf(const Region& region, const Entry& properties, BoundaryFindings& findings,
                  const ValueOf& valueOf) {
  const Names phases = properties.WordsOf("phases");
  if (phases.size() != 2) {
    throw Error("it has more than two phases");
  }
  std::vector<double> values;
  for (const std::string& phase : phases) {
    const Entry* own = FindConstants(region, {"physicalProperties." + phase}, findings);
    values.push_back(valueOf(own != nullptr ? *own : EntryAt(properties, {phase})));
  }
  return Formula::Of("alpha." + phases[0], {Law::Form::Mixture, {values[1], values[0] - values[1]}});
}

} // namespace

fs::path FindFieldFile(const Region& region, const std::string& name) {
  const std::string plain = name.substr(0, name.find(" ["));
  return plain.empty() || plain.find('/') != std::string::npos
             ? fs::path()
             : FindFile(region.parts[0] / region.times[0].name / fs::u8path(region.name) / fs::u8path(plain));
}

Formula ReadDensity(const Region& region, BoundaryFindings& findings) {
  const Entry& properties = PropertiesOf(region, findings);
  if (properties.Find("phases") != nullptr) {
    return MixtureOf(region, properties, findings,
                     [](const Entry& phase) { return NumberAt(phase, {"rho"}); });
  }
  if (properties.Find("thermoType") != nullptr) {
    const bool isConstant = properties.Find("thermoType")->WordOf("equationOfState") == "rhoConst";
    return isConstant || FindFieldFile(region, "rho").empty() ? DensityOfState(properties)
                                                              : Formula::Of("rho");
  }
  if (properties.Find("rho") != nullptr) {
    return {NumberAt(properties, {"rho"})};
  }
  const double reference = ReadReferenceDensity(region, findings);
  return {reference > 0 ? reference : 1};
}

Formula ReadViscosity(const Region& region, const Formula& density, BoundaryFindings& findings) {
  const Entry& properties = PropertiesOf(region, findings);
  if (properties.Find("phases") != nullptr) {
    return MixtureOf(region, properties, findings, [](const Entry& phase) {
      if (!RheologyOf(phase).empty()) {
        throw Error(Text("one of its phases is a ", RheologyOf(phase), " fluid"));
      }
      return NumberAt(phase, {"rho"}) * NumberAt(phase, {"nu"});
    });
  }
  if (properties.Find("thermoType") != nullptr) {
    return FindFieldFile(region, "thermo:mu").empty() ? ViscosityOfTransport(properties)
                                                      : Formula::Of("thermo:mu");
  }
  // The Foundation's versions name the rheology with the turbulence model.
  const Entry* transport = FindConstants(region, {"momentumTransport"}, findings);
  const Entry* laminar =
      transport != nullptr && !IsTurbulent(region, findings) ? transport->Find("laminar") : nullptr;
  const std::string rheology = RheologyOf(properties) + (laminar != nullptr ? RheologyOf(*laminar) : "");
  if (rheology.empty()) {
    return density * Formula{NumberAt(properties, {"nu"})};
  }
  for (const char* name : {"nu", "strainRateViscosityModel:nu"}) {
    if (!FindFieldFile(region, name).empty()) {
      return density * Formula::Of(name);
    }
  }
  throw Error(Text("it is a ", rheology, " fluid, and has not saved the field nu"));
}

double ReadReferenceDensity(const Region& region, BoundaryFindings& findings) {
  std::set<double> found;
  try {
    for (const Entry& function :
         EntryAt(ReadDictionaryOnce(region.root / "system" / "controlDict", findings), {"functions"})
             .entries) {
      if (function.Find("rhoInf") != nullptr) {
        found.insert(NumberAt(function, {"rhoInf"}));
      }
    }
  } catch (const Error&) {
    // A controlDict is often full of directives, and a case need have no functions.
    return 0;
  }
  return found.size() == 1 ? std::max(*found.begin(), 0.0) : 0;
}

double ReadGradientLimiter(const Region& region, BoundaryFindings& findings) {
  try {
    const Entry& schemes =
        EntryAt(ReadDictionaryOnce(region.root / "system" / fs::u8path(region.name) / "fvSchemes", findings),
                {"gradSchemes"});
    const Entry* own = schemes.FindForPatch("grad(U)", {});
    const std::string key = own != nullptr ? own->key : "default";
    return schemes.WordOf(key) == "cellLimited" ? std::clamp(NumberAt(schemes, {key}), 0.0, 1.0) : 0;
  } catch (const Error&) {
    // The limiter changes a force by some tenths of a percent, which is no reason to refuse a case without
    // its schemes.
    return 0;
  }
}

bool IsTurbulent(const Region& region, BoundaryFindings& findings) {
  const std::string type = SimulationTypeOf(region, findings);
  return type == "RAS" || type == "LES";
}

bool IsLaminar(const Region& region, BoundaryFindings& findings) {
  return SimulationTypeOf(region, findings) == "laminar";
}

} // namespace gyre::foam
