#include "Runtime/Input/Fluid/Fluid.h"

#include "Core/Exec/Error.h"
#include "Runtime/Input/OpenFoam/CaseFluid.h"
#include "Runtime/Input/OpenFoam/PatchFields.h"
#include "Runtime/Input/Words.h"
#include "Runtime/Output/CarriedArrays.h"
#include "Runtime/VelocityName.h"

#include <set>

namespace gyre {
namespace {

/// The names of OpenFOAM, CGNS, SU2, Fluent, CFX and STAR-CCM+, as KeyOfName() spells them.
const Names kPressureKeys{"p",       "pressure", "staticpressure",  "pressurestatic", "pres", "press",
                          "pstatic", "svp",      "absolutepressure"};
const Names kDensityKeys{"density", "rho", "svdensity"};
const Names kViscosityKeys{"mu",
                           "viscosity",
                           "dynamicviscosity",
                           "molecularviscosity",
                           "viscositymolecular",
                           "laminarviscosity",
                           "viscositylam",
                           "mulam",
                           "svmulam",
                           "nu",
                           "kinematicviscosity",
                           "viscositykinematic"};
const Names kEddyKeys{"nut",
                      "mut",
                      "eddyviscosity",
                      "viscosityeddy",
                      "viscosityeddykinematic",
                      "turbulentviscosity",
                      "viscosityturb",
                      "svmut",
                      "nusgs",
                      "musgs"};

bool IsKinematicName(const std::string& name) {
  const std::string key = KeyOfName(name);
  return key.rfind("nu", 0) == 0 || key.find("kinematic") != std::string::npos;
}

bool MayBePressure(const std::string& name) {
  const auto isAmong = [&](const Names& keys) {
    return std::count(keys.begin(), keys.end(), KeyOfName(name)) > 0;
  };
  return !isAmong(kDensityKeys) && !isAmong(kViscosityKeys) && !isAmong(kEddyKeys);
}

/// By the dimensions in the case's file of that name; nothing where it has none.
std::optional<bool> IsKinematicInCase(const Block& mesh, const std::string& name,
                                      BoundaryFindings& findings) {
  const auto file = mesh.region ? foam::FindFieldFile(*mesh.region, name) : "";
  return file.empty() ? std::nullopt
                      : std::optional(!foam::HasMass(foam::ReadDictionaryOnce(file, findings)));
}

template <class Read>
Formula ReadFromCase(const Block& mesh, const char* property, const Read& read) {
  try {
    return read(*mesh.region);
  } catch (const Error& cause) {
    throw Error(Text("The OpenFOAM case ", mesh.region->root.u8string(), " gives no ", LowerCase(property),
                     " (", cause.what(), "). Set ", property, "."));
  }
}

} // namespace

Fluid::Fluid(const MeshWork& work, FluidSettings settings, BoundaryFindings& findings)
    : work_(work), settings_(settings), findings_(findings) {
  for (const Block& block : work.blocks) {
    if (work.blocks.size() == 1 || (!block.IsZone() && block.Dimension() == work.mesh->Dimension())) {
      meshes_.push_back(&block);
    }
  }
  for (const CarriedArray& array : AgreeOnArrays(work.blocks, work.mesh->Dimension(), PartialArrays::Keep)) {
    if (array.components == 1 && array.IsReal()) {
      scalars_.push_back(array.name);
    }
  }
}

std::string Fluid::FindByKey(const Names& keys) const {
  for (const std::string& key : keys) {
    for (const std::string& name : scalars_) {
      if (KeyOfName(name) == key) {
        return name;
      }
    }
  }
  return {};
}

FieldSelection Fluid::Find(const std::string& name, std::optional<Location> location) const {
  const Location first = location.value_or(work_.field.location);
  const FieldSelection found = FindField(work_.blocks, name, first, name.c_str(), FieldKind::Any);
  return found.components > 0
             ? found
             : FindField(work_.blocks, name, first == Location::Cells ? Location::Points : Location::Cells,
                         name.c_str(), FieldKind::Any);
}

std::string Fluid::Choose(const ArrayChoice& choice, const Names& keys) {
  if (choice.name.empty() || choice.name == "None" || choice.name == "(automatic)") {
    return FindByKey(keys);
  }
  const FieldSelection field = SelectField(work_.blocks, choice);
  // A case's point arrays are interpolated from its cells.
  if (!work_.isFieldFromCase) {
    chosenLocations_[field.name] = field.location;
  }
  return field.name;
}

FieldInput Fluid::Load(const std::string& name, std::optional<Location> location) {
  if (const auto chosen = chosenLocations_.find(name); chosen != chosenLocations_.end()) {
    location = chosen->second;
  }
  FieldSelection field = Find(name, location);
  if (field.components == 0) {
    // The eddy viscosity is needed on the walls alone, and the case's files have that.
    if (name != "nut") {
      throw Error(Text("The fluid's properties depend on the case's field '", name,
                       "', which is not loaded. Select it in the reader."));
    }
    field = {name, Location::Cells, 1};
  }
  return loaded_.emplace_back(AddConditionsOf(field, work_, findings_)).Marshal();
}

FluidProperty Fluid::Assemble(const std::function<Formula(const Block&)>& formulaIn) {
  const std::size_t patchCount = work_.boundaries.patches.size();
  FluidProperty property{{std::nullopt, std::vector<Law>(patchCount)}};
  std::map<std::string, std::vector<Law>> lawsOfField;
  Names own;
  for (const Block* mesh : meshes_) {
    const Formula formula = formulaIn(*mesh);
    property[0].laws[mesh->patch].c[0] = formula.constant;
    for (const auto& [name, law] : formula.laws) {
      own.push_back(name);
      lawsOfField.try_emplace(name, patchCount).first->second[mesh->patch] = law;
    }
  }
  for (const Names& ofRank : GatherWords(own)) {
    for (const std::string& name : ofRank) {
      lawsOfField.try_emplace(name, patchCount);
    }
  }
  for (const auto& [name, laws] : lawsOfField) {
    property.push_back({Load(name), laws});
  }
  return property;
}

Formula Fluid::DensityIn(const Block& mesh) {
  if (settings_.density > 0) {
    return {settings_.density};
  }
  if (mesh.region) {
    return ReadFromCase(mesh, "Density",
                        [&](const foam::Region& region) { return foam::ReadDensity(region, findings_); });
  }
  const std::string name = FindByKey(kDensityKeys);
  return name.empty() ? Formula() : Formula::Of(name);
}

Formula Fluid::ViscosityIn(const Block& mesh) {
  if (settings_.viscosity > 0) {
    return {settings_.viscosity};
  }
  if (mesh.region) {
    const Formula density = DensityIn(mesh);
    return ReadFromCase(mesh, "Viscosity", [&](const foam::Region& region) {
      return foam::ReadViscosity(region, density, findings_);
    });
  }
  const std::string name = FindByKey(kViscosityKeys);
  if (name.empty()) {
    throw Error(
        "The input gives no viscosity, which the wall shear stress needs. Set Viscosity to the dynamic one.");
  }
  return Formula::Of(name) * (IsKinematicName(name) ? DensityIn(mesh) : Formula());
}

FluidProperty Fluid::Density() {
  return Assemble([&](const Block& mesh) { return DensityIn(mesh); });
}

FluidProperty Fluid::VelocityScale() {
  return Assemble([&](const Block& mesh) {
    const Formula density =
        OddsOfVelocity(work_.field.name) == VelocityOdds::Momentum ? DensityIn(mesh) : Formula();
    const std::string name = FindByKey(kDensityKeys);
    return density.IsConstant() ? Formula{1 / density.constant}
                                : Formula::Of(name.empty() ? "rho" : name, {Law::Form::Reciprocal, {}});
  });
}

FluidProperty Fluid::Viscosity() {
  return Assemble([&](const Block& mesh) { return ViscosityIn(mesh); });
}

FluidProperty Fluid::Pressure(const ArrayChoice& choice, Units units) {
  // A mean velocity goes with the mean pressure.
  Names keys = kPressureKeys;
  keys.insert(KeyOfName(work_.field.name) == "umean" ? keys.begin() : keys.end(), "pmean");
  const std::string name = Choose(choice, keys);
  if (name.empty()) {
    const auto hasPressure = [](const Block* mesh) {
      return mesh->region && !foam::FindFieldFile(*mesh->region, "p").empty();
    };
    if (Ranks().Any(std::any_of(meshes_.begin(), meshes_.end(), hasPressure))) {
      findings_.warnings.emplace_back(
          "The case's pressure 'p' is not loaded, so the forces are viscous only. Select it in the reader.");
    } else if (const auto other = std::find_if(scalars_.begin(), scalars_.end(), MayBePressure);
               other != scalars_.end()) {
      findings_.warnings.push_back(
          Text("No array is named like a pressure, so the forces are viscous only. If '", *other,
               "' or another is the pressure, set Pressure to it."));
    }
    return {};
  }
  return Assemble([&](const Block& mesh) {
    const bool isKinematic =
        units == Units::Auto
            ? IsKinematicInCase(mesh, name, findings_).value_or(name.find("[m2/s2]") != std::string::npos)
            : units == Units::Kinematic;
    return Formula::Of(name) * (isKinematic ? DensityIn(mesh) : Formula());
  });
}

FluidProperty Fluid::EddyViscosity(const ArrayChoice& choice) {
  std::string name = Choose(choice, kEddyKeys);
  const auto hasFile = [](const Block* mesh) {
    return mesh->region && !foam::FindFieldFile(*mesh->region, "nut").empty();
  };
  if (Ranks().Any(name.empty() && std::any_of(meshes_.begin(), meshes_.end(), hasFile))) {
    name = "nut";
  }
  if (name.empty()) {
    return {};
  }
  const bool isChosen = name == choice.name;
  return Assemble([&](const Block& mesh) {
    const bool hasArray =
        mesh.Find(Location::Cells, name) != nullptr || mesh.Find(Location::Points, name) != nullptr;
    const std::optional<bool> isKinematic = IsKinematicInCase(mesh, name, findings_);
    // A laminar case may keep the file of an earlier set-up.
    const bool isLaminar = !isChosen && mesh.region && foam::IsLaminar(*mesh.region, findings_);
    if (isLaminar || (!hasArray && !isKinematic)) {
      return Formula{0};
    }
    return Formula::Of(name) * (isKinematic.value_or(IsKinematicName(name)) ? DensityIn(mesh) : Formula());
  });
}

double Fluid::UniformDensity() {
  std::vector<double> own;
  for (const Block* mesh : meshes_) {
    const Formula density = DensityIn(*mesh);
    own.push_back(density.IsConstant() ? density.constant : 0);
  }
  std::set<double> all;
  for (const std::vector<double>& ofRank : Ranks().AllDistinctLists(own)) {
    all.insert(ofRank.begin(), ofRank.end());
  }
  return all.size() == 1 ? *all.begin() : 0;
}

double Fluid::GreatestOfCases(double (*read)(const foam::Region&, BoundaryFindings&)) {
  double greatest = 0;
  for (const Block* mesh : meshes_) {
    greatest = std::max(greatest, mesh->region ? read(*mesh->region, findings_) : 0);
  }
  return Ranks().Max(greatest);
}

double Fluid::ReferenceDensity() {
  const double uniform = UniformDensity();
  return uniform > 0 ? uniform : GreatestOfCases(foam::ReadReferenceDensity);
}

double Fluid::GradientLimiter() {
  return GreatestOfCases(foam::ReadGradientLimiter);
}

bool Fluid::IsTurbulent() {
  return Ranks().Any(std::any_of(meshes_.begin(), meshes_.end(), [&](const Block* mesh) {
    return mesh->region && foam::IsTurbulent(*mesh->region, findings_);
  }));
}

} // namespace gyre
