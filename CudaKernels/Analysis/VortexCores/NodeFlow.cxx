#include "Analysis/VortexCores/NodeFlow.h"

#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Mesh/Cells/Geometry.h"
#include "Mesh/Fields/PointVolumes.h"
#include "Toolkit/Derivatives/Differentiate.h"
#include "Toolkit/Holes/Holes.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Symmetric data puts cores exactly through nodes and along edges, where round-off would decide which faces
/// hold them, and differently on each. So the vectors are perturbed into general position: by far more than
/// round-off, by far less than anything measurable, and in a direction that no mesh lines up with. The core
/// then misses every edge.
constexpr double kPerturbation = 0x1p-36;

/// A cell is not searched if all its corners swirl less than this fraction of the minimum strength.
constexpr double kPreFilterShare = 0.25;
/// Swirl must outlast a change of the gradient by this many standard deviations of its noise.
constexpr double kDeviationsOfNoise = 4;

/// False for a face that has collapsed onto the axis of a cylindrical grid. That is no wall, and a core may
/// well lie there.
GYRE_FN bool HasExtent(const MeshView& mesh, const Face& face) {
  const Vec3 origin = mesh.Position(face[0]);
  double longest = 0;
  for (int i = 1; i < face.size; ++i) {
    longest = Max(longest, SquaredNorm(mesh.Position(face[i]) - origin));
  }
  return face.size == 2 ? longest > 0 : Norm(GeometryOfPolygon(mesh, face).area) > 1e-7 * longest;
}

struct PairMaker {
  CoreVector first;
  CoreVector second;
  Vec3 reference;

  GYRE_FN static Vec3 VectorOf(CoreVector kind, const Vec3& u, const Mat3& j, const Swirl& swirl) {
    switch (kind) {
    case CoreVector::Velocity: return u;
    case CoreVector::Vorticity: return Vorticity(j);
    case CoreVector::SwirlGradient: return {};
    case CoreVector::Acceleration: return j * u;
    case CoreVector::Jerk: return j * (j * u);
    default: break;
    }
    // A thin core may swirl at only some corners of a face, so the eigenvectors are continued outside the
    // swirl.
    const Vec3 vector = EigenvectorOf(kind, j, swirl.strength > 0 ? swirl : Swirl{0, LoneEigenvalue(j)});
    return IsFinite(vector) ? vector : Vec3{};
  }

  /// The size that the vector takes on near a point, even where it is zero there.
  GYRE_FN static double ScaleOf(CoreVector kind, double speed, double rate, double length) {
    switch (kind) {
    case CoreVector::Velocity: return speed;
    case CoreVector::Vorticity: return rate;
    case CoreVector::Acceleration: return rate * speed;
    case CoreVector::Jerk: return rate * rate * speed;
    case CoreVector::SwirlGradient: return 16 * rate / length;
    default: return 1;
    }
  }

  /// `length` is that of the cells around the point.
  GYRE_FN VectorPair Make(const Vec3& velocity, const Mat3& j, const Swirl& swirl, double length) const {
    const double rate = Norm(j);
    const double speed = Norm(velocity - reference) + rate * length;
    const Vec3 u = velocity - reference +
                   Vec3{0.7548776662466927, 0.5698402909980532, 0.3247179572447460} * (kPerturbation * speed);
    // The vectors get a smaller perturbation of their own, for where they are zero or do not depend on u.
    const auto perturbed = [&](CoreVector kind, const Vec3& direction) {
      return VectorOf(kind, u, j, swirl) + direction * (kPerturbation * ScaleOf(kind, speed, rate, length));
    };
    return {{perturbed(first, {-0.0645751311064591, 0.0316624790355400, 0.0605551275463989}),
             perturbed(second, {0.0414213562373095, -0.0732050807568877, 0.0236067977499790})}};
  }
};

/// The velocity is zero all over a no-slip wall, so the perturbation alone would pick out lines there.
Buffer<std::uint8_t> FindNoSlipPoints(const DeviceMesh& deviceMesh, FieldView<3> velocities,
                                      const Vec3& reference) {
  const MeshView mesh = deviceMesh.View();
  const auto countNoSlipFaces = GYRE_LAMBDA(Index p) {
    const auto isAtRest = [&](Index point) { return SquaredNorm(velocities[point] - reference) == 0; };
    Index count = 0;
    if (isAtRest(p)) {
      mesh.ForEachCellAround(p, [&](Index c) {
        if (count == 0) {
          ForEachFace(mesh.CellAt(c), [&](int, const Face& face) {
            bool isNoSlip = true;
            bool hasPoint = false;
            for (int i = 0; i < face.size; ++i) {
              isNoSlip = isNoSlip && isAtRest(face[i]);
              hasPoint = hasPoint || face[i] == p;
            }
            count += isNoSlip && hasPoint && HasExtent(mesh, face) ? 1 : 0;
          });
        }
      });
    }
    return count;
  };
  const auto counts = SumAroundPoints<Index>("find walls at rest on seams", deviceMesh, countNoSlipFaces);
  const auto countAt = counts.Read();
  return Tabulate<std::uint8_t>(
      "find walls at rest", mesh.pointCount, GYRE_LAMBDA(Index p) { return countAt(p) > 0; });
}

/// Reduces a mesh that is one cell thick to the flow in its middle, without the derivative across it.
void Flatten(SheetView sheet, FieldView<3> velocities, Buffer<Vec3>& flatVelocities,
             Buffer<Mat3>& gradients) {
  const Span<const Mat3> whole = gradients.Read();
  flatVelocities = Tabulate<Vec3>(
      "flatten velocity", whole.Count(),
      GYRE_LAMBDA(Index p) { return (velocities[p] + velocities[sheet.PartnerOf(p)]) * 0.5; });
  gradients = Tabulate<Mat3>(
      "flatten gradient", whole.Count(), GYRE_LAMBDA(Index p) {
        const Mat3 along = Identity() - Outer(sheet.normals[p], sheet.normals[p]);
        return (whole[p] + whole[sheet.PartnerOf(p)]) * 0.5 * along;
      });
}

Buffer<Vec3> SubtractFrames(const MeshView& mesh, const RotatingFramesView& frames, FieldView<3> velocities,
                            Span<Mat3> gradients) {
  return Tabulate<Vec3>(
      "subtract frames", mesh.pointCount, GYRE_LAMBDA(Index p) {
        // Files round a wall's velocity, which must still count as at rest.
        constexpr double kRounding = 1e-5;
        const Vec3 ofFrame = frames.Of(p).VelocityAt(mesh.Position(p));
        gradients[p] -= frames.Of(p).Gradient();
        return Norm(velocities[p] - ofFrame) < kRounding * Norm(ofFrame) ? Vec3{} : velocities[p] - ofFrame;
      });
}

/// Fills in the two vectors at each point, and returns the swirling strengths.
Buffer<double> MakePairs(DeviceMesh& mesh, const NodeFlowView& flow, const PairMaker& maker,
                         Span<VectorPair> pairs) {
  const Span<const double> shares = mesh.Derived<PointVolumes>().Read();
  const auto volumes = SumAroundPoints<double>(
      "size points on seams", mesh, GYRE_LAMBDA(Index p) { return shares[p]; });
  const auto volumeAt = volumes.Read();
  const bool isSolid = mesh.Dimension() == 3;
  return Tabulate<double>(
      "make node vectors", pairs.Count(), GYRE_LAMBDA(Index p) {
        const Mat3 j = flow.TestedGradient(p);
        const Swirl swirl = SwirlOf(j);
        const double length = isSolid ? std::cbrt(volumeAt(p)) : std::sqrt(volumeAt(p));
        pairs[p] = maker.Make(flow.velocities[p], j, swirl, length);
        if (!flow.slopes.Empty()) {
          pairs[p][0] += flow.slopes[p];
        }
        if (!flow.sheet.normals.Empty()) {
          pairs[p][1] = flow.sheet.normals[p];
        }
        if (!std::isfinite(Norm(j))) {
          return kNotANumber;
        }
        return flow.IsVortex(j, swirl) ? swirl.strength : 0;
      });
}

double VolumeWeightedRms(DeviceMesh& deviceMesh, Span<const double> strengths) {
  const MeshView mesh = deviceMesh.View();
  const Revolution body = deviceMesh.Boundaries().revolution;
  const Span<const double> shares = deviceMesh.Derived<PointVolumes>().Read();
  const auto moments = GYRE_LAMBDA(Index p) {
    const double volume = body.Exists() ? shares[p] * body.WeightAt(mesh.Position(p)) : shares[p];
    const double moment = strengths[p] * strengths[p] * volume;
    return std::isfinite(moment) ? Vec<2>{moment, volume} : Vec<2>{};
  };
  const Vec<2> sums = Ranks().Sum(Reduce("RMS of swirl", shares.Count(), Vec<2>{}, moments, Plus()));
  return std::sqrt(sums[0] / sums[1]);
}

double RmsOfGradients(DeviceMesh& mesh, Span<const Mat3> gradients) {
  const Buffer<double> norms = Tabulate<double>(
      "size gradients", gradients.Count(), GYRE_LAMBDA(Index p) { return Norm(gradients[p]); });
  return VolumeWeightedRms(mesh, norms.Read());
}

Buffer<std::uint8_t> MarkSwirl(Span<const double> strengths, double minimum) {
  return Tabulate<std::uint8_t>(
      "mark swirl", strengths.Count(), GYRE_LAMBDA(Index p) { return strengths[p] > minimum; });
}

} // namespace

NodeFlow::NodeFlow(DeviceMesh& mesh, DeviceField& field, const Sheet& sheet,
                   const VortexCoreOptions& options) {
  const Holes holes(mesh, field);
  view_.velocities = field.Components<3>();
  if (field.Where() == Location::Cells) {
    NodalVectors nodal = MoveCellVectorsToPoints(mesh, field, options.useBoundaryValues);
    velocities_ = std::move(nodal.values);
    gradients_ = std::move(nodal.gradients);
    view_.velocities = AsField(velocities_);
  } else {
    gradients_ = GradientsAtPoints(mesh, field);
  }
  holes.MendGradients(field, Location::Points, AsRows(gradients_));
  pairs_ = Buffer<VectorPair>(gradients_.Size());
  if (options.isRelative && mesh.Frames().Exist()) {
    frames_ = FramesOfPoints(mesh);
    view_.frames = frames_.Read();
    velocities_ = SubtractFrames(mesh.View(), {mesh.Frames().motions.Read(), view_.frames}, view_.velocities,
                                 gradients_.Write());
    view_.velocities = AsField(velocities_);
  }
  view_.sheet = sheet.Read();
  if (sheet.exists) {
    Flatten(view_.sheet, view_.velocities, velocities_, gradients_);
    view_.velocities = AsField(velocities_);
  }
  view_.gradients = gradients_.Read();
  const bool isRidge = options.vectors[0] == CoreVector::SwirlGradient;
  const double noise =
      options.gradientNoise > 0 ? options.gradientNoise * RmsOfGradients(mesh, view_.gradients) : 0;
  if (isRidge) {
    ridge_ = PrepareSwirlRidge(mesh, view_.sheet, view_.gradients, noise);
  } else if (options.gradientNoise > 0) {
    ridge_.gradients = SmoothGradients(mesh, SmoothGradients(mesh, view_.gradients).Read());
  }
  view_.smoothGradients = ridge_.gradients.Read();
  view_.slopes = ridge_.slopes.Read();
  view_.curvatures = ridge_.curvatures.Read();
  view_.noise = kDeviationsOfNoise * noise;
  const auto& [x, y, z] = options.referenceVelocity;
  const PairMaker maker{
      sheet.exists && !isRidge ? CoreVector::Velocity : options.vectors[0], options.vectors[1], {x, y, z}};
  const Buffer<double> strengths = MakePairs(mesh, view_, maker, pairs_.Write());
  rmsStrength_ = VolumeWeightedRms(mesh, strengths.Read());
  swirls_ = MarkSwirl(strengths.Read(), kPreFilterShare * options.thresholds.minimumStrength * rmsStrength_);
  view_.pairs = pairs_.Read();
  std::copy(options.vectors.begin(), options.vectors.end(), view_.kinds);
  view_.swirls = swirls_.Read();
  isNoSlip_ = FindNoSlipPoints(mesh, view_.velocities, maker.reference);
  view_.isNoSlip = isNoSlip_.Read();
}

} // namespace gyre::GYRE_BACKEND
