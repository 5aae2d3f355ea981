#pragma once

#include "Analysis/VortexCores/VortexCores.h"
#include "Properties/VortexCores.h"

namespace gyre {

using CoreCriterion = VortexCoresProperties::Criterion;

/// Throws Error if the two custom vectors are the same.
VortexCoreOptions OptionsFrom(const CoreFilterProperties& given, CoreCriterion criterion);

/// Whether the mesh can have cores, with a warning if not.
bool CanHaveCores(const Mesh& mesh);

/// If there is no core, says which test the last candidates failed.
void WarnOfShortfall(Shortfall shortfall, const VortexCoreOptions& options);

} // namespace gyre
