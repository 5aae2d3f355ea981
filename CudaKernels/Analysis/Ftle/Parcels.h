#pragma once

#include "Analysis/Ftle/Deformation.h"
#include "Analysis/Ftle/FlowMap.h"
#include "Toolkit/Advection/TraceParameters.h"

namespace gyre::GYRE_BACKEND {

/// Wide, so that Parcel has no padding.
enum class ParcelStatus : Index {
  /// Has yet to be found in the mesh.
  Seeking,
  /// Starts where cells meet, and has yet to find the one that its lead points into.
  Aiming,
  /// Its lead points out of a periodic mesh, and perhaps into an image of it.
  Wrapping,
  Running,
  /// Its next step meets a face without a neighbour.
  Stalled,
  /// Has left the mesh, and its deformation is not yet complete.
  Leaving,
  Left,
  Exhausted,
  /// Never lay in the mesh.
  Outside,
  /// Began where the velocity is not a number.
  Undefined,
};

/// The length of a lead, as a share of the way to a cell's centre or of a step.
constexpr double kLead = 1e-5;

/// A fluid element. It lives on the rank of its cell, in the mesh's own coordinates.
struct Parcel {
  Vec3 at;
  double time;
  Deformation<double> deformation;
  /// The time for which the gradient at its place has yet to deform it.
  double owedTime;
  CellLocation where;
  ParcelStatus status;
  Index steps;
  /// While it is stalled: the time and about the length of the step.
  double stepTime;
  double stepLength;
  /// A tiny offset from its start: first into its side of a wall, then along its first step. It outlasts the
  /// aiming only if that step points out of the mesh.
  Vec3 lead;
  /// Its sample.
  Address owner;
  /// What the periodic faces and mirrors that it has passed have done to it, undone.
  Rigid toWorld;
  /// When single precision takes over. The first step, which has to aim, is in double.
  Handover handover{1, 0};
};

/// One interval of a flow, as the kernels see it.
struct ParcelFlow {
  ParcelFlow(const FlowInterval& flow, const FlowMapOptions& options, bool isLastInterval);

  const MeshLocator* meshLocator;
  TraceParameters trace;
  Span<const Mat3> earlierGradients;
  Span<const Mat3> laterGradients;
  /// Empty without steps in single precision.
  Span<const Mat3f> earlierSingleGradients;
  Span<const Mat3f> laterSingleGradients;
  Span<const Vec3> sheetNormals;
  double endTime;
  double stepLength;
  double fixedStep;
  bool isLast;

  GYRE_FN bool CanStep(const Parcel& parcel) const {
    return parcel.status == ParcelStatus::Leaving ||
           (parcel.status == ParcelStatus::Running &&
            (parcel.time < endTime || (isLast && parcel.owedTime != 0)));
  }

  GYRE_FN bool StepsInSingle(const Parcel& parcel) const {
    return trace.single.mesh != nullptr && parcel.status == ParcelStatus::Running &&
           parcel.steps >= parcel.handover.step;
  }
};

/// Advances the chosen parcels through the cells of their blocks, for a bounded number of steps.
void StepInBlocks(const ParcelFlow& flow, Span<Parcel> parcels, Span<const Index> chosen);

/// Finds the cells of those chosen parcels that seek or aim at one, and takes one step with those that have
/// stalled. Then sends each parcel to the rank of its cell, which renumbers them unless there is only one
/// rank. Collective.
void StepAcrossFaces(const ParcelFlow& flow, Buffer<Parcel>& parcels, Span<const Index> chosen);

} // namespace gyre::GYRE_BACKEND
