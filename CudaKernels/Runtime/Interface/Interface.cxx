#include "Core/Exec/Gpu.h"
#include "Runtime/DeviceSurvey.h"
#include "Runtime/Filters/Core/Filter.h"
#include "Runtime/Input/Boundary/BoundarySettings.h"
#include "Runtime/Input/MeasuredFacts.h"
#include "Runtime/Input/OpenFoam/Case.h"
#include "Runtime/Interface/HostRanks.h"
#include "Runtime/Interface/Loans.h"
#include "Runtime/Interface/Translation.h"
#include "Runtime/Interface/gyre.h"
#include "Runtime/UpdateLock.h"
#include "Runtime/VelocityName.h"

struct GyreFilter {
  std::string name;
  std::unique_ptr<gyre::Filter> filter;
  /// What the last plan offered.
  std::vector<double> times;
};

namespace {

/// No exception may cross into C, where a result of zero stands for failure.
template <class Work>
auto Guarded(const GyreHost* host, const Work& work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception& cause) {
    if (host != nullptr) {
      host->report(host->self, 1, cause.what());
    }
    return {};
  }
}

GyreChange Noted(GyreChange change, GyreFilter* filter) {
  if (change == GYRE_CHANGED) {
    filter->filter->NoteChange();
  }
  return change;
}

} // namespace

int32_t gyre_interface_version() {
  return GYRE_INTERFACE_VERSION;
}

GyreFilter* gyre_new(const char* name) {
  return Guarded(nullptr, [&] {
    std::unique_ptr<gyre::Filter> filter = gyre::NewFilter(name);
    return filter ? new GyreFilter{name, std::move(filter), {}} : nullptr;
  });
}

void gyre_delete(GyreFilter* filter) {
  // Its mesh may be in the cache that an update is searching.
  gyre::BetweenUpdates([filter] { delete filter; });
}

int32_t gyre_set_numbers(GyreFilter* filter, const char* name, const double* values, int32_t count) {
  return Guarded(nullptr, [&] {
    return Noted(filter->filter->Property(name).SetNumbers({values, values + count}), filter);
  });
}

int32_t gyre_set_texts(GyreFilter* filter, const char* name, const char* const* values, int32_t count) {
  return Guarded(nullptr, [&] {
    return Noted(filter->filter->Property(name).SetTexts({values, values + count}), filter);
  });
}

int32_t gyre_get_numbers(GyreFilter* filter, const char* name, double* values, int32_t count) {
  return Guarded(nullptr, [&] { return filter->filter->Property(name).GetNumbers(values, count) ? 1 : 0; });
}

const char* gyre_get_text(GyreFilter* filter, const char* name) {
  return filter->filter->Property(name).GetText();
}

int32_t gyre_plan_outputs(GyreFilter* filter, const GyreHost* host, GyreOutputPlan* plan) {
  return Guarded(nullptr, [&] {
    gyre::OutputPlan own = filter->filter->PlanOutputs(gyre::Pipeline(*host));
    filter->times = std::move(own.times);
    *plan = {filter->times.data(), static_cast<int64_t>(filter->times.size()), own.kind, own.splits,
             own.lattice};
    return 1;
  });
}

int32_t gyre_plan_inputs(GyreFilter* filter, const GyreHost* host, GyreInputPlan* plans) {
  if (host->input_count != gyre::InputCountOf(filter->name)) {
    return 0;
  }
  std::fill_n(plans, host->input_count, GyreInputPlan{gyre::kNoTime, 0, 0});
  return Guarded(nullptr, [&] {
    filter->filter->PlanInputs(gyre::Pipeline(*host), plans);
    return 1;
  });
}

int32_t gyre_update(GyreFilter* filter, const GyreHost* host) {
  return Guarded(host, [&] {
    gyre::Pipeline pipeline(*host);
    gyre::HostRanks ranks(*host);
    const gyre::UpdateReport report = filter->filter->Update(filter->name, pipeline, ranks);
    for (const std::string& warning : report.warnings) {
      host->report(host->self, 0, warning.c_str());
    }
    if (report.outcome == gyre::Outcome::Aborted) {
      return GYRE_ABORTED;
    }
    if (report.outcome == gyre::Outcome::Failed || !filter->filter->Deliver(pipeline, ranks)) {
      throw gyre::Error(report.outcome == gyre::Outcome::Failed ? report.error
                                                                : "The output could not be made.");
    }
    return GYRE_DONE;
  });
}

int32_t gyre_retain(const void* source) {
  return Guarded(nullptr, [&] {
    gyre::Lend(*static_cast<const gyre::Array*>(source));
    return 1;
  });
}

int32_t gyre_retain_again(const void* values) {
  return Guarded(nullptr, [&] { return gyre::LendAgain(values) ? 1 : 0; });
}

void gyre_release(void* values) {
  gyre::EndLoan(values);
}

const char* const* gyre_field_arrays() {
  static constexpr const char* kNames[] = {gyre::BoundarySettings::kArrayName, gyre::foam::kCasePathArray,
                                           gyre::kGradientNoiseArray, gyre::kCountsFramesArray, nullptr};
  return kNames;
}

int32_t gyre_odds_of_velocity(const char* name) {
  return Guarded(nullptr, [&] { return static_cast<int32_t>(gyre::OddsOfVelocity(name)); });
}

int32_t gyre_survey_devices(const GyreHost* host, void (*found)(void* self, const GyreDevice* device)) {
  return Guarded(host, [&] {
    gyre::HostRanks ranks(*host);
    std::vector<std::string> warnings;
    for (const gyre::DeviceSurvey& each : gyre::SurveyDevices(ranks, warnings)) {
      const std::string name = each.Label();
      const GyreDevice device{name.c_str(), each.host.data(), each.total, each.free, each.held, each.ranks};
      found(host->self, &device);
    }
    for (const std::string& warning : warnings) {
      host->report(host->self, 0, warning.c_str());
    }
    return 1;
  });
}

const char* gyre_why_no_gpu() {
  return gyre::gpu::Probe().whyNone.c_str();
}

void gyre_release_memory() {
  gyre::ReleaseDeviceMemory();
}
