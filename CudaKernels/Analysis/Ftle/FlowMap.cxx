#include "Analysis/Ftle/Parcels.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Core/Exec/Ranks/SendToRanks.h"
#include "Toolkit/Advection/PathSegments.h"

namespace gyre::GYRE_BACKEND {
namespace {

static_assert(sizeof(Parcel) < FlowMap::kBytesPerSample);

/// Those with which Tracer takes the same step as StepInBlocks() would have.
TraceOptions OptionsOfOneStep(const Interval& interval, const FlowMapOptions& given) {
  TraceOptions options;
  options.steps.integrator = Integrator::RungeKutta4;
  options.steps.unit = StepUnit::Length;
  options.interval = interval;
  options.isBackward = given.isBackward;
  options.crossesSeams = given.crossesSeams;
  options.gapTolerance = given.gapTolerance;
  options.wraps = false;
  options.onlyEnds = true;
  return options;
}

Buffer<Parcel> MakeParcels(const FlowMapSamples& samples, double time) {
  const Buffer<Vec3> pointBuffer = UploadAs<Vec3>(samples.points);
  const Buffer<Vec3> startBuffer = UploadAs<Vec3>(samples.starts);
  const Span<const Vec3> points = pointBuffer.Read();
  const Span<const Vec3> starts = startBuffer.Read();
  const Index rank = Ranks().Rank();
  return Tabulate<Parcel>(
      "make parcels", points.Count(), GYRE_LAMBDA(Index i) {
        const Vec3* own = starts.Empty() ? nullptr : starts.Data() + 2 * std::int64_t{i};
        const bool isOwn = own != nullptr && IsFinite(own[0]);
        const Vec3 lead = isOwn ? own[1] * kLead : Vec3{};
        return Parcel{isOwn ? own[0] : points[i],
                      time,
                      {Identity(), 0},
                      0,
                      {},
                      ParcelStatus::Seeking,
                      0,
                      0,
                      0,
                      lead,
                      {rank, i},
                      {}};
      });
}

/// Lists the parcels that have more to do in this interval, of the chosen ones or else of all.
Buffer<Index> ListBusy(const ParcelFlow& flow, Span<const Parcel> parcels, const Buffer<Index>* chosen) {
  const auto isBusy = GYRE_LAMBDA(Index i) {
    return parcels[i].status == ParcelStatus::Seeking || parcels[i].status == ParcelStatus::Aiming ||
           parcels[i].status == ParcelStatus::Stalled || flow.CanStep(parcels[i]);
  };
  return chosen == nullptr ? Select("list busy parcels", parcels.Count(), isBusy)
                           : KeepIf("list busy parcels", chosen->Read(), isBusy);
}

void AdvanceParcels(const ParcelFlow& flow, Buffer<Parcel>& parcels) {
  Buffer<Index> busy = Tabulate<Index>(
      "list parcels", parcels.Count(), GYRE_LAMBDA(Index i) { return i; });
  for (;;) {
    StepInBlocks(flow, parcels.Write(), busy.Read());
    busy = ListBusy(flow, parcels.Read(), &busy);
    if (!Ranks().Any(!busy.Empty())) {
      return;
    }
    StepAcrossFaces(flow, parcels, busy.Read());
    if (Ranks().Size() > 1) {
      busy = ListBusy(flow, parcels.Read(), nullptr);
    }
  }
}

void ForgetCellsOf(Span<Parcel> parcels) {
  ForEach(
      "forget the cells of parcels", parcels.Count(), GYRE_LAMBDA(Index i) {
        Parcel& parcel = parcels[i];
        parcel.status = parcel.status == ParcelStatus::Running ? ParcelStatus::Seeking : parcel.status;
      });
}

Buffer<Parcel> SendHome(Buffer<Parcel> parcelBuffer) {
  const Span<const Parcel> parcels = parcelBuffer.Read();
  const Buffer<Index> owners = Tabulate<Index>(
      "address parcels", Ranks().Size() > 1 ? parcels.Count() : 0,
      GYRE_LAMBDA(Index i) { return parcels[i].owner.rank; });
  return SendToRanks(std::move(parcelBuffer), owners.Read());
}

FtleResult DescribeParcels(Span<const Parcel> parcels, double start, double span, double missing,
                           ScalarType type) {
  DeviceResult exponentResult(parcels.Size(), 1, type);
  DeviceResult endResult(parcels.Size(), 3, type);
  DeviceResult timeResult(parcels.Size(), 1, type);
  DeviceResult validResult(parcels.Size(), 1, ScalarType::UInt8);
  const RealRows exponents = exponentResult.Reals();
  const RealRows ends = endResult.Reals();
  const RealRows times = timeResult.Reals();
  const Span<std::uint8_t> isValid = validResult.Write<std::uint8_t>();
  ForEachLong(
      "find the exponents", parcels.Count(), 8, GYRE_LAMBDA(Index i) {
        const Parcel& parcel = parcels[i];
        const Index row = parcel.owner.id;
        const bool isInside = parcel.status != ParcelStatus::Outside;
        isValid[row] = isInside ? 1 : 0;
        exponents.Set(row, 0,
                      !isInside                                  ? missing
                      : parcel.status == ParcelStatus::Undefined ? kNotANumber
                                                                 : parcel.deformation.LogStretch() / span);
        times.Set(row, 0, parcel.time - start);
        const Vec3 end = parcel.toWorld(parcel.at);
        for (int k = 0; k < 3; ++k) {
          ends.Set(row, k, end[k]);
        }
      });
  return {exponentResult.DeliverField(),
          endResult.Deliver(),
          timeResult.Deliver(),
          validResult.Deliver(),
          CountIf(
              "count parcels", parcels.Count(),
              GYRE_LAMBDA(Index i) { return parcels[i].status != ParcelStatus::Outside; }),
          CountIf(
              "count parcels", parcels.Count(),
              GYRE_LAMBDA(Index i) { return parcels[i].status == ParcelStatus::Exhausted; })};
}

class DeviceFlowMap : public FlowMap {
public:
  DeviceFlowMap(const FlowMapSamples& samples, double time)
      : parcels_(MakeParcels(samples, time)), start_(time) {}

  void Advance(const FlowInterval& flow, const FlowMapOptions& options, bool isLast) override {
    AdvanceParcels({flow, options, isLast}, parcels_);
  }

  void ForgetCells() override { ForgetCellsOf(parcels_.Write()); }

  FtleResult Finish(double span, double missing, ScalarType resultType) override {
    return DescribeParcels(SendHome(std::move(parcels_)).Read(), start_, span, missing, resultType);
  }

private:
  Buffer<Parcel> parcels_;
  double start_;
};

} // namespace

ParcelFlow::ParcelFlow(const FlowInterval& flow, const FlowMapOptions& options, bool isLastInterval)
    : meshLocator(&DeviceFlow::From(*flow.flow).CellLocator()),
      trace(MakeTraceParameters(DeviceFlow::From(*flow.flow), OptionsOfOneStep(flow.interval, options))),
      earlierGradients(DeviceFlow::From(*flow.flow).Gradients()),
      laterGradients(DeviceFlow::From(*flow.interval.later).Gradients()),
      earlierSingleGradients(DeviceFlow::From(*flow.flow).SingleGradients()),
      laterSingleGradients(DeviceFlow::From(*flow.interval.later).SingleGradients()),
      sheetNormals(DeviceFlow::From(*flow.flow).SheetNormals()), endTime(flow.interval.endTime),
      stepLength(options.stepLength), fixedStep(options.fixedStep), isLast(isLastInterval) {}

} // namespace gyre::GYRE_BACKEND

template <>
std::unique_ptr<gyre::FlowMap>
gyre::StartFlowMapOn<gyre::GYRE_BACKEND::kThisDevice>(const FlowMapSamples& samples, double time) {
  return std::make_unique<GYRE_BACKEND::DeviceFlowMap>(samples, time);
}

template <>
double gyre::FindCrossingTimeOn<gyre::GYRE_BACKEND::kThisDevice>(const LoadedFlow& flow) {
  const GYRE_BACKEND::DeviceFlow& loaded = GYRE_BACKEND::DeviceFlow::From(flow);
  const GYRE_BACKEND::Box& bounds = loaded.CellLocator().Bounds();
  return MaxAbs(bounds.high - bounds.low) / loaded.MaxValidSpeed();
}
