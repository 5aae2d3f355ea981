#pragma once

#include "Toolkit/Advection/Flow.h"
#include "Toolkit/Fronts/FrontSurface.h"

/// Front tracking after Bo and Grove (2011): a triangle mesh that moves, is remeshed, merges and splits.
/// docs/front-tracking.md describes the method.
///
/// The first rank has the whole front. The others take part with an empty one, and lend their cells of the
/// flow, so every call is collective.
namespace gyre {

enum class Velocity : std::uint8_t { Flow, Deformation, Shear, None };

/// Auto allows changes of topology where the front moves along its normals. A flow alone cannot change a
/// surface's topology.
enum class TopologyChanges : std::uint8_t { Off, On, Auto };

struct FrontOptions {
  Velocity velocity = Velocity::None;
  /// The test fields are multiplied by cos(pi t / period).
  double period = 3;
  /// a and b in dx/dt = u + n (a - b H).
  double normalSpeed = 0;
  double curvatureCoefficient = 0;
  double startTime = 0;
  /// The longest step and the longest edge. 0 is automatic for both.
  double timeStep = 0;
  double edgeLength = 0;
  /// In steps; 0 is never.
  int remeshInterval = 2;
  TopologyChanges topologyChanges = TopologyChanges::Auto;
  Index maxTriangles = kMaxIndex;
  /// Whether points pass between the faces of a flow's mesh that touch.
  bool crossesSeams = true;
};

/// In seconds.
struct FrontTimings {
  double geometry = 0;
  double propagation = 0;
  double remeshing = 0;
  double topology = 0;
};

/// What a front has done since it was last asked.
struct FrontLog {
  FrontTimings timings;
  std::int64_t steps = 0;
  /// How many points lay outside the flow's mesh in the first step, and how many there were.
  Index outside = 0;
  Index pointsThen = 0;
};

/// A front stays on the device on which it started.
class Front {
public:
  virtual ~Front() = default;

  virtual std::unique_ptr<Front> Copy() = 0;
  virtual double Time() const = 0;

  /// Takes those of the steps towards `stop` that end by `until`, so the steps are the same however the calls
  /// divide the time. `flowInterval` gives the velocity for Velocity::Flow, and is null otherwise.
  virtual void Advance(double stop, double until, const FlowInterval* flowInterval) = 0;
  /// Remeshes and untangles the front, if it has moved since that was last done.
  virtual void Settle(const FlowInterval* flowInterval) = 0;

  /// Measure() and Deliver() need a redistributed front. All ranks get the first rank's measures.
  virtual FrontMeasures Measure() = 0;
  virtual FrontSurface Deliver(ScalarType type) = 0;

  virtual FrontLog TakeLog() = 0;
};

template <Device>
std::unique_ptr<Front> StartFrontOn(Mesh& surface, const std::vector<CarriedField>& carried,
                                    const FrontOptions& options);
template <>
std::unique_ptr<Front> StartFrontOn<Device::Cpu>(Mesh& surface, const std::vector<CarriedField>& carried,
                                                 const FrontOptions& options);
template <>
std::unique_ptr<Front> StartFrontOn<Device::Cuda>(Mesh& surface, const std::vector<CarriedField>& carried,
                                                  const FrontOptions& options);

/// Makes a front of a mesh's 2D cells, or of the outer faces of its solids, with these point arrays. It has
/// yet to be redistributed. Returns null where the surface has no area.
inline std::unique_ptr<Front> StartFront(Mesh& surface, const std::vector<CarriedField>& carried,
                                         const FrontOptions& options) {
  return Dispatch([&](auto device) { return StartFrontOn<device>(surface, carried, options); });
}

} // namespace gyre
