#include "Toolkit/Derivatives/VelocityGradient.h"
#include "Core/Exec/Primitives/Algorithms.h"
#include "DeviceTest.h"

namespace gyre::GYRE_BACKEND {
namespace {

struct Features {
  double q;
  double lambda2;
  Swirl swirl;
  Vec3 realEigenvector;
  Vec3 planeNormal;
};

Features FeaturesOf(const Mat3& j) {
  return DownloadOne(Tabulate<Features>(
      "features", 1, GYRE_LAMBDA(Index) {
        const Swirl swirl = SwirlOf(j);
        return Features{QCriterion(j), Lambda2(j), swirl, Eigenvector(j, swirl.realEigenvalue),
                        SwirlPlaneNormal(j, swirl)};
      }));
}

GYRE_DEVICE_TEST(VelocityGradient, StretchedVortexAtAnyScale) {
  for (const double scale : {1e-18, 1.0, 1e18}) {
    const Features found = FeaturesOf(Mat3{{{-0.1, -2, 0}, {2, -0.1, 0}, {0, 0, 0.2}}} * scale);
    EXPECT_NEAR(found.q / (scale * scale), 3.97, 1e-14);
    EXPECT_NEAR(found.lambda2 / (scale * scale), -3.99, 1e-14);
    EXPECT_NEAR(found.swirl.strength / scale, 2, 1e-14);
    EXPECT_NEAR(found.swirl.realEigenvalue / scale, 0.2, 1e-14);
    EXPECT_NEAR(found.planeNormal[2], 1, 1e-14);
  }
}

GYRE_DEVICE_TEST(VelocityGradient, LinearFlowSwirlsThoughQIsNegative) {
  const Mat3 j{{{1, -1, 0}, {1, 0, 1}, {0, 1, 0}}};
  const Features found = FeaturesOf(j);
  EXPECT_NEAR(found.q, -0.5, 1e-15);
  EXPECT_NEAR(found.lambda2, 0, 1e-15);
  EXPECT_GT(found.swirl.strength, 0.5);
  EXPECT_LT(Norm(found.realEigenvector / found.realEigenvector[0] - Vec3{1, 1.7548777, -2.3247180}), 1e-7);
  // Along this line the velocity is normal to the plane of swirl.
  EXPECT_LT(Norm(Cross(found.planeNormal, j * Vec3{1, 0.6992226, -1.5278275})), 1e-7);
}

GYRE_DEVICE_TEST(VelocityGradient, TheLoneEigenvalueIsFarthestFromTheOthers) {
  for (const double sign : {-1.0, 1.0}) {
    const Mat3 j = Mat3{{{1, 4, -2}, {0, 2, 5}, {0, 0, 7}}} * sign;
    EXPECT_NEAR(DownloadOne(Tabulate<double>(
                    "lone", 1, GYRE_LAMBDA(Index) { return LoneEigenvalue(j); })),
                7 * sign, 1e-13);
  }
}

GYRE_DEVICE_TEST(VelocityGradient, TiltedShearAndStrainDoNotSwirl) {
  const Vec3 along = Normalized({1, 2, 3});
  const Vec3 across = Normalized(Cross(along, {0.3, -1, 0.7}));
  EXPECT_EQ(FeaturesOf(Outer(along, across)).swirl.strength, 0);
  EXPECT_EQ(FeaturesOf(Identity() - Outer(along, along) * 3.0).swirl.strength, 0);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
