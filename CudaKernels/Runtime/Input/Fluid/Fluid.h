#pragma once

#include "Runtime/Input/Boundary/Patches.h"
#include "Runtime/Input/Fluid/Formula.h"

#include <list>

namespace gyre {

/// The user's values. 0 takes the input's own.
struct FluidSettings {
  double density = 0;
  double viscosity = 0;
};

enum class Units : std::uint8_t { Auto, Dynamic, Kinematic };

/// Finds the properties of the fluid in each of a work's meshes: in the user's settings, or else in the
/// mesh's OpenFOAM case, or else in the arrays that have the usual names. What it returns lasts as long as it
/// does. All of it is collective.
class Fluid {
public:
  Fluid(const MeshWork& work, FluidSettings settings, BoundaryFindings& findings);

  FluidProperty Density();
  /// What turns the work's field into a velocity: one over the density for a momentum, and otherwise 1.
  FluidProperty VelocityScale();
  /// Dynamic. Throws Error where there is none.
  FluidProperty Viscosity();
  /// Each takes an array of this name, or without one the array that has a usual name. It is empty where
  /// there is none.
  FluidProperty Pressure(const ArrayChoice& choice, Units units);
  FluidProperty EddyViscosity(const ArrayChoice& choice);

  /// The density if it is the same everywhere; otherwise 0.
  double UniformDensity();
  /// That, or else the `rhoInf` of a case, or 0.
  double ReferenceDensity();
  bool IsTurbulent();
  /// As WallScheme::limiter.
  double GradientLimiter();

  /// An array with its boundary conditions. Without a location, it is taken where the velocity is, if it is
  /// there.
  FieldInput Load(const std::string& name, std::optional<Location> location = {});

private:
  double GreatestOfCases(double (*read)(const foam::Region&, BoundaryFindings&));
  Formula DensityIn(const Block& mesh);
  Formula ViscosityIn(const Block& mesh);
  FluidProperty Assemble(const std::function<Formula(const Block&)>& formulaIn);
  FieldSelection Find(const std::string& name, std::optional<Location> location = {}) const;
  /// The array whose name has the first of these keys that any has; otherwise empty.
  std::string FindByKey(const Names& keys) const;
  /// The array that the user chose, or else FindByKey().
  std::string Choose(const ArrayChoice& choice, const Names& keys);

  const MeshWork& work_;
  FluidSettings settings_;
  BoundaryFindings& findings_;
  /// This rank's blocks of the mesh's dimension.
  std::vector<const Block*> meshes_;
  /// The scalar arrays of all ranks.
  Names scalars_;
  std::map<std::string, Location> chosenLocations_;
  std::list<FieldOnBlocks> loaded_;
};

} // namespace gyre
