#include "Analysis/WallLoads/WallLoads.h"

#include "Analysis/WallLoads/Separation.h"
#include "Analysis/WallLoads/WallGeometry.h"
#include "Analysis/WallLoads/WallStress.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Toolkit/Walls/FaceRoles.h"
#include "Toolkit/Walls/FaceValues.h"
#include "Toolkit/Walls/SurfaceSums.h"

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<std::uint8_t> MarkWalls(Span<const OuterFace> faces, Span<const PatchUse> uses,
                               Span<const FaceRole> roles) {
  return Tabulate<std::uint8_t>(
      "mark walls", faces.Count(), GYRE_LAMBDA(Index i) {
        return (faces[i].patch != kNone && uses[faces[i].patch] == PatchUse::Take) ||
               (!roles.Empty() && roles[i].kind == FaceRole::kWall);
      });
}

std::vector<std::uint8_t> ChooseWalls(DeviceMesh& mesh, const FieldInput& input, const DeviceField& velocity,
                                      Span<const WallFlow> flows, const WallLoadOptions& options) {
  const Span<const OuterFace> faces = OuterFacesOf(mesh).all.Read();
  if (options.choice != nullptr && !Ranks().Any(options.choice->size() != faces.Size())) {
    return *options.choice;
  }
  const auto choose = [&](bool judgesBareFaces) {
    const FaceRoles roles = JudgeFaces(mesh, input, velocity, flows, options.uses, judgesBareFaces);
    return Download(MarkWalls(faces, Upload(options.uses).Read(), roles.ofFaces.Read()));
  };
  const std::vector<std::uint8_t> choice = choose(false);
  const bool hasAny = Ranks().Any(std::find(choice.begin(), choice.end(), 1) != choice.end());
  return hasAny || !options.searchesBareFaces ? choice : choose(true);
}

/// Integrals over a face.
struct FaceLoads {
  double area;
  Vec3 pressureForce;
  Vec3 viscousForce;
  Vec3 moment;
  /// Means by area.
  Vec3 shear;
  double pressure;
  double density;
  double yPlus;
};

/// A face of a meridional mesh stands for a ring, on which only the axial force and torque remain.
GYRE_FN void AddForces(const Revolution& body, const Vec3& centre, const Vec3& position,
                       const Vec3& ofPressure, const Vec3& ofShear, FaceLoads& sum) {
  if (body.form != Revolution::Form::Meridional) {
    sum.pressureForce += ofPressure;
    sum.viscousForce += ofShear;
    sum.moment += Cross(position - centre, ofPressure + ofShear);
    return;
  }
  const Mat3 axial = Outer(body.axis.direction, body.axis.direction);
  sum.pressureForce += axial * ofPressure;
  sum.viscousForce += axial * ofShear;
  sum.moment += axial * Cross(position - body.axis.origin, ofShear) +
                Cross(body.axis.origin - centre, axial * (ofPressure + ofShear));
}

Buffer<FaceLoads> IntegrateOverFaces(DeviceMesh& mesh, Span<const Index> walls, Span<const WallFlow> flows,
                                     const WallFields& fields, const WallLoadOptions& options) {
  const OuterFacesView faces = OuterFacesOf(mesh).Read();
  const auto evaluate = [&](const FluidProperty& property) {
    return EvaluateProperty(mesh, property, faces.points.items,
                            [&](const FieldInput& field) { return ValuesOnFaces(mesh, field); });
  };
  const std::array buffers{evaluate(fields.pressure), evaluate(fields.density), evaluate(fields.viscosity),
                           evaluate(fields.eddyViscosity), evaluate(fields.velocityScale)};
  const Span<const double> pressures = buffers[0].Read();
  const Span<const double> densities = buffers[1].Read();
  const Span<const double> viscosities = buffers[2].Read();
  const Span<const double> eddyViscosities = buffers[3].Read();
  const Span<const double> scales = buffers[4].Read();
  const Revolution body = mesh.Boundaries().revolution;
  const Vec3 centre{options.momentCentre[0], options.momentCentre[1], options.momentCentre[2]};
  const double referencePressure = fields.pressure.empty() ? 0 : options.referencePressure;
  const bool usesSpalding = options.usesSpalding;
  return Tabulate<FaceLoads>(
      "integrate loads", walls.Count(), GYRE_LAMBDA(Index wall) {
        FaceLoads sum{};
        for (Index i = faces.points.offsets[walls[wall]]; i < faces.points.offsets[walls[wall] + 1]; ++i) {
          const QuadraturePoint& point = faces.points.items[i];
          const double area = Norm(point.area);
          const Vec3 normal = Normalized(point.area);
          const Vec3 rate = PullOnWall(flows[i].gradient, normal) * scales[i];
          const double slope = TangentialNorm(rate, normal);
          const double viscosity =
              usesSpalding ? WallFunctionViscosity(slope, flows[i].distance, densities[i], viscosities[i])
                           : viscosities[i] + eddyViscosities[i];
          const double pressure = pressures[i] - referencePressure;
          AddForces(body, centre, point.position, point.area * pressure, rate * (viscosity * area), sum);
          sum.area += area;
          sum.shear += rate * (viscosity * area);
          sum.pressure += pressure * area;
          sum.density += densities[i] * area;
          // An inviscid flow has no wall units.
          sum.yPlus += viscosities[i] == 0
                           ? 0
                           : area * flows[i].distance *
                                 std::sqrt(std::fabs(densities[i] * viscosity) * slope) / viscosities[i];
        }
        const double perArea = sum.area > 0 ? 1 / sum.area : 0;
        sum.shear *= perArea;
        sum.pressure *= perArea;
        sum.density *= perArea;
        sum.yPlus *= perArea;
        return sum;
      });
}

void SumOverPatches(Span<const OuterFace> faces, Span<const Index> walls, Span<const FaceLoads> loads,
                    const WallLoadOptions& options, WallLoads& result) {
  const auto patchCount = static_cast<Index>(options.uses.size());
  const Buffer<Index> groups = Tabulate<Index>(
      "group walls", walls.Count(),
      GYRE_LAMBDA(Index i) { return faces[walls[i]].patch == kNone ? patchCount : faces[walls[i]].patch; });
  const auto termOf = GYRE_LAMBDA(Index i) {
    Vec<11> term{{loads[i].area, loads[i].area * loads[i].density}};
    for (int k = 0; k < 3; ++k) {
      term[2 + k] = loads[i].pressureForce[k];
      term[5 + k] = loads[i].viscousForce[k];
      term[8 + k] = loads[i].moment[k];
    }
    return term;
  };
  Vec<11> total{};
  for (const Vec<11>& sum : SumByGroup<11>("sum loads", patchCount + 1, groups.Read(), termOf)) {
    result.ofPatches.push_back(
        {sum[0], {sum[2], sum[3], sum[4]}, {sum[5], sum[6], sum[7]}, {sum[8], sum[9], sum[10]}});
    total += sum;
  }
  const double density = options.referenceDensity > 0 ? options.referenceDensity : total[1] / total[0];
  result.dynamicPressure = 0.5 * density * options.referenceSpeed * options.referenceSpeed;
}

void DeliverFaceArrays(Span<const FaceLoads> loads, ScalarType type, WallLoads& result) {
  DeviceResult shearResult(loads.Size(), 3, type);
  DeviceResult yPlusResult(loads.Size(), 1, type);
  DeviceResult pressureResult(loads.Size(), 1, type);
  DeviceResult frictionResult(loads.Size(), 1, type);
  const RealRows shear = shearResult.Reals();
  const RealRows yPlus = yPlusResult.Reals();
  const RealRows pressure = pressureResult.Reals();
  const RealRows friction = frictionResult.Reals();
  const double dynamicPressure = result.dynamicPressure;
  ForEach(
      "store loads", loads.Count(), GYRE_LAMBDA(Index i) {
        for (int k = 0; k < 3; ++k) {
          shear.Set(i, k, loads[i].shear[k]);
        }
        yPlus.Set(i, 0, loads[i].yPlus);
        pressure.Set(i, 0, loads[i].pressure / dynamicPressure);
        friction.Set(i, 0, Norm(loads[i].shear) / dynamicPressure);
      });
  result.shear = shearResult.Deliver();
  result.yPlus = yPlusResult.Deliver();
  result.pressureCoefficient = pressureResult.Deliver();
  result.frictionCoefficient = frictionResult.Deliver();
}

/// NaN on the outer faces that are no walls.
Buffer<Vec3> SpreadShear(Index faceCount, Span<const Index> walls, Span<const FaceLoads> loads) {
  Buffer<Vec3> shearBuffer = Buffer<Vec3>::AllBitsSet(faceCount);
  const Span<Vec3> shear = shearBuffer.Write();
  ForEach(
      "spread the shear", walls.Count(), GYRE_LAMBDA(Index i) { shear[walls[i]] = loads[i].shear; });
  return shearBuffer;
}

Buffer<Index> SelectWalls(Span<const std::uint8_t> isWall) {
  return Select(
      "select walls", isWall.Count(), GYRE_LAMBDA(Index i) { return isWall[i] != 0; });
}

WallLoads ComputeLoads(DeviceMesh& mesh, const WallFields& fields, const WallLoadOptions& options) {
  const OuterFaces& outer = OuterFacesOf(mesh);
  const DeviceField velocity(fields.velocity, mesh, outer.Near(fields.velocity.location), OnSeams::Merge);
  const Buffer<WallFlow> flows =
      FindWallFlow(mesh, velocity, {options.isFiniteVolume, options.limiter, options.usesSpalding});
  WallLoads result;
  result.choice = ChooseWalls(mesh, fields.velocity, velocity, flows.Read(), options);
  const Buffer<Index> walls = SelectWalls(Upload(result.choice).Read());
  const Buffer<FaceLoads> loads = IntegrateOverFaces(mesh, walls.Read(), flows.Read(), fields, options);
  SumOverPatches(outer.all.Read(), walls.Read(), loads.Read(), options, result);
  DeliverWallGeometry(mesh, walls.Read(), result);
  DeliverFaceArrays(loads.Read(), options.resultType, result);
  if (options.findsLines) {
    result.lines = FindSeparationLines(
        mesh, SpreadShear(outer.all.Count(), walls.Read(), loads.Read()).Read(), options.minimumLineLength);
  }
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::WallLoads gyre::ComputeWallLoadsOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh,
                                                                          const WallFields& fields,
                                                                          const WallLoadOptions& options) {
  return GYRE_BACKEND::ComputeLoads(GYRE_BACKEND::DeviceMesh::From(mesh), fields, options);
}
