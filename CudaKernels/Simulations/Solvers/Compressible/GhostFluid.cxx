// The ghost fluid method (Fedkiw, Aslam, Merriman and Osher 1999). Its ghost states come from the Riemann
// problem at a tracked front, rather than from extrapolation. Each gas advances by the MUSCL-Hancock scheme
// with HLLC fluxes (Toro 2009).
#include "Simulations/Solvers/Compressible/GhostFluid.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// The ghost state for the gas at a node whose neighbour on that side (-1 or 1) has the other gas.
GYRE_COLD_FN GasState GhostFluidState(const GasPair& gases, const GasInterfaceView& gasInterface,
                                      FieldsView fields, Index3 at, int axis, Index side) {
  const Index node = gases.grid.At(at);
  const bool isInner = fields[kGasNumber][node] != 0;
  const GasState own = fields.Get<5>(node);
  const GasState other = fields.Get<5>(node + side * gases.grid.Stride(axis));
  at[axis] += Min(side, 0);
  return GasInStarRegion(gases.Gas(isInner), own, gases.Gas(!isInner), other,
                         gasInterface.NormalAfter(at, axis) * side);
}

/// The monotonised central (MC) limiter (van Leer 1977).
GYRE_FN double LimitedSlope(double before, double after) {
  const double size = Min(2 * Min(std::fabs(before), std::fabs(after)), std::fabs(before + after) / 2);
  return before * after > 0 ? std::copysign(size, before) : 0;
}

/// The MUSCL-Hancock predictor: the states at a cell's two faces after half a step. It drops to first order
/// where a density or a pressure would not be positive.
template <int Axis>
GYRE_FN Tuple<GasState, 2> PredictFaces(const IdealGas& gas, const GasState& before, const GasState& own,
                                        const GasState& after, double courant) {
  GasState slope;
  GYRE_UNROLL
  for (int k = 0; k < 5; ++k) {
    slope[k] = LimitedSlope(own[k] - before[k], after[k] - own[k]);
  }
  GasState loss = slope * own[Axis];
  loss[Axis] += slope[kGasPressure] / own[kGasDensity];
  loss[kGasDensity] += own[kGasDensity] * slope[Axis];
  loss[kGasPressure] += gas.gamma * own[kGasPressure] * slope[Axis];
  const GasState middle = own - loss * (courant / 2);
  const bool staysPositive = middle[kGasDensity] > std::fabs(slope[kGasDensity]) / 2 &&
                             middle[kGasPressure] > std::fabs(slope[kGasPressure]) / 2;
  return staysPositive ? Tuple<GasState, 2>{middle - slope * 0.5, middle + slope * 0.5}
                       : Tuple<GasState, 2>{own, own};
}

template <int Axis>
void SweepAlong(const GasPair& gases, const GasInterfaceView& gasInterface, double duration, FieldsView from,
                FieldsView to) {
  const UniformGrid grid = gases.grid;
  const double courant = duration / grid.spacing[Axis];
  ForEachGridNode(
      "sweep the gases", grid.size, GYRE_LAMBDA(const Index3& at) {
        const Index node = grid.At(at);
        const double number = from[kGasNumber][node];
        Tuple<GasState, 5> line;
        line[2] = from.Get<5>(node);
        GYRE_UNROLL
        for (int side = -1; side <= 1; side += 2) {
          Index3 last = at;
          bool hasEnded = false;
          GYRE_UNROLL
          for (int step = 1; step <= 2; ++step) {
            const Index next = grid.At(last) + side * grid.Stride(Axis);
            GasState& state = line[2 + side * step];
            if (hasEnded || last[Axis] + side < 0 || last[Axis] + side == grid.size[Axis]) {
              state = line[2 + side * (step - 1)];
            } else if (from[kGasNumber][next] == number) {
              state = from.Get<5>(next);
              last[Axis] += side;
            } else {
              state = GhostFluidState(gases, gasInterface, from, last, Axis, side);
              hasEnded = true;
            }
          }
        }
        const IdealGas gas = gases.Gas(number != 0);
        const Tuple<GasState, 2> own = PredictFaces<Axis>(gas, line[1], line[2], line[3], courant);
        const GasState inflow =
            gas.HllcFlux<Axis>(PredictFaces<Axis>(gas, line[0], line[1], line[2], courant)[1], own[0]);
        const GasState outflow =
            gas.HllcFlux<Axis>(own[1], PredictFaces<Axis>(gas, line[2], line[3], line[4], courant)[0]);
        to.Set(node, gas.ToPrimitive(gas.ToConserved(line[2]) + (inflow - outflow) * courant));
        to[kGasNumber][node] = number;
      });
}

GYRE_COLD_FN GasState StateForNewGas(const GasPair& gases, FieldsView fields, Index3 at, bool isInner) {
  const GasAverages around = gases.Around(fields, gases.grid.Position(at));
  if (around.WeightOf(isInner) > 0) {
    return GasInStarRegion(gases.Gas(isInner), around.MeanOf(isInner), gases.Gas(!isInner),
                           around.MeanOf(!isInner), Normalized(around.towardsInner) * (isInner ? -1 : 1));
  }
  // No neighbour has this gas: a film of it has just grown thick enough to contain a node.
  GasState state = fields.Get<5>(gases.grid.At(at));
  state[kGasDensity] =
      gases.Gas(isInner).StarDensity(isInner ? gases.innerStart : gases.outerStart, state[kGasPressure]);
  return state;
}

} // namespace

void SwitchCrossedNodes(const GasPair& gases, const GasInterfaceView& gasInterface, FieldsView from,
                        FieldsView to) {
  ForEachGridNode(
      "switch crossed nodes", gases.grid.size, GYRE_LAMBDA(const Index3& at) {
        const Index node = gases.grid.At(at);
        const bool isInner = gasInterface.IsInner(at);
        const bool stays = isInner == (from[kGasNumber][node] != 0);
        to.Set(node, stays ? from.Get<5>(node) : StateForNewGas(gases, from, at, isInner));
        to[kGasNumber][node] = isInner ? 1 : 0;
      });
}

void SweepGases(const GasPair& gases, const GasInterfaceView& gasInterface, int axis, double duration,
                FieldsView from, FieldsView to) {
  (axis == 0 ? SweepAlong<0> : (axis == 1 ? SweepAlong<1> : SweepAlong<2>))(gases, gasInterface, duration,
                                                                            from, to);
}

} // namespace gyre::GYRE_BACKEND
