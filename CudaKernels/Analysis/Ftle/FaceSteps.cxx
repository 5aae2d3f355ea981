#include "Analysis/Ftle/Parcels.h"
#include "Core/Exec/Ranks/SendToRanks.h"
#include "Toolkit/Advection/PathEnds.h"
#include "Toolkit/Advection/PathSegments.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN void LoseParcel(Parcel& parcel) {
  parcel.status = parcel.steps == 0 ? ParcelStatus::Outside : ParcelStatus::Left;
}

GYRE_FN void PlaceParcel(Parcel& parcel) {
  parcel.status = SquaredNorm(parcel.lead) > 0 ? ParcelStatus::Aiming : ParcelStatus::Running;
}

/// A walk from a corner of the boundary might otherwise leave through the wrong one of the faces there.
GYRE_FN void EndAiming(Parcel& parcel, const PathEnd& end, bool isFound, bool isPeriodic) {
  parcel.where = isFound ? end.where : parcel.where;
  parcel.status = parcel.steps == 0        ? ParcelStatus::Running
                  : isPeriodic && !isFound ? ParcelStatus::Wrapping
                                           : ParcelStatus::Stalled;
  parcel.lead = parcel.steps > 0 && !isFound ? parcel.lead : Vec3{};
}

GYRE_FN void MoveParcel(Parcel& parcel, const Vec3& at, const PathEnd& end) {
  parcel.at = at;
  parcel.where = end.where;
  parcel.deformation.scaled = Transposed(end.toWorld.linear) * parcel.deformation.scaled;
  parcel.toWorld = parcel.toWorld * end.toWorld;
}

/// Moves it to its twin on the far periodic face, and returns whether there is one. Where a seam meets the
/// near face, a walk might leave by the seam, and find nothing behind it.
GYRE_FN bool EndWrapping(Parcel& parcel, const PathEnd& end, bool isFound) {
  const Vec3 twin = end.toWorld.Inverted()(parcel.at);
  const bool hasTwin = isFound && SquaredNorm(twin - parcel.at) > SquaredNorm(parcel.lead);
  parcel.status = ParcelStatus::Stalled;
  if (hasTwin) {
    MoveParcel(parcel, twin, end);
    parcel.lead = {};
  }
  return hasTwin;
}

GYRE_FN void EndStep(Parcel& parcel, const PathEnd& end, double endTime) {
  const bool isWhole = static_cast<Reason>(end.reason) == Reason::Length;
  const double elapsed = isWhole ? parcel.stepTime : end.time - parcel.time;
  parcel.owedTime += elapsed;
  parcel.time = elapsed < endTime - parcel.time ? parcel.time + elapsed : endTime;
  parcel.status = isWhole ? ParcelStatus::Running : ParcelStatus::Leaving;
  parcel.lead = {};
}

/// Whether it began on an opening, and has only crept along that by the tolerances for seams and gaps.
GYRE_FN bool HasOnlyCrept(const Parcel& parcel, const PathEnd& end) {
  const double share = SquaredNorm(parcel.lead) > 0 ? 0.05 : 1e-3;
  return parcel.status == ParcelStatus::Stalled && parcel.steps == 1 &&
         static_cast<Reason>(end.reason) != Reason::Length &&
         end.time - parcel.time < share * parcel.stepTime;
}

/// The short way, for a mesh that is all here and does not repeat.
void LocateHere(const Locator& locator, Span<Parcel> parcels, Span<const Index> chosen) {
  ForEachLong(
      "locate parcels", chosen.Count(), 32, GYRE_LAMBDA(Index i) {
        Parcel& parcel = parcels[chosen[i]];
        if (const Found found = locator.Find({parcel.at}); found.Exists()) {
          parcel.at = found.point;
          parcel.where = found.where;
          PlaceParcel(parcel);
        } else {
          LoseParcel(parcel);
        }
      });
}

/// It looks for the lead's end from just inside the parcel's cell, so that it passes no wall.
GYRE_FN Probe ProbeAlongLead(const MeshView& mesh, const Parcel& parcel) {
  const Cell cell = mesh.CellAt(parcel.where.cell);
  const Vec3 inside = (VertexMean(mesh, cell, cell.CornerCount()) - parcel.at) * kLead;
  const Vec3 reach = (parcel.lead - inside) * 0.5;
  return {parcel.at + inside + reach, reach, 1};
}

/// A parcel that only looks for its cell takes a step of no time.
Buffer<ParticleState> MakeParticles(const MeshView& mesh, Span<const Parcel> parcels,
                                    Span<const Index> chosen) {
  // A point is folded only if it lies outside by more than a seed's tolerance.
  constexpr double kLeadsToFold = 100;
  const Index rank = Ranks().Rank();
  return Tabulate<ParticleState>(
      "start parcels at faces", chosen.Count(), GYRE_LAMBDA(Index i) {
        const Parcel& parcel = parcels[chosen[i]];
        const bool seeks = parcel.status != ParcelStatus::Stalled;
        const double leads = parcel.status == ParcelStatus::Wrapping ? kLeadsToFold
                             : parcel.status == ParcelStatus::Aiming ? 1
                                                                     : 0;
        ParticleState particle =
            ParticleState::AtSeed({rank, i}, parcel.at + parcel.lead * leads, parcel.time, 1,
                                  parcel.stepLength, seeks ? 0 : parcel.stepTime);
        if (parcel.status == ParcelStatus::Aiming && parcel.steps > 0) {
          particle.probe = ProbeAlongLead(mesh, parcel);
        } else if (!seeks) {
          particle.state.at = parcel.at;
          particle.state.where = parcel.where;
          particle.state.originRank = rank;
          particle.state.status = TraceStatus::Running;
        }
        return particle;
      });
}

void TakeEnds(Span<const PathEnd> ends, double endTime, bool isPeriodic, Span<Parcel> parcels,
              Span<const Index> chosen, Span<Index> ranks) {
  ForEach(
      "move parcels across faces", ends.Count(), GYRE_LAMBDA(Index i) {
        const PathEnd& end = ends[i];
        const bool isFound = static_cast<Reason>(end.reason) != Reason::NotStarted;
        Parcel& parcel = parcels[chosen[i]];
        if (parcel.status == ParcelStatus::Aiming) {
          EndAiming(parcel, end, isFound, isPeriodic);
        } else if (parcel.status == ParcelStatus::Wrapping) {
          if (!EndWrapping(parcel, end, isFound)) {
            return;
          }
        } else if (!isFound) {
          LoseParcel(parcel);
        } else if (HasOnlyCrept(parcel, end)) {
          parcel.status = ParcelStatus::Leaving;
          return;
        } else {
          if (parcel.status == ParcelStatus::Seeking) {
            PlaceParcel(parcel);
          } else {
            EndStep(parcel, end, endTime);
          }
          MoveParcel(parcel, end.at, end);
        }
        if (isFound && !ranks.Empty()) {
          ranks[chosen[i]] = end.rank;
        }
      });
}

/// Parcels whose rank is kNone stay.
void SendToTheirRanks(Buffer<Parcel>& parcelBuffer, Span<const Index> ranks) {
  const Span<const Parcel> parcels = parcelBuffer.Read();
  const Index here = Ranks().Rank();
  const auto leaves = GYRE_LAMBDA(Index i) {
    return ranks[i] != kNone && ranks[i] != here;
  };
  const Buffer<Index> leaverBuffer = Select("list parcels that change rank", parcels.Count(), leaves);
  const Span<const Index> leavers = leaverBuffer.Read();
  const Buffer<Index> destinations = Tabulate<Index>(
      "address parcels", leavers.Count(), GYRE_LAMBDA(Index i) { return ranks[leavers[i]]; });
  const Buffer<Parcel> arrivals =
      SendToRanks(Tabulate<Parcel>(
                      "pack parcels", leavers.Count(), GYRE_LAMBDA(Index i) { return parcels[leavers[i]]; }),
                  destinations.Read());
  if (leavers.Empty() && arrivals.Empty()) {
    return;
  }
  const auto keep = GYRE_LAMBDA(Index i, Emit<Parcel> & emit) {
    if (!leaves(i)) {
      emit(parcels[i]);
    }
  };
  parcelBuffer =
      Concatenate(Expand<Parcel>("keep parcels", parcels.Count(), keep).items.Read(), arrivals.Read());
}

Buffer<Index> KeepWithStatus(Span<const Parcel> parcels, Span<const Index> chosen, ParcelStatus status) {
  return KeepIf(
      "list parcels at faces", chosen, GYRE_LAMBDA(Index i) { return parcels[i].status == status; });
}

} // namespace

void StepAcrossFaces(const ParcelFlow& flow, Buffer<Parcel>& parcels, Span<const Index> chosen) {
  const MeshLocator& meshLocator = *flow.meshLocator;
  const bool isAlone = Ranks().Size() == 1;
  const bool isPeriodic = meshLocator.Boundaries().IsPeriodic();
  Buffer<Index> ranks = Buffer<Index>::AllBitsSet(isAlone ? 0 : parcels.Size());
  for (const ParcelStatus status :
       {ParcelStatus::Seeking, ParcelStatus::Stalled, ParcelStatus::Aiming, ParcelStatus::Wrapping}) {
    if (status == ParcelStatus::Wrapping && !isPeriodic) {
      break;
    }
    const Buffer<Index> listed = KeepWithStatus(parcels.Read(), chosen, status);
    if (status == ParcelStatus::Seeking && isAlone && !meshLocator.Boundaries().Repeats()) {
      LocateHere(meshLocator.Locate(), parcels.Write(), listed.Read());
      continue;
    }
    for (Index first = 0; Ranks().Any(first < listed.Count());) {
      const Span<const Index> batch =
          listed.Read().Slice(first, std::min(kMaxInBatch, listed.Count() - first));
      Buffer<ParticleState> particles = MakeParticles(flow.trace.locator.solids.mesh, parcels.Read(), batch);
      if (status == ParcelStatus::Seeking || status == ParcelStatus::Wrapping) {
        FoldStarts(meshLocator, flow.trace, particles.Write());
      }
      TakeEnds(TraceToEnds(meshLocator, flow.trace, std::move(particles)).Read(), flow.endTime, isPeriodic,
               parcels.Write(), batch, ranks.Write());
      first += batch.Count();
    }
  }
  if (!isAlone) {
    SendToTheirRanks(parcels, ranks.Read());
  }
}

} // namespace gyre::GYRE_BACKEND
