// The pipeline of Zhang, Heck and Barthelemy, section 3.2. They leave the post-filter and the joining to the
// CPU; here those run on the device too.
#include "Analysis/VortexCores/AxisCores.h"
#include "Analysis/VortexCores/CoreArrays.h"
#include "Analysis/VortexCores/Joins.h"
#include "Analysis/VortexCores/Splices.h"
#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Remembers the first step that left nothing.
struct ShortfallLog {
  Shortfall first = Shortfall::None;

  void Note(Shortfall step, bool leftNothing) {
    first = first == Shortfall::None && leftNothing ? step : first;
  }
};

/// Runs before the beads leave their ranks, since it drops the most.
Buffer<CorePoint> KeepStrong(const Buffer<CorePoint>& all, Span<const std::uint8_t> isDip,
                             const VortexCoreOptions& options, double rmsStrength, ShortfallLog& log) {
  const Span<const CorePoint> corePoints = all.Read();
  const double least = options.thresholds.minimumStrength * rmsStrength;
  const bool needsSwirl = options.preFilter || options.thresholds.minimumStrength > 0 ||
                          IsEigenvector(options.vectors[0]) || IsEigenvector(options.vectors[1]);
  const auto isStrong = GYRE_LAMBDA(Index i) {
    return corePoints[i].isCovered == 0 && (!needsSwirl || SquaredNorm(corePoints[i].axis) > 0) &&
           (corePoints[i].strength >= least || (!isDip.Empty() && isDip[i] != 0));
  };
  Buffer<CorePoint> strong = KeepCorePoints("test strength", corePoints, isStrong);
  if (!Ranks().Any(!strong.Empty())) {
    log.Note(Shortfall::Numbers, std::isnan(rmsStrength));
    log.Note(Shortfall::Swirl, needsSwirl && rmsStrength == 0);
    log.Note(Shortfall::Roots, true);
  }
  return strong;
}

Cores MakeLines(Buffer<CorePoint>& corePoints, Span<const Rigid> transforms, const VortexCoreOptions& options,
                ShortfallLog& log) {
  const CoreThresholds limits = options.thresholds;
  const Index unfiltered = corePoints.Count();
  if (limits.maximumAngle < 90) {
    const bool hasVelocity =
        options.vectors[0] == CoreVector::Velocity || options.vectors[1] == CoreVector::Velocity;
    corePoints = KeepAligned(corePoints.Read(), transforms, limits.maximumAngle, hasVelocity);
  }
  if (!transforms.Empty()) {
    corePoints = DropLooseTwins(corePoints.Read());
  }
  const auto& [x, y, z] = options.referenceVelocity;
  const auto isLine = GYRE_LAMBDA(const Line& line) {
    return line.points >= (line.isClosed ? 3 : 2);
  };
  Buffer<Line> lines = KeepIf("keep lines", TraceLines(corePoints.Read(), {x, y, z}).Read(), isLine);
  log.Note(corePoints.Count() < unfiltered ? Shortfall::Angle : Shortfall::Roots, lines.Empty());
  // A line across a mesh of exactly the least length must not depend on round-off.
  lines = KeepIf(
      "keep lines", lines.Read(),
      GYRE_LAMBDA(const Line& line) { return line.span >= limits.minimumLength * (1 - 1e-3); });
  log.Note(Shortfall::Length, lines.Empty());
  lines = KeepIf(
      "keep lines", lines.Read(),
      GYRE_LAMBDA(const Line& line) { return line.points >= limits.minimumPoints; });
  log.Note(Shortfall::Points, lines.Empty());
  return ListLines(corePoints.Read(), lines.Read());
}

VortexCoreResult Find(DeviceMesh& mesh, const FieldInput& velocity, const VortexCoreOptions& options) {
  VortexCoreResult result;
  const Revolution body = mesh.Boundaries().revolution;
  const Span<const Rigid> transforms = mesh.FaceContacts().transforms.Read();
  const Sheet sheet = body.Exists() ? Sheet() : FindSheet(mesh);
  result.areCentres = sheet.exists;
  ShortfallLog log;
  Crossings crossings;
  Buffer<CorePoint> corePoints;
  {
    const DeviceField field(velocity, mesh);
    const NodeFlow flow(mesh, field, sheet, options);
    if (sheet.exists) {
      crossings = FindCentres(mesh.View(), flow.Read(), options.preFilter);
    } else {
      crossings = (body.Exists() ? FindRingCrossings : FindCrossings)(mesh, flow.Read(), options.preFilter);
      AddAxisCrossings(mesh, crossings);
    }
    corePoints = MakeCorePoints(mesh, flow.Read(), crossings);
    JoinInCells(mesh.View(), crossings, corePoints.Write());
    if (!sheet.exists) {
      JoinAlongAxes(mesh, crossings.all.Read(), corePoints.Write());
    }
    MarkLooseEnds(mesh, crossings.all.Read(), corePoints.Write());
    const Buffer<std::uint8_t> dips =
        sheet.exists ? Buffer<std::uint8_t>()
                     : MarkDipsOnAxis(mesh, crossings.all.Read(), corePoints.Read(),
                                      options.thresholds.minimumStrength * flow.RmsStrength());
    corePoints = KeepStrong(corePoints, dips.Read(), options, flow.RmsStrength(), log);
  }
  corePoints = GatherCorePoints(std::move(corePoints), transforms);
  if (body.Exists()) {
    corePoints = CloseRings(body, corePoints.Read());
  } else if (!sheet.exists && (mesh.FaceMortars().exist || mesh.HasOverlaps())) {
    SpliceEnds(corePoints.Write(), transforms);
  }
  const Cores cores =
      sheet.exists ? ListCentres(corePoints.Read()) : MakeLines(corePoints, transforms, options, log);
  result.shortfall = Ranks().Rank() == 0 ? log.first : Shortfall::None;
  DeliverCores(corePoints.Read(), cores, options.resultType, result);
  result.places = LocateCores(mesh, sheet.Read(), crossings.all.Read(), corePoints.Read(), cores);
  return result;
}

} // namespace
} // namespace gyre::GYRE_BACKEND

template <>
gyre::VortexCoreResult
gyre::FindVortexCoresOn<gyre::GYRE_BACKEND::kThisDevice>(Mesh& mesh, const FieldInput& velocity,
                                                         const VortexCoreOptions& options) {
  return GYRE_BACKEND::Find(GYRE_BACKEND::DeviceMesh::From(mesh), velocity, options);
}
