#include "Analysis/FrontTracking/FrontTracking.h"
#include "DeviceTest.h"
#include "FrontShapes.h"

namespace gyre::GYRE_BACKEND {
namespace {

std::unique_ptr<Front> StartFrontOf(const FrontShape& shape, const FrontOptions& options) {
  MeshInput input;
  input.pointCount = input.listedPointCount = static_cast<Index>(shape.points.size());
  input.cellCount = input.storedCellCount = static_cast<Index>(shape.triangles.size());
  std::vector<Index> offsets(shape.triangles.size() + 1);
  for (Index t = 0; t <= input.cellCount; ++t) {
    offsets[t] = 3 * t;
  }
  input.points.AppendInPlace(shape.points.size(), shape.points[0].items);
  input.shapes.AppendConstant(shape.triangles.size(), static_cast<std::uint8_t>(Shape::Triangle));
  input.offsets.AppendInPlace(offsets.size(), offsets.data());
  input.connectivity.AppendInPlace(3 * shape.triangles.size(), shape.triangles[0].items);
  std::unique_ptr<Front> front = StartFront(*BuildMesh(input, {}), {}, options);
  front->Settle(nullptr);
  return front;
}

FrontMeasures MoveFrontTo(Front& front, double time) {
  front.Advance(time, time, nullptr);
  front.Settle(nullptr);
  return front.Measure();
}

/// The greatest distance of a front's points from a sphere about the origin.
double DistanceOfFrontFromSphere(Front& front, double radius) {
  const HostArray points = front.Deliver(ScalarType::Float64).points;
  EXPECT_GT(points.rows, 0U);
  double greatest = 0;
  for (std::size_t p = 0; p < points.rows; ++p) {
    const double distance = std::fabs(Norm(points.Values<Vec3>()[p]) - radius);
    greatest = distance <= greatest ? greatest : distance;
  }
  return greatest;
}

GYRE_DEVICE_TEST(FrontTracking, ASphereGrowsAndShrinksAtItsNormalSpeed) {
  constexpr double kEdge = 0.16;
  for (const double speed : {1.0, -0.8}) {
    FrontOptions options;
    options.normalSpeed = speed;
    options.edgeLength = kEdge;
    const std::unique_ptr<Front> front = StartFrontOf(SphericalFront({}, 1, 4), options);
    const double radius = 1 + 0.5 * speed;
    const FrontMeasures measures = MoveFrontTo(*front, 0.5);
    // The points must lie much nearer to the sphere than the middle of an edge does.
    EXPECT_LT(DistanceOfFrontFromSphere(*front, radius), 0.1 * kEdge * kEdge / (8 * radius));
    EXPECT_NEAR(measures.volume / (4 * kPi / 3 * std::pow(radius, 3)), 1, InscribedDeficit(kEdge, radius));
  }
}

GYRE_DEVICE_TEST(FrontTracking, MeanCurvatureFlowOfASphereIsOfSecondOrder) {
  // dr/dt = -b / r, so the square of the radius falls by 2 b t.
  const auto errorAt = [](int levels) {
    FrontOptions options;
    options.curvatureCoefficient = 0.5;
    options.edgeLength = std::ldexp(2.56, -levels);
    const std::unique_ptr<Front> front = StartFrontOf(SphericalFront({}, 1, levels), options);
    MoveFrontTo(*front, 0.19);
    return DistanceOfFrontFromSphere(*front, 0.9);
  };
  const double coarse = errorAt(3);
  const double fine = errorAt(4);
  // The radius falls by 0.1, at a rate whose relative error is of the order of the squared edge.
  EXPECT_LT(fine, 0.1 * 0.16 * 0.16);
  EXPECT_GT(std::log2(coarse / fine), 1.8);
}

GYRE_DEVICE_TEST(FrontTracking, TwoGrowingSpheresMergeIntoOne) {
  FrontOptions options;
  options.normalSpeed = 1;
  options.edgeLength = 0.16;
  const std::unique_ptr<Front> front = StartFrontOf(
      BothFronts(SphericalFront({-0.6, 0, 0}, 0.5, 3), SphericalFront({0.6, 0, 0}, 0.5, 3)), options);
  // They touch at time 0.1.
  EXPECT_EQ(MoveFrontTo(*front, 0.08).components, 2);
  const FrontMeasures merged = MoveFrontTo(*front, 0.3);
  EXPECT_EQ(merged.components, 1);
  // On a closed surface the Euler characteristic is V - F / 2.
  EXPECT_EQ(static_cast<Index>(front->Deliver(ScalarType::Float64).points.rows) - merged.triangles / 2, 2);
  EXPECT_NEAR(merged.volume / VolumeOfTwoBalls(0.8, 1.2), 1, InscribedDeficit(options.edgeLength, 0.8));
}

GYRE_DEVICE_TEST(FrontTracking, DividesTheTimeIntoEqualSteps) {
  FrontOptions options;
  options.timeStep = 0.3;
  const std::unique_ptr<Front> front = StartFrontOf(SphericalFront({}, 1, 0), options);
  // 2.1 / 0.3 is a little over 7 in double precision, which must not cost an eighth step.
  front->Advance(2.1, 2.1, nullptr);
  EXPECT_EQ(front->TakeLog().steps, 7);
  EXPECT_EQ(front->Time(), 2.1);
  // One unit of time takes four steps of 0.25, of which two end by 2.7.
  front->Advance(3.1, 2.7, nullptr);
  EXPECT_EQ(front->TakeLog().steps, 2);
  EXPECT_DOUBLE_EQ(front->Time(), 2.6);
}

} // namespace
} // namespace gyre::GYRE_BACKEND
