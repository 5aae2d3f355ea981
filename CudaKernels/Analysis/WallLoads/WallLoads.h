#pragma once

#include "Core/Exec/Memory/HostMemory.h"
#include "Toolkit/Walls/FluidProperty.h"
#include "Toolkit/Walls/PatchUse.h"

namespace gyre {

/// Viscosities are dynamic. A property without factors is zero.
struct WallFields {
  FieldInput velocity;
  /// The factor that makes a velocity of it. On a wall at rest, it does the same for the gradient.
  FluidProperty velocityScale;
  FluidProperty pressure;
  FluidProperty density;
  FluidProperty viscosity;
  FluidProperty eddyViscosity;
};

struct WallLoadOptions {
  std::vector<PatchUse> uses;
  /// WallLoads::choice of another time step. It replaces the search while the faces stay as many.
  const std::vector<std::uint8_t>* choice = nullptr;
  /// Whether to look for walls among the faces without a patch, if no patch is one.
  bool searchesBareFaces = false;
  /// As in WallScheme.
  bool isFiniteVolume = false;
  double limiter = 0;
  /// Takes the shear from Spalding's law of the wall, in place of an eddy viscosity.
  bool usesSpalding = false;
  std::array<double, 3> momentCentre{};
  double referencePressure = 0;
  double referenceSpeed = 1;
  /// 0 takes the mean on the walls.
  double referenceDensity = 0;
  bool findsLines = true;
  /// In faces.
  double minimumLineLength = 0;
  ScalarType resultType = ScalarType::Float64;
};

struct PatchLoads {
  double area = 0;
  std::array<double, 3> pressureForce{};
  std::array<double, 3> viscousForce{};
  std::array<double, 3> moment{};
};

/// Users see these numbers.
enum class LineKind : std::uint8_t { Separation, Attachment };

/// Each is whole on the first rank that it crosses. In a 2D flow they are vertices.
struct SeparationLines {
  bool areVertices = false;
  std::vector<double> positions;
  std::vector<double> shear;
  std::vector<std::int32_t> offsets{0};
  std::vector<std::int32_t> kinds;
  std::vector<double> lengths;
};

struct WallLoads {
  /// For each patch, and last for the faces without one. The same on all ranks.
  std::vector<PatchLoads> ofPatches;
  double dynamicPressure = 0;
  /// For each of this rank's outer faces, whether it is a wall.
  std::vector<std::uint8_t> choice;

  /// This rank's walls: polygons that face out of the fluid, or segments.
  HostArray positions;
  HostArray offsets;
  HostArray connectivity;
  HostArray patches;
  HostArray shear;
  HostArray yPlus;
  HostArray pressureCoefficient;
  HostArray frictionCoefficient;
  SeparationLines lines;
};

template <Device>
WallLoads ComputeWallLoadsOn(Mesh& mesh, const WallFields& fields, const WallLoadOptions& options);
template <>
WallLoads ComputeWallLoadsOn<Device::Cpu>(Mesh& mesh, const WallFields& fields,
                                          const WallLoadOptions& options);
template <>
WallLoads ComputeWallLoadsOn<Device::Cuda>(Mesh& mesh, const WallFields& fields,
                                           const WallLoadOptions& options);

/// For a mesh of two or three dimensions. Collective. docs/loads.md describes the method.
inline WallLoads ComputeWallLoads(Mesh& mesh, const WallFields& fields, const WallLoadOptions& options) {
  return Dispatch([&](auto device) { return ComputeWallLoadsOn<device>(mesh, fields, options); });
}

} // namespace gyre
