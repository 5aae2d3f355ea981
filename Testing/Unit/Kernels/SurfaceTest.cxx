#include "Core/Exec/Memory/Transfer.h"
#include "DeviceTest.h"
#include "Toolkit/Surface/Curvature.h"
#include "Toolkit/Surface/Orient.h"

#include <random>
#include <set>

namespace gyre::GYRE_BACKEND {
namespace {

struct TestSurface {
  std::vector<Vec3> points;
  std::vector<Corners> triangles;

  /// Reverses every triangle whose index is a multiple of the period.
  TestSurface& FlipEvery(std::size_t period) {
    for (std::size_t t = 0; t < triangles.size(); t += period) {
      std::swap(triangles[t][1], triangles[t][2]);
    }
    return *this;
  }

  TriangleMesh Oriented() const {
    Buffer<Corners> corners = Upload(triangles);
    return ConnectOutward(Upload(points).Read(), corners.Write()).mesh;
  }
};

/// The n by n squares over (u, v) in [0, 1]^2, each as two triangles. A periodic one is closed in both
/// directions.
template <class PointAt>
TestSurface ParametricSurface(Index n, bool isPeriodic, const PointAt& pointAt) {
  const Index row = isPeriodic ? n : n + 1;
  const auto id = [row](Index i, Index j) { return i % row + j % row * row; };
  TestSurface surface;
  for (Index j = 0; j < row; ++j) {
    for (Index i = 0; i < row; ++i) {
      surface.points.push_back(pointAt(1.0 * i / n, 1.0 * j / n));
      if (i < n && j < n) {
        surface.triangles.push_back({id(i, j), id(i + 1, j), id(i + 1, j + 1)});
        surface.triangles.push_back({id(i, j), id(i + 1, j + 1), id(i, j + 1)});
      }
    }
  }
  return surface;
}

/// About the z axis, with radii 3 and 1.
TestSurface TorusSurface(Index n) {
  return ParametricSurface(n, true, [](double u, double v) {
    const double radius = 3 + std::cos(2 * kPi * v);
    return Vec3{radius * std::cos(2 * kPi * u), radius * std::sin(2 * kPi * u), std::sin(2 * kPi * v)};
  });
}

/// The graph of a function over [-1, 1]^2, facing up.
template <class HeightAt>
TestSurface GraphSurface(Index n, const HeightAt& heightAt) {
  return ParametricSurface(n, false, [&](double u, double v) {
    return Vec3{2 * u - 1, 2 * v - 1, heightAt(2 * u - 1, 2 * v - 1)};
  });
}

/// Two tetrahedra of volume 1/6, facing outward, that share the origin and perhaps the edge from there along
/// z.
TestSurface TouchingTetrahedra(bool shareEdge) {
  TestSurface surface{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}, {}};
  for (const Corners& x : {Corners{1, 2, 3}, shareEdge ? Corners{4, 5, 3} : Corners{5, 4, 6}}) {
    surface.triangles.insert(surface.triangles.end(), {x, {0, x[1], x[0]}, {0, x[2], x[1]}, {0, x[0], x[2]}});
  }
  return surface;
}

double VolumeInsideSurface(const TriangleMeshView& mesh) {
  const auto coneOf = GYRE_LAMBDA(Index t) {
    const Triangle triangle = mesh.TriangleAt(3 * t);
    return Dot(NormalOf(triangle), triangle[0]) / 6;
  };
  return Reduce("volume", mesh.TriangleCount(), 0.0, coneOf, Plus());
}

/// Checks the half-edge invariants, and returns V - E + F.
Index CheckedEulerCharacteristic(const TriangleMeshView& mesh) {
  const auto hasBadTwin = GYRE_LAMBDA(Index h) {
    const Index twin = mesh.twins[h];
    return twin != kNone && (mesh.twins[twin] != h || mesh.From(twin) != mesh.To(h));
  };
  EXPECT_EQ(CountIf("twins", mesh.corners.Count(), hasBadTwin), 0);
  const auto spokesAt = GYRE_LAMBDA(Index p) {
    Index count = 0;
    mesh.ForEachSpoke(p, [&](Index h) { count += mesh.From(h) == p ? 1 : 0; });
    return count;
  };
  EXPECT_EQ(Reduce<Index>("spokes", mesh.PointCount(), 0, spokesAt, Plus()), mesh.corners.Count());
  return mesh.PointCount() - (mesh.corners.Count() + CountBoundaryEdges(mesh)) / 2 + mesh.TriangleCount();
}

std::size_t CountSurfaceComponents(const TriangleMeshView& mesh) {
  const std::vector<Index> roots = Download(Components(mesh).roots);
  return std::set<Index>(roots.begin(), roots.end()).size();
}

/// The largest errors of the normal, and of the mean and Gauss curvatures.
Vec3 CurvatureErrorsOnTorus(Index n, Stencil stencil) {
  TriangleMesh torus = TorusSurface(n).Oriented();
  const TriangleMeshView mesh = torus.View();
  const Buffer<Curvature> buffer = EstimateCurvatures(mesh, stencil);
  const Span<const Curvature> fits = buffer.Read();
  const auto errorsAt = GYRE_LAMBDA(Index p) {
    const Vec3 x = mesh.points[p];
    const double radius = std::hypot(x[0], x[1]);
    // The principal curvatures are 1 and this.
    const double around = (radius - 3) / radius;
    const Vec3 normal{x[0] * around, x[1] * around, x[2]};
    return Box::Around({Norm(fits[p].normal - normal), std::fabs(fits[p].mean - (1 + around) / 2),
                        std::fabs(fits[p].gauss - around)});
  };
  return Reduce("errors", mesh.PointCount(), Box(), errorsAt, Plus()).high;
}

GYRE_DEVICE_TEST(Surface, ATorusAndADiscHaveTheirTopology) {
  TriangleMesh torus = TorusSurface(8).Oriented();
  EXPECT_EQ(CheckedEulerCharacteristic(torus.View()), 0);
  EXPECT_EQ(CountBoundaryEdges(torus.View()), 0);
  EXPECT_EQ(CountSurfaceComponents(torus.View()), 1U);
  TriangleMesh disc = GraphSurface(5, [](double, double) { return 0.0; }).Oriented();
  EXPECT_EQ(CheckedEulerCharacteristic(disc.View()), 1);
  EXPECT_EQ(CountBoundaryEdges(disc.View()), 4 * 5);
}

GYRE_DEVICE_TEST(Surface, SolidsThatTouchAreSplitApart) {
  for (const bool shareEdge : {false, true}) {
    TriangleMesh mesh = TouchingTetrahedra(shareEdge).Oriented();
    EXPECT_EQ(mesh.pointCount, 8);
    EXPECT_EQ(CheckedEulerCharacteristic(mesh.View()), 4);
    EXPECT_EQ(CountSurfaceComponents(mesh.View()), 2U);
    EXPECT_NEAR(VolumeInsideSurface(mesh.View()), 1.0 / 3, 1e-15);
  }
}

GYRE_DEVICE_TEST(Surface, ClosedComponentsFaceOutwardHoweverTheyCame) {
  for (const std::size_t period : {1, 2, 3, 5}) {
    TriangleMesh mesh = TouchingTetrahedra(false).FlipEvery(period).Oriented();
    EXPECT_EQ(CheckedEulerCharacteristic(mesh.View()), 4);
    EXPECT_NEAR(VolumeInsideSurface(mesh.View()), 1.0 / 3, 1e-15);
  }
}

GYRE_DEVICE_TEST(Surface, AnOpenComponentFacesAsMostOfItsAreaDid) {
  TestSurface plane = GraphSurface(4, [](double, double) { return 0.0; }).FlipEvery(3);
  for (const double up : {1, -1}) {
    TriangleMesh oriented = plane.Oriented();
    const TriangleMeshView mesh = oriented.View();
    const auto faces = GYRE_LAMBDA(Index t) {
      return NormalOf(mesh.TriangleAt(3 * t))[2] * up > 0;
    };
    EXPECT_EQ(CountIf("facing", mesh.TriangleCount(), faces), 32);
    plane.FlipEvery(1);
  }
}

GYRE_DEVICE_TEST(Surface, AMoebiusStripIsCutIntoADisc) {
  constexpr Index kSegments = 12;
  TestSurface strip;
  for (Index k = 0; k < kSegments; ++k) {
    const double angle = 2 * kPi * k / kSegments;
    for (const double across : {-0.2, 0.2}) {
      const double radius = 1 + across * std::cos(angle / 2);
      strip.points.push_back(
          {radius * std::cos(angle), radius * std::sin(angle), across * std::sin(angle / 2)});
    }
    const Index next = k + 1 < kSegments ? 2 * k + 2 : 1;
    strip.triangles.insert(strip.triangles.end(), {{2 * k, next, next ^ 1}, {2 * k, next ^ 1, 2 * k + 1}});
  }
  TriangleMesh mesh = strip.Oriented();
  EXPECT_EQ(CheckedEulerCharacteristic(mesh.View()), 1);
  EXPECT_EQ(CountBoundaryEdges(mesh.View()), 2 * kSegments + 2);
}

GYRE_DEVICE_TEST(Surface, TheFitIsExactAtTheApexOfAQuadric) {
  TriangleMesh mesh =
      GraphSurface(8, [](double x, double y) { return -0.3 * x * x + 0.2 * x * y + 0.1 * y * y; }).Oriented();
  for (const Stencil stencil : {Stencil::TwoRing, Stencil::OneAndAHalfRing}) {
    const Curvature apex = Download(FitCurvatures(mesh.View(), stencil))[mesh.pointCount / 2];
    EXPECT_NEAR(apex.normal[2], 1, 1e-14);
    EXPECT_NEAR(apex.mean, 0.3 - 0.1, 1e-13);
    EXPECT_NEAR(apex.gauss, 4 * -0.3 * 0.1 - 0.2 * 0.2, 1e-13);
  }
}

GYRE_DEVICE_TEST(Surface, APlaneIsFlatUpToItsCorners) {
  TriangleMesh mesh = GraphSurface(6, [](double x, double) { return 0.75 * x; }).Oriented();
  for (const Curvature& fit : Download(EstimateCurvatures(mesh.View(), Stencil::TwoRing))) {
    EXPECT_LT(Norm(fit.normal - Vec3{-0.6, 0, 0.8}), 1e-12);
    EXPECT_NEAR(fit.mean, 0, 1e-12);
    EXPECT_NEAR(fit.gauss, 0, 1e-12);
  }
}

GYRE_DEVICE_TEST(Surface, CurvatureOfATorusIsSecondOrder) {
  for (const Stencil stencil : {Stencil::TwoRing, Stencil::OneAndAHalfRing}) {
    // On a coarser torus, some points get the cubic fit and a smaller error.
    const Vec3 coarse = CurvatureErrorsOnTorus(256, stencil);
    const Vec3 fine = CurvatureErrorsOnTorus(512, stencil);
    for (int k = 0; k < 3; ++k) {
      EXPECT_GT(std::log2(coarse[k] / fine[k]), 1.8) << k;
      EXPECT_LT(fine[k], 0.001) << k;
    }
  }
}

GYRE_DEVICE_TEST(Surface, WiderWindowsRecoverTheCurvatureOfANoisySphere) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> noise(-1e-3, 1e-3);
  TriangleMesh cap = GraphSurface(80, [&](double x, double y) {
                       return std::sqrt(4 - x * x - y * y) + noise(random);
                     }).Oriented();
  const auto errorOf = [](const std::vector<Curvature>& fits) {
    double sum = 0;
    for (const Curvature& fit : fits) {
      sum += std::fabs(fit.mean - 0.5);
    }
    return sum / static_cast<double>(fits.size());
  };
  // Noise of e on a spacing h gives a local fit an error of order e / h^2, which is above the curvature
  // itself.
  EXPECT_GT(errorOf(Download(FitCurvatures(cap.View(), Stencil::TwoRing))), 0.25);
  EXPECT_LT(errorOf(Download(EstimateCurvatures(cap.View(), Stencil::TwoRing))), 0.025);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
