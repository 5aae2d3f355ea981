#include "Runtime/Policy/FrontPolicy.h"

#include "Core/Exec/Error.h"
#include "Runtime/Update.h"

namespace gyre {

static_assert(static_cast<Velocity>(FrontTrackingProperties::Velocity::None) == Velocity::None);
static_assert(static_cast<TopologyChanges>(FrontTrackingProperties::AllowTopologyChanges::Auto) ==
              TopologyChanges::Auto);

FrontOptions OptionsFrom(const FrontTrackingProperties& given, bool hasFlow) {
  if (!ScheduleFrom(given).HasAutomaticEnd() && given.endTime < given.startTime) {
    throw Error(Text("EndTime (", given.endTime, ") is before StartTime (", given.startTime, "). Raise it."));
  }
  FrontOptions options;
  options.velocity = static_cast<Velocity>(given.velocity);
  if (options.velocity == Velocity::Flow && !hasFlow) {
    options.velocity = Velocity::None;
  }
  options.crossesSeams = given.mergePoints;
  options.period = given.period;
  options.normalSpeed = given.normalSpeed;
  options.curvatureCoefficient = given.curvatureCoefficient;
  options.startTime = given.startTime;
  options.timeStep = given.timeStep;
  options.edgeLength = given.edgeLength;
  options.remeshInterval = given.remeshInterval;
  options.topologyChanges = static_cast<TopologyChanges>(given.allowTopologyChanges);
  options.maxTriangles = given.maximumTriangles;
  return options;
}

void WarnOfFront(const FrontView& view, const FrontTrackingProperties& given, const FrontOptions& options) {
  const FrontLog& log = view.log;
  if (log.outside > 0) {
    Warn(Text(log.outside, " of the front's ", log.pointsThen,
              " points start outside the mesh of Flow, which ", "does not move them there."));
  }
  if (view.rows.back().triangles == 0) {
    Warn("The front has vanished: none of its pieces is wider than EdgeLength.");
  } else if (log.steps > 0 && given.velocity == FrontTrackingProperties::Velocity::Flow &&
             options.velocity == Velocity::None && options.normalSpeed == 0 &&
             options.curvatureCoefficient == 0) {
    Warn("Nothing moves the front. Give it a Flow, or set Velocity, NormalSpeed or CurvatureCoefficient.");
  }
}

} // namespace gyre
