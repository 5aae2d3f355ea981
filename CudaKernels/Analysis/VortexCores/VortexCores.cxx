// Vortex cores by the parallel vectors operator (Peikert and Roth 1999), in the pipeline of Zhang, Heck and
// Barthelemy, section 3.2. They leave the post-filter and the joining to the CPU; here those run on the
// device too.
#include "Analysis/VortexCores/AxisCores.h"
#include "Analysis/VortexCores/CoreArrays.h"
#include "Analysis/VortexCores/Linking.h"
#include "Analysis/VortexCores/Owners.h"
#include "Analysis/VortexCores/Ridges/Peaks.h"
#include "Analysis/VortexCores/Stitching.h"
#include "Toolkit/Derivatives/Differentiate.h"

#include <cstring>

namespace gyre::GYRE_BACKEND {
namespace {

/// Remembers the first step that left nothing on any rank. Collective.
struct EmptyReasonLog {
  Shortfall first = Shortfall::None;

  void Note(Shortfall step, bool leftNothing) {
    first = !Ranks().Any(!leftNothing) && first == Shortfall::None ? step : first;
  }
};

/// The test of strength. It drops the most core points, so it runs before they leave their ranks.
Buffer<CorePoint> KeepStrong(const Buffer<CorePoint>& all, Span<const std::uint8_t> isDip,
                             const VortexCoreOptions& options, double rmsStrength, EmptyReasonLog& log) {
  const Span<const CorePoint> corePoints = all.Read();
  const double minimum = options.thresholds.minimumStrength * rmsStrength;
  const bool needsSwirl = options.preFilter || options.thresholds.minimumStrength > 0 ||
                          IsEigenvector(options.vectors[0]) || IsEigenvector(options.vectors[1]);
  const auto isStrong = GYRE_LAMBDA(Index i) {
    return corePoints[i].isCovered == 0 && (!needsSwirl || SquaredNorm(corePoints[i].axis) > 0) &&
           (corePoints[i].strength >= minimum || (!isDip.Empty() && isDip[i] != 0));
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
                EmptyReasonLog& log) {
  const CoreThresholds limits = options.thresholds;
  const Index unfiltered = corePoints.Count();
  if (limits.maximumAngle < 90) {
    const bool canFold = options.vectors[0] == CoreVector::Velocity ||
                         options.vectors[1] == CoreVector::Velocity ||
                         options.vectors[0] == CoreVector::SwirlGradient;
    corePoints = KeepAligned(corePoints.Read(), transforms, limits.maximumAngle, canFold);
  }
  if (!transforms.Empty()) {
    corePoints = DropLooseTwins(corePoints.Read());
  }
  const auto& [x, y, z] = options.referenceVelocity;
  const auto isLine = GYRE_LAMBDA(const CoreLine& line) {
    return line.points >= (line.isClosed ? 3 : 2);
  };
  Buffer<CoreLine> lines = KeepIf("keep lines", TraceLines(corePoints.Read(), {x, y, z}).Read(), isLine);
  log.Note(Ranks().Any(corePoints.Count() < unfiltered) ? Shortfall::Angle : Shortfall::Roots, lines.Empty());
  // A line whose length is exactly the minimum, as across a regular mesh, must not be lost to round-off.
  lines = KeepIf(
      "keep lines", lines.Read(),
      GYRE_LAMBDA(const CoreLine& line) { return line.span >= limits.minimumLength * (1 - 1e-3); });
  log.Note(Shortfall::Length, lines.Empty());
  lines = KeepIf(
      "keep lines", lines.Read(),
      GYRE_LAMBDA(const CoreLine& line) { return line.points >= limits.minimumPoints; });
  log.Note(Shortfall::Points, lines.Empty());
  lines = KeepIf(
      "keep lines", lines.Read(),
      GYRE_LAMBDA(const CoreLine& line) { return !(line.roundness < limits.minimumRoundness); });
  log.Note(Shortfall::Roundness, lines.Empty());
  return ListLines(corePoints.Read(), lines.Read());
}

Cores MakeCentres(Buffer<CorePoint>& corePoints, const VortexCoreOptions& options, EmptyReasonLog& log) {
  if (options.vectors[0] == CoreVector::SwirlGradient) {
    const Span<const CorePoint> peaks = corePoints.Read();
    const double minimum = options.thresholds.minimumRoundness;
    corePoints = KeepDistinctPeaks(
        KeepCorePoints(
            "test roundness", peaks, GYRE_LAMBDA(Index i) { return peaks[i].roundness >= minimum; })
            .Read());
    log.Note(Shortfall::Roundness, corePoints.Empty());
  }
  return ListCentres(corePoints.Read());
}

std::vector<std::array<double, 12>> ListPeriods(const BoundaryModel& boundaries) {
  std::vector<std::array<double, 12>> periods;
  for (const Coupling& coupling : boundaries.couplings) {
    if (coupling.kind == BoundaryKind::Periodic) {
      std::memcpy(periods.emplace_back().data(), &coupling.transform, sizeof(Rigid));
    }
  }
  return periods;
}

VortexCoreResult Find(DeviceMesh& mesh, const FieldInput& velocity, const VortexCoreOptions& options) {
  VortexCoreResult result;
  const Revolution body = mesh.Boundaries().revolution;
  const Span<const Rigid> transforms = mesh.FaceContacts().transforms.Read();
  const Sheet none;
  const Sheet& sheet = body.Exists() ? none : SheetOf(mesh);
  result.areCentres = sheet.exists;
  EmptyReasonLog log;
  DeviceField field(velocity, mesh);
  const NodeFlow flow(mesh, field, sheet, options);
  Crossings crossings;
  if (sheet.exists) {
    crossings = FindCentres(mesh.View(), flow.Read(), options.preFilter);
  } else {
    crossings = (body.Exists() ? FindRingCrossings : FindCrossings)(mesh, flow.Read(), options.preFilter);
    AddAxisCrossings(mesh, crossings);
  }
  Buffer<CorePoint> corePoints = MakeCorePoints(mesh, flow.Read(), crossings);
  LinkInCells(mesh.View(), crossings, corePoints.Write());
  if (!sheet.exists) {
    LinkAlongAxes(mesh, crossings.all.Read(), corePoints.Write());
  }
  MarkLooseEnds(mesh, crossings.all.Read(), corePoints.Write());
  const Buffer<std::uint8_t> dips =
      sheet.exists ? Buffer<std::uint8_t>()
                   : MarkDipsOnAxis(mesh, crossings.all.Read(), corePoints.Read(),
                                    options.thresholds.minimumStrength * flow.RmsStrength());
  corePoints = KeepStrong(corePoints, dips.Read(), options, flow.RmsStrength(), log);
  // Centres are compared with their neighbours, on whatever rank.
  const double wanted =
      sheet.exists ? 1 : std::ceil(Ranks().Sum<double>(corePoints.Count()) / options.pointsOfOwner);
  const auto owners = static_cast<int>(std::clamp<double>(wanted, 1, Ranks().Size()));
  corePoints = JoinTwins(SendToOwners(std::move(corePoints), owners), transforms);
  if (body.Exists()) {
    corePoints = CloseRings(body, corePoints.Read());
  } else if (!sheet.exists && (mesh.FaceMortars().exist || mesh.HasOverlaps())) {
    StitchLooseEnds(corePoints.Write(), transforms);
  }
  const Cores cores =
      sheet.exists ? MakeCentres(corePoints, options, log) : MakeLines(corePoints, transforms, options, log);
  result.shortfall = Ranks().Rank() == 0 ? log.first : Shortfall::None;
  DeliverCores(corePoints.Read(), cores, NumberCores(cores, owners > 1).Read(), options.resultType, result);
  if (options.measures) {
    const Buffer<Axis> axes = ListTangents(corePoints.Read(), transforms, cores);
    const Buffer<CoreSize> sizes =
        MeasureOnRings(mesh, flow.Read().velocities, axes.Read(),
                       ListUncrowded(corePoints.Read(), cores).Read(), sheet.exists);
    DeliverSizes(AverageAlongCores(sizes.Read(), axes.Read(), cores.ports.offsets.Read()).Read(), axes.Read(),
                 options.resultType, result);
  }
  result.periods = ListPeriods(mesh.Boundaries());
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
