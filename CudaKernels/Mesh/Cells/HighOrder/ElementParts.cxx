#include "Mesh/Cells/HighOrder/ReferenceElement.h"

#include <algorithm>
#include <cmath>
#include <map>

// Splits an element into linear cells on its own nodes. Each face is split by a rule that is symmetric and
// depends on that face alone, so neighbours and boundary cells match.

namespace gyre::GYRE_BACKEND {
namespace {

/// A sub-cell or a face, by the reference coordinates of its corners.
using Positions = std::vector<Vec3>;

Vec3 MeanOf(const Positions& positions) {
  Vec3 sum{};
  for (const Vec3& position : positions) {
    sum += position;
  }
  return sum / static_cast<double>(positions.size());
}

Positions EdgeMidpoints(const Positions& face) {
  Positions midpoints;
  for (std::size_t k = 0; k < face.size(); ++k) {
    midpoints.push_back(MeanOf({face[k], face[(k + 1) % face.size()]}));
  }
  return midpoints;
}

std::vector<Positions> SplitQuad(const Positions& x, int p, int q) {
  const auto at = [&](int i, int j) {
    return x[0] + (x[1] - x[0]) * (1.0 * i / p) + (x[3] - x[0]) * (1.0 * j / q);
  };
  std::vector<Positions> parts;
  for (int j = 0; j < q; ++j) {
    for (int i = 0; i < p; ++i) {
      parts.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return parts;
}

std::vector<Positions> SplitTriangle(int order) {
  const auto at = [&](int i, int j) { return Vec3{1.0 * i / order, 1.0 * j / order, 0}; };
  std::vector<Positions> parts;
  for (int j = 0; j < order; ++j) {
    for (int i = 0; i + j < order; ++i) {
      parts.push_back({at(i, j), at(i + 1, j), at(i, j + 1)});
      if (i + j + 1 < order) {
        parts.push_back({at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
      }
    }
  }
  return parts;
}

/// Splits a face with nodes on its edges and, if `hasMiddle`, one at its centre.
std::vector<Positions> SplitQuadraticFace(const Positions& x, bool hasMiddle) {
  if (hasMiddle && x.size() == 4) {
    return SplitQuad(x, 2, 2);
  }
  const Positions midpoints = EdgeMidpoints(x);
  std::vector<Positions> parts;
  for (std::size_t k = 0; k < x.size(); ++k) {
    const Vec3& before = midpoints[(k + x.size() - 1) % x.size()];
    parts.push_back({x[k], midpoints[k], hasMiddle ? MeanOf(x) : before});
    if (hasMiddle) {
      parts.push_back({before, x[k], MeanOf(x)});
    }
  }
  if (!hasMiddle) {
    parts.push_back(midpoints);
  }
  return parts;
}

/// Splits a segment, a triangle or a quad; or the base of a wedge or a hexahedron.
std::vector<Positions> SplitBase(const ReferenceElement& element) {
  const auto [p, q, r] = element.orders;
  if (element.shape == Shape::Segment) {
    std::vector<Positions> parts(p);
    for (int i = 0; i < p; ++i) {
      parts[i] = {{1.0 * i / p, 0, 0}, {(i + 1.0) / p, 0, 0}};
    }
    return parts;
  }
  const bool isTriangle = element.shape == Shape::Triangle || element.shape == Shape::Wedge;
  const Positions corners = ReferenceCorners(isTriangle ? Shape::Triangle : Shape::Quad);
  if (p == 0) {
    return SplitQuadraticFace(corners, isTriangle);
  }
  return isTriangle ? SplitTriangle(p) : SplitQuad(corners, p, q);
}

/// Each small cube of the lattice holds a tetrahedron, an octahedron, and a tetrahedron upside down.
std::vector<Positions> SplitTetrahedron(int order) {
  std::vector<Positions> parts;
  for (int n = 0; n < order * order * order; ++n) {
    const int start[3] = {n % order, n / order % order, n / order / order};
    const int room = order - start[0] - start[1] - start[2];
    // The cube's corners, with a bit for each axis.
    const std::vector<std::array<int, 4>> all = {{0, 1, 2, 4}, {1, 6, 2, 4}, {1, 6, 4, 5},
                                                 {1, 6, 5, 3}, {1, 6, 3, 2}, {3, 5, 7, 6}};
    for (int k = 0; k < (room > 2 ? 6 : (room == 2 ? 5 : room)); ++k) {
      Positions& part = parts.emplace_back();
      for (const int bits : all[k]) {
        part.push_back(Vec3{1.0 * (start[0] + (bits & 1)), 1.0 * (start[1] + (bits >> 1 & 1)),
                            1.0 * (start[2] + (bits >> 2))} /
                       order);
      }
    }
  }
  return parts;
}

std::vector<Positions> FacesOfSolid(Shape shape) {
  using Table = std::vector<std::vector<int>>;
  const Table table =
      shape == Shape::Tetrahedron ? Table{{0, 1, 2}, {0, 1, 3}, {1, 2, 3}, {0, 2, 3}}
      : shape == Shape::Pyramid   ? Table{{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}
      : shape == Shape::Wedge
          ? Table{{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}
          : Table{{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}};
  const Positions corners = ReferenceCorners(shape);
  std::vector<Positions> faces;
  for (const std::vector<int>& ids : table) {
    Positions& face = faces.emplace_back();
    for (const int k : ids) {
      face.push_back(corners[k]);
    }
  }
  return faces;
}

class PartList {
public:
  explicit PartList(const Positions& nodes) {
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      nodeAt_[KeyOf(nodes[k])] = static_cast<Index>(k);
    }
  }

  void Add(Shape shape, const Positions& positions) {
    ElementPart& part = parts_.emplace_back(ElementPart{shape, {}});
    for (const Vec3& position : positions) {
      part.nodes.push_back(nodeAt_.at(KeyOf(position)));
    }
  }

  void AddCone(Positions base, const Vec3& apex) {
    base.push_back(apex);
    Add(base.size() == 4 ? Shape::Tetrahedron : Shape::Pyramid, base);
  }

  /// Adds a convex polyhedron, and winds its faces outwards.
  void AddPolyhedron(const Positions& corners, const std::vector<Positions>& faces) {
    Add(Shape::Polyhedron, corners);
    std::vector<Index>& stream = parts_.back().faces;
    stream.push_back(static_cast<Index>(faces.size()));
    for (Positions face : faces) {
      if (Dot(Cross(face[1] - face[0], face[2] - face[0]), face[0] - MeanOf(corners)) < 0) {
        std::reverse(face.begin(), face.end());
      }
      stream.push_back(static_cast<Index>(face.size()));
      for (const Vec3& position : face) {
        stream.push_back(nodeAt_.at(KeyOf(position)));
      }
    }
  }

  std::vector<ElementPart> Take() { return std::move(parts_); }

private:
  using Key = std::array<long, 3>;

  /// Integer coordinates of a node. Every order up to kMaxOrder divides kSteps.
  static Key KeyOf(const Vec3& position) {
    constexpr double kSteps = 720720;
    return {std::lround(position[0] * kSteps), std::lround(position[1] * kSteps),
            std::lround(position[2] * kSteps)};
  }

  std::map<Key, Index> nodeAt_;
  std::vector<ElementPart> parts_;
};

/// Splits a serendipity solid, which has nodes on its edges alone: each corner is cut off, and a polyhedron
/// is left.
void AddTruncated(const ReferenceElement& element, PartList& parts) {
  const Positions corners = ReferenceCorners(element.shape);
  const std::vector<Positions> faces = FacesOfSolid(element.shape);
  std::vector<Positions> coreFaces;
  std::transform(faces.begin(), faces.end(), std::back_inserter(coreFaces), EdgeMidpoints);
  for (const Vec3& corner : corners) {
    Positions cut;
    // In the order of the nodes, which goes round a pyramid's apex.
    for (std::size_t k = corners.size(); k < element.nodes.size(); ++k) {
      const Vec3 end = element.nodes[k] * 2.0 - corner;
      const auto isEnd = [&](const Vec3& other) { return MaxAbs(other - end) == 0; };
      if (std::any_of(corners.begin(), corners.end(), isEnd)) {
        cut.push_back(element.nodes[k]);
      }
    }
    parts.AddCone(cut, corner);
    coreFaces.push_back(cut);
  }
  parts.AddPolyhedron(
      {element.nodes.begin() + static_cast<std::ptrdiff_t>(corners.size()), element.nodes.end()}, coreFaces);
}

void AddExtruded(const ReferenceElement& element, PartList& parts) {
  const int layers = element.orders[2] > 0 ? element.orders[2] : 2;
  const std::vector<Positions> bases = SplitBase(element);
  for (int k = 0; k < layers; ++k) {
    for (const Positions& base : bases) {
      Positions solid;
      for (const double level : {k, k + 1}) {
        for (const Vec3& position : base) {
          solid.push_back({position[0], position[1], level / layers});
        }
      }
      parts.Add(base.size() == 3 ? Shape::Wedge : Shape::Hexahedron, solid);
    }
  }
}

} // namespace

std::vector<ElementPart> SplitIntoParts(const ReferenceElement& element) {
  PartList parts(element.nodes);
  const std::size_t count = element.nodes.size();
  const bool isLattice = element.orders[0] > 0;
  if (DimensionOf(element.shape) < 3) {
    for (const Positions& part : SplitBase(element)) {
      parts.Add(part.size() == 2 ? Shape::Segment : (part.size() == 3 ? Shape::Triangle : Shape::Quad), part);
    }
  } else if (isLattice && element.shape == Shape::Tetrahedron) {
    for (const Positions& part : SplitTetrahedron(element.orders[0])) {
      parts.Add(Shape::Tetrahedron, part);
    }
  } else if (element.shape == Shape::Tetrahedron || (element.shape == Shape::Pyramid && count == 19)) {
    for (const Positions& face : FacesOfSolid(element.shape)) {
      for (const Positions& base : SplitQuadraticFace(face, true)) {
        parts.AddCone(base, element.nodes.back());
      }
    }
  } else if (isLattice || count > 20) {
    AddExtruded(element, parts);
  } else {
    AddTruncated(element, parts);
  }
  return parts.Take();
}

} // namespace gyre::GYRE_BACKEND
