#pragma once

#include "Mesh/Cells/HighOrder/HighOrder.h"

namespace gyre::GYRE_BACKEND {

/// Finds which kinds of high-order cell a mesh has, and makes their tables. Returns each listed cell's
/// element, or kNone. Throws Error for a cell of no known order.
Buffer<Index> ListElements(const MeshInput& input, const MeshView& mesh, HighOrderCells::Tables& tables);

/// For each node of each element, the nodal basis functions whose derivative is not zero there. With
/// `ofBezier`, the Bernstein polynomials whose value is not zero there.
Lists<NodeTerm> TabulateAtNodes(const BasisView& basis, bool ofBezier);

} // namespace gyre::GYRE_BACKEND
