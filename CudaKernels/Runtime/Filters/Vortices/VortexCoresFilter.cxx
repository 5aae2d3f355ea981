#include "Runtime/Filters/Vortices/CoreFilter.h"

namespace gyre {
namespace {

/// The vortex cores at one time.
class VortexCoresFilter : public Described<CoreFilter, VortexCoresProperties> {
  void Execute(Pipeline& pipeline) override {
    VortexCoreOptions options = OptionsFrom(properties, properties.criterion);
    options.measures = properties.measureCores;
    if (const std::optional<FoundCores> cores = FindCores(pipeline, options)) {
      WarnOfShortfall(cores->result.shortfall, options);
      FillCores(*cores, pipeline.Out().Make(GYRE_POLY_DATA));
    }
  }
};

} // namespace

std::unique_ptr<Filter> NewVortexCores() {
  return std::make_unique<VortexCoresFilter>();
}

} // namespace gyre
