#pragma once

#include "Toolkit/Advection/Flow.h"
#include "Toolkit/Fronts/FrontSurface.h"

/// A surface that moves, remeshes, merges and splits. docs/front-tracking.md describes the method.
///
/// The first rank has the whole front. The others take part with an empty one, and lend their cells of the
/// flow, so all of this is collective.
namespace gyre {

enum class Velocity : std::uint8_t { Flow, Deformation, Shear, None };

/// Auto allows them where the front moves along its normals. A flow alone cannot change a surface's topology.
enum class TopologyChanges : std::uint8_t { Off, On, Auto };

struct FrontOptions {
  Velocity velocity = Velocity::None;
  /// The test fields are multiplied by cos(pi t / period).
  double period = 3;
  /// a and b in dx/dt = u + n (a - b H).
  double normalSpeed = 0;
  double curvatureCoefficient = 0;
  double startTime = 0;
  /// 0 is automatic, for both.
  double timeStep = 0;
  double edgeLength = 0;
  /// In steps; 0 is never.
  int remeshInterval = 2;
  TopologyChanges topologyChanges = TopologyChanges::Auto;
  Index maxTriangles = kMaxIndex;
  /// Whether points pass between the faces of a flow's mesh that touch.
  bool crossesSeams = true;
};

/// Seconds.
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

/// It stays on the device on which it started.
class Front {
public:
  virtual ~Front() = default;

  virtual std::unique_ptr<Front> Copy() = 0;
  virtual double Time() const = 0;

  /// Takes the steps that lead to `stop`, as far as they end by `until`. They are therefore the same however
  /// the way is divided. The spell gives Velocity::Flow, and is null otherwise.
  virtual void Advance(double stop, double until, const FlowInterval* flowInterval) = 0;
  /// Remeshes, if it has moved since it last did.
  virtual void Settle(const FlowInterval* flowInterval) = 0;

  /// These two are for a settled front. All ranks get the first one's measures.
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

/// From a mesh's 2D cells, or the outer faces of its solids, with these point arrays. It has yet to settle.
/// Null where they have no area.
inline std::unique_ptr<Front> StartFront(Mesh& surface, const std::vector<CarriedField>& carried,
                                         const FrontOptions& options) {
  return Dispatch([&](auto device) { return StartFrontOn<device>(surface, carried, options); });
}

} // namespace gyre
