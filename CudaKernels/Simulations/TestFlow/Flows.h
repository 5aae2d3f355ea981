#pragma once

#include "Simulations/TestFlow/TestFlow.h"
#include "Toolkit/Advection/AnalyticFlows.h"

namespace gyre::GYRE_BACKEND {

GYRE_COLD_FN Vec3 VelocityOf(Flow flow, const Vec3& position) {
  const double x = position[0];
  const double y = position[1];
  const double z = position[2];
  switch (flow) {
  case Flow::Abc: return AbcVelocity(x, y, z);
  case Flow::Linear: return {x - y, x + z, y};
  case Flow::Tornado: return TornadoVelocity(x, y, z);
  case Flow::Dipole: return DipoleVelocity(position);
  case Flow::LambOseen: return LambOseenVelocity(x, y);
  case Flow::Deformation: return DeformationVelocity(x, y, z);
  default: return ShearVelocity(x, y);
  }
}

} // namespace gyre::GYRE_BACKEND
