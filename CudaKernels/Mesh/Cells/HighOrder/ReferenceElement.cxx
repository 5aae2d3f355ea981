#include "Mesh/Cells/HighOrder/ReferenceElement.h"

#include <algorithm>

namespace gyre::GYRE_BACKEND {
namespace {

using NodeList = std::vector<Vec3>;
using Orders = std::array<int, 3>;

/// Adds the nodes strictly between the ends of an edge.
void AddEdgeNodes(const Vec3& from, const Vec3& to, int order, NodeList& nodes) {
  for (int i = 1; i < order; ++i) {
    nodes.push_back(from + (to - from) * (1.0 * i / order));
  }
}

/// Adds the nodes inside a parallelogram, running along `first` fastest.
void AddQuadNodes(const Vec3& origin, const Vec3& first, int firstOrder, const Vec3& second, int secondOrder,
                  NodeList& nodes) {
  for (int j = 1; j < secondOrder; ++j) {
    const Vec3 start = origin + second * (1.0 * j / secondOrder);
    AddEdgeNodes(start, start + first, firstOrder, nodes);
  }
}

/// The corners of the simplex that the nodes inside this one form. Its order is less by the number of
/// corners.
NodeList InnerSimplex(const NodeList& corners, int order) {
  Vec3 sum{};
  for (const Vec3& corner : corners) {
    sum += corner;
  }
  NodeList inner;
  for (const Vec3& corner : corners) {
    inner.push_back((sum + corner * (order - static_cast<double>(corners.size()))) / order);
  }
  return inner;
}

/// Adds the nodes of a simplex recursively: its corners, edges and faces, and then the simplex inside.
void AddSimplexNodes(const NodeList& x, int order, NodeList& nodes) {
  if (order <= 0) {
    nodes.insert(nodes.end(), x.begin(), x.begin() + (order == 0 ? 1 : 0));
    return;
  }
  nodes.insert(nodes.end(), x.begin(), x.end());
  for (int k = 0; k < 3; ++k) {
    AddEdgeNodes(x[k], x[(k + 1) % 3], order, nodes);
  }
  if (x.size() == 4) {
    for (int k = 0; k < 3; ++k) {
      AddEdgeNodes(x[k], x[3], order, nodes);
    }
    for (const auto& [a, b, c] : {Orders{0, 1, 3}, Orders{2, 3, 1}, Orders{0, 3, 2}, Orders{0, 2, 1}}) {
      AddSimplexNodes(InnerSimplex({x[a], x[b], x[c]}, order), order - 3, nodes);
    }
  }
  AddSimplexNodes(InnerSimplex(x, order), order - static_cast<int>(x.size()), nodes);
}

void AddEdgesOfQuad(const Vec3* x, const Orders& orders, NodeList& nodes) {
  AddEdgeNodes(x[0], x[1], orders[0], nodes);
  AddEdgeNodes(x[1], x[2], orders[1], nodes);
  AddEdgeNodes(x[3], x[2], orders[0], nodes);
  AddEdgeNodes(x[0], x[3], orders[1], nodes);
}

/// Follows the order of VTK 9.0 and later.
void AddHexahedronNodes(const NodeList& x, const Orders& orders, NodeList& nodes) {
  const Vec3 axes[3] = {x[1], x[3], x[4]};
  AddEdgesOfQuad(x.data(), orders, nodes);
  AddEdgesOfQuad(x.data() + 4, orders, nodes);
  for (int k = 0; k < 4; ++k) {
    AddEdgeNodes(x[k], x[k + 4], orders[2], nodes);
  }
  for (const auto& [across, a, b] : {Orders{0, 1, 2}, Orders{1, 0, 2}, Orders{2, 0, 1}}) {
    for (const double side : {0, 1}) {
      AddQuadNodes(axes[across] * side, axes[a], orders[a], axes[b], orders[b], nodes);
    }
  }
  for (int k = 1; k < orders[2]; ++k) {
    AddQuadNodes(axes[2] * (1.0 * k / orders[2]), axes[0], orders[0], axes[1], orders[1], nodes);
  }
}

void AddWedgeNodes(const NodeList& x, const Orders& orders, NodeList& nodes) {
  const int order = orders[0];
  // Unlike those of a triangular cell, the nodes inside a wedge's triangles come row by row.
  const auto addInside = [&](double height) {
    for (int j = 1; j + 1 < order; ++j) {
      const double y = 1.0 * j / order;
      AddEdgeNodes({0, y, height}, {1 - y, y, height}, order - j, nodes);
    }
  };
  for (int k = 0; k < 6; ++k) {
    AddEdgeNodes(x[k], x[k / 3 * 3 + (k + 1) % 3], order, nodes);
  }
  for (int k = 0; k < 3; ++k) {
    AddEdgeNodes(x[k], x[k + 3], orders[2], nodes);
  }
  addInside(0);
  addInside(1);
  for (int k = 0; k < 3; ++k) {
    AddQuadNodes(x[k], x[(k + 1) % 3] - x[k], order, x[3], orders[2], nodes);
  }
  for (int k = 1; k < orders[2]; ++k) {
    addInside(1.0 * k / orders[2]);
  }
}

NodeList LatticeNodes(Shape shape, const Orders& orders) {
  const NodeList x = ReferenceCorners(shape);
  const bool isSimplex = shape == Shape::Triangle || shape == Shape::Tetrahedron;
  NodeList nodes = isSimplex ? NodeList() : x;
  if (isSimplex) {
    AddSimplexNodes(x, orders[0], nodes);
  } else if (shape == Shape::Segment) {
    AddEdgeNodes(x[0], x[1], orders[0], nodes);
  } else if (shape == Shape::Quad) {
    AddEdgesOfQuad(x.data(), orders, nodes);
    AddQuadNodes(x[0], x[1], orders[0], x[3], orders[1], nodes);
  } else {
    (shape == Shape::Wedge ? AddWedgeNodes : AddHexahedronNodes)(x, orders, nodes);
  }
  return nodes;
}

/// The number of nodes of a complete Lagrange element, or 0 for orders that the shape cannot have.
int LatticeSize(Shape shape, const Orders& orders) {
  const auto [p, q, r] = orders;
  const auto last = orders.begin() + DimensionOf(shape);
  if (std::any_of(orders.begin(), last, [](int order) { return order < 1 || order > kMaxOrder; })) {
    return 0;
  }
  switch (shape) {
  case Shape::Segment: return p + 1;
  case Shape::Quad: return (p + 1) * (q + 1);
  case Shape::Hexahedron: return (p + 1) * (q + 1) * (r + 1);
  case Shape::Triangle: return p == q ? (p + 1) * (p + 2) / 2 : 0;
  case Shape::Wedge: return p == q ? (p + 1) * (p + 2) / 2 * (r + 1) : 0;
  case Shape::Tetrahedron: return p == q && p == r ? (p + 1) * (p + 2) * (p + 3) / 6 : 0;
  default: return 0;
  }
}

/// The nodes of a quadratic cell that is not a complete lattice. Empty for any other count.
NodeList SerendipityNodes(Shape shape, int count) {
  const NodeList x = ReferenceCorners(shape);
  NodeList nodes = shape == Shape::Pyramid ? x : LatticeNodes(shape, {2, 2, 2});
  const auto addMean = [&](const std::vector<int>& corners) {
    Vec3 sum{};
    for (const int k : corners) {
      sum += x[k];
    }
    nodes.push_back(sum / static_cast<double>(corners.size()));
  };
  std::vector<int> counts;
  if (shape == Shape::Triangle) {
    addMean({0, 1, 2});
    counts = {7};
  } else if (shape == Shape::Tetrahedron) {
    for (const auto& corners :
         std::vector<std::vector<int>>{{0, 1, 2}, {0, 1, 3}, {1, 2, 3}, {0, 2, 3}, {0, 1, 2, 3}}) {
      addMean(corners);
    }
    counts = {15};
  } else if (shape == Shape::Wedge) {
    addMean({0, 1, 2});
    addMean({3, 4, 5});
    std::rotate(nodes.begin() + 15, nodes.end() - 2, nodes.end());
    addMean({0, 1, 2, 3, 4, 5});
    counts = {15, 21};
  } else if (shape == Shape::Pyramid) {
    for (int k = 0; k < 8; ++k) {
      addMean({k % 4, k < 4 ? (k + 1) % 4 : 4});
    }
    addMean({0, 1, 2, 3});
    for (int k = 0; k < 4; ++k) {
      addMean({k, (k + 1) % 4, 4});
    }
    addMean({0, 1, 2, 3, 4});
    counts = {13, 19};
  } else if (shape != Shape::Segment) {
    counts = shape == Shape::Quad ? std::vector{8} : std::vector{20, 24};
  }
  nodes.resize(std::count(counts.begin(), counts.end(), count) > 0 ? count : 0);
  return nodes;
}

} // namespace

std::vector<Vec3> ReferenceCorners(Shape shape) {
  switch (shape) {
  case Shape::Segment: return {{0, 0, 0}, {1, 0, 0}};
  case Shape::Triangle: return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  case Shape::Quad: return {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  case Shape::Tetrahedron: return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  case Shape::Pyramid: return {{-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}, {0, 0, 0}};
  case Shape::Wedge: return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {0, 1, 1}};
  default: return {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};
  }
}

std::optional<ReferenceElement> MakeReferenceElement(Shape shape, int nodeCount, std::array<int, 3> orders) {
  std::vector<Orders> candidates{orders};
  for (int order = 1; order <= kMaxOrder; ++order) {
    candidates.push_back({order, order, order});
  }
  // VTK's quadratic-linear cells.
  if (shape == Shape::Quad || shape == Shape::Wedge) {
    candidates.push_back({2, shape == Shape::Quad ? 1 : 2, 1});
  }
  const auto fits = std::find_if(candidates.begin(), candidates.end(),
                                 [&](const Orders& each) { return LatticeSize(shape, each) == nodeCount; });
  ReferenceElement element;
  element.shape = shape;
  if (fits != candidates.end()) {
    std::copy_n(fits->begin(), DimensionOf(shape), element.orders.begin());
    element.nodes = LatticeNodes(shape, element.orders);
  } else {
    element.nodes = SerendipityNodes(shape, nodeCount);
    if (element.nodes.empty()) {
      return std::nullopt;
    }
    FitSerendipityBasis(element);
  }
  element.parts = SplitIntoParts(element);
  return element;
}

} // namespace gyre::GYRE_BACKEND
