#pragma once

#include "Core/Exec/Types.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <variant>

/// What each solver is given, and the image that it fills.
namespace gyre {

struct ImageShape {
  std::array<Index, 3> points;
  std::array<double, 3> origin;
  std::array<double, 3> spacing;

  /// An image of square cells. An axis without cells has one layer of points.
  static ImageShape Of(const std::array<Index, 3>& cells, const std::array<double, 3>& origin,
                       double spacing) {
    return {{cells[0] + 1, cells[1] + 1, cells[2] + 1}, origin, {spacing, spacing, spacing}};
  }
  double PointCount() const { return 1.0 * points[0] * points[1] * points[2]; }
};

/// Frontogenesis (Doswell 1984): a vortex winds up a straight front.
struct AdvectionProblem {
  enum class Scheme : std::uint8_t { SemiLagrangian, Cip };

  Index resolution;
  Scheme scheme;
  double frontWidth;

  ImageShape Shape() const {
    return ImageShape::Of({resolution, resolution, 0}, {-4, -4, 0}, 8.0 / resolution);
  }
};

/// Two Maxwellian beams of electrons with a perturbed density. A beam speed of 0 gives Landau damping.
struct VlasovProblem {
  Index resolution;
  double waveNumber;
  double beamSpeed;
  double amplitude;

  ImageShape Shape() const {
    constexpr double kTurn = 6.283185307179586;
    // The grid reaches six thermal speeds past a beam, or more where the initial wave can accelerate
    // electrons further.
    const double fastest = beamSpeed + std::max(6.0, 3 + 2 * std::sqrt(amplitude) / waveNumber);
    return {{resolution, resolution, 1},
            {0, -fastest, 0},
            {kTurn / waveNumber / resolution, 2 * fastest / resolution, 1}};
  }
};

struct BurgersProblem {
  Index resolution;
  double viscosity;
  double speed;

  ImageShape Shape() const { return ImageShape::Of({resolution, resolution, 0}, {}, 1.0 / resolution); }
};

/// The body's width, the cavity's side and the driving speed are 1.
struct IncompressibleProblem {
  enum class Scene : std::uint8_t { Cylinder, Square, Cavity };

  Index resolution;
  Scene scene;
  double reynoldsNumber;
  /// The bound on the divergence's root mean square.
  double tolerance;

  ImageShape Shape() const {
    if (scene == Scene::Cavity) {
      return ImageShape::Of({resolution, resolution, 0}, {}, 1.0 / resolution);
    }
    const double spacing = 24.0 / resolution;
    const Index rows = resolution / 2;
    return ImageShape::Of({resolution, rows, 0}, {-7, -0.5 * rows * spacing, 0}, spacing);
  }
};

/// One gas in the unit square.
struct EulerProblem {
  enum class Scene : std::uint8_t { RayleighTaylor, SoundWave };

  Index resolution;
  Scene scene;
  double gamma;
  /// The pressure at mid-height, at rest.
  double pressure;
  /// The amplitude of the initial velocity.
  double amplitude;
  /// The remaining members are for the Rayleigh-Taylor instability.
  double densityRatio;
  double gravity;
  int waves;

  ImageShape Shape() const {
    return ImageShape::Of({resolution, resolution, 0}, {0, -0.5, 0}, 1.0 / resolution);
  }
};

/// The second gas is inside the front, or to its right.
struct TwoGasProblem {
  enum class Scene : std::uint8_t { ShockTube, MovingBubble, ShockBubble };

  Index resolution;
  Scene scene;
  std::array<double, 2> gammas;
  /// The second gas's density over the first's.
  double densityRatio;
  /// In the shock tube, the first gas's pressure over the second's.
  double pressureRatio;
  double machNumber;

  /// The image's points are the centres of the finite volumes.
  ImageShape Shape() const {
    constexpr Index kAcrossTube = 4;
    const bool isTube = scene == Scene::ShockTube;
    const double spacing = (isTube ? 1.0 : 2.0) / resolution;
    const Index across = (isTube ? kAcrossTube : resolution / 2) - 1;
    const double side = -0.5 * across * spacing;
    return ImageShape::Of({resolution - 1, across, across}, {spacing / 2, side, side}, spacing);
  }
};

/// The Cahn-Hilliard equation: d psi/dt = mobility laplacian(-quench psi + saturation psi^3 - stiffness
/// laplacian(psi))
struct PhaseProblem {
  enum class Start : std::uint8_t { Noise, Mode };

  Index resolution;
  int dimension;
  double cellSize;
  double mobility;
  double quench;
  double saturation;
  double stiffness;
  Start start;
  double mean;
  double amplitude;
  /// The number of wavelengths along each axis.
  std::array<int, 3> mode;
  int seed;

  ImageShape Shape() const {
    return ImageShape::Of({resolution - 1, resolution - 1, dimension == 3 ? resolution - 1 : 0}, {},
                          cellSize);
  }
};

using FlowProblem = std::variant<AdvectionProblem, VlasovProblem, BurgersProblem, IncompressibleProblem,
                                 EulerProblem, TwoGasProblem, PhaseProblem>;

inline ImageShape ShapeOf(const FlowProblem& problem) {
  return std::visit([](const auto& each) { return each.Shape(); }, problem);
}

} // namespace gyre
