#include "Analysis/Ftle/Parcels.h"
#include "Core/Exec/Ranks/SendToRanks.h"
#include "Toolkit/Advection/PathEnds.h"
#include "Toolkit/Advection/PathSegments.h"

namespace gyre::GYRE_BACKEND {
namespace {

GYRE_FN void LoseParcel(Parcel& parcel) {
  parcel.status = parcel.steps == 0 ? ParcelStatus::Outside : ParcelStatus::Left;
}

/// The short way, for a mesh that is all here and does not repeat.
void LocateHere(const Locator& locator, Span<Parcel> parcels, Span<const Index> chosen) {
  ForEachLong(
      "locate parcels", chosen.Count(), 32, GYRE_LAMBDA(Index i) {
        Parcel& parcel = parcels[chosen[i]];
        if (const Found found = locator.Find({parcel.at}); found.Exists()) {
          parcel.at = found.point;
          parcel.where = found.where;
          parcel.status = ParcelStatus::Running;
        } else {
          LoseParcel(parcel);
        }
      });
}

/// A parcel that seeks its cell takes a step of no time.
Buffer<ParticleState> MakeParticles(Span<const Parcel> parcels, Span<const Index> chosen) {
  const Index rank = Ranks().Rank();
  return Tabulate<ParticleState>(
      "start parcels at faces", chosen.Count(), GYRE_LAMBDA(Index i) {
        const Parcel& parcel = parcels[chosen[i]];
        const bool seeks = parcel.status == ParcelStatus::Seeking;
        ParticleState particle = ParticleState::AtSeed({rank, i}, parcel.at, parcel.time, 1,
                                                       parcel.stepLength, seeks ? 0 : parcel.stepTime);
        if (!seeks) {
          particle.state.at = parcel.at;
          particle.state.where = parcel.where;
          particle.state.originRank = rank;
          particle.state.status = TraceStatus::Running;
        }
        return particle;
      });
}

void TakeEnds(Span<const PathEnd> ends, double endTime, Span<Parcel> parcels, Span<const Index> chosen,
              Span<Index> ranks) {
  ForEach(
      "move parcels across faces", ends.Count(), GYRE_LAMBDA(Index i) {
        const PathEnd& end = ends[i];
        const auto reason = static_cast<Reason>(end.reason);
        Parcel& parcel = parcels[chosen[i]];
        if (reason == Reason::NotStarted) {
          LoseParcel(parcel);
          return;
        }
        if (parcel.status == ParcelStatus::Seeking) {
          parcel.status = ParcelStatus::Running;
        } else {
          const double elapsed = reason == Reason::Length ? parcel.stepTime : end.time - parcel.time;
          parcel.owedTime += elapsed;
          parcel.time = elapsed < endTime - parcel.time ? parcel.time + elapsed : endTime;
          parcel.status = reason == Reason::Length ? ParcelStatus::Running : ParcelStatus::Leaving;
        }
        parcel.at = end.at;
        parcel.where = end.where;
        parcel.deformation.scaled = Transposed(end.toWorld.linear) * parcel.deformation.scaled;
        parcel.toWorld = parcel.toWorld * end.toWorld;
        if (!ranks.Empty()) {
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
  Buffer<Index> ranks = Buffer<Index>::AllBitsSet(isAlone ? 0 : parcels.Size());
  for (const ParcelStatus status : {ParcelStatus::Seeking, ParcelStatus::Stalled}) {
    const Buffer<Index> listed = KeepWithStatus(parcels.Read(), chosen, status);
    if (status == ParcelStatus::Seeking && isAlone && !meshLocator.Boundaries().Repeats()) {
      LocateHere(meshLocator.Locate(), parcels.Write(), listed.Read());
      continue;
    }
    for (Index first = 0; Ranks().Any(first < listed.Count());) {
      const Span<const Index> batch =
          listed.Read().Slice(first, std::min(kMaxInBatch, listed.Count() - first));
      Buffer<ParticleState> particles = MakeParticles(parcels.Read(), batch);
      if (status == ParcelStatus::Seeking) {
        FoldStarts(meshLocator, flow.trace, particles.Write());
      }
      TakeEnds(TraceToEnds(meshLocator, flow.trace, std::move(particles)).Read(), flow.endTime,
               parcels.Write(), batch, ranks.Write());
      first += batch.Count();
    }
  }
  if (!isAlone) {
    SendToTheirRanks(parcels, ranks.Read());
  }
}

} // namespace gyre::GYRE_BACKEND
