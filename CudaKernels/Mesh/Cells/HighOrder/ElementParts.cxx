#include "Mesh/Cells/HighOrder/ReferenceElement.h"

#include <algorithm>
#include <cmath>
#include <map>

// Splits an element into linear cells on its own nodes. Each face is split by a rule that is symmetric and
// depends on that face alone, so neighbours and boundary cells match.

namespace gyre::GYRE_BACKEND {
namespace {

/// A sub-cell or a face, by the places of its corners.
using Places = std::vector<Vec3>;

Vec3 MeanOf(const Places& places) {
  Vec3 sum{};
  for (const Vec3& place : places) {
    sum += place;
  }
  return sum / static_cast<double>(places.size());
}

Places MiddlesOfEdges(const Places& face) {
  Places middles;
  for (std::size_t k = 0; k < face.size(); ++k) {
    middles.push_back(MeanOf({face[k], face[(k + 1) % face.size()]}));
  }
  return middles;
}

std::vector<Places> SplitQuad(const Places& x, int p, int q) {
  const auto at = [&](int i, int j) {
    return x[0] + (x[1] - x[0]) * (1.0 * i / p) + (x[3] - x[0]) * (1.0 * j / q);
  };
  std::vector<Places> parts;
  for (int j = 0; j < q; ++j) {
    for (int i = 0; i < p; ++i) {
      parts.push_back({at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)});
    }
  }
  return parts;
}

std::vector<Places> SplitTriangle(int order) {
  const auto at = [&](int i, int j) { return Vec3{1.0 * i / order, 1.0 * j / order, 0}; };
  std::vector<Places> parts;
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

/// A face with nodes on its edges, and with `hasMiddle` one inside.
std::vector<Places> SplitQuadraticFace(const Places& x, bool hasMiddle) {
  if (hasMiddle && x.size() == 4) {
    return SplitQuad(x, 2, 2);
  }
  const Places middles = MiddlesOfEdges(x);
  std::vector<Places> parts;
  for (std::size_t k = 0; k < x.size(); ++k) {
    const Vec3& before = middles[(k + x.size() - 1) % x.size()];
    parts.push_back({x[k], middles[k], hasMiddle ? MeanOf(x) : before});
    if (hasMiddle) {
      parts.push_back({before, x[k], MeanOf(x)});
    }
  }
  if (!hasMiddle) {
    parts.push_back(middles);
  }
  return parts;
}

/// A segment, triangle or quad; or the base of a wedge or a hexahedron.
std::vector<Places> SplitBase(const ReferenceElement& element) {
  const auto [p, q, r] = element.orders;
  if (element.shape == Shape::Segment) {
    std::vector<Places> parts(p);
    for (int i = 0; i < p; ++i) {
      parts[i] = {{1.0 * i / p, 0, 0}, {(i + 1.0) / p, 0, 0}};
    }
    return parts;
  }
  const bool isTriangle = element.shape == Shape::Triangle || element.shape == Shape::Wedge;
  const Places corners = ReferenceCorners(isTriangle ? Shape::Triangle : Shape::Quad);
  if (p == 0) {
    return SplitQuadraticFace(corners, isTriangle);
  }
  return isTriangle ? SplitTriangle(p) : SplitQuad(corners, p, q);
}

/// Each small cube of the lattice holds a tetrahedron, an octahedron, and a tetrahedron upside down.
std::vector<Places> SplitTetrahedron(int order) {
  std::vector<Places> parts;
  for (int n = 0; n < order * order * order; ++n) {
    const int start[3] = {n % order, n / order % order, n / order / order};
    const int room = order - start[0] - start[1] - start[2];
    // The cube's corners, with a bit for each axis.
    const std::vector<std::array<int, 4>> all = {{0, 1, 2, 4}, {1, 6, 2, 4}, {1, 6, 4, 5},
                                                 {1, 6, 5, 3}, {1, 6, 3, 2}, {3, 5, 7, 6}};
    for (int k = 0; k < (room > 2 ? 6 : (room == 2 ? 5 : room)); ++k) {
      Places& part = parts.emplace_back();
      for (const int bits : all[k]) {
        part.push_back(Vec3{1.0 * (start[0] + (bits & 1)), 1.0 * (start[1] + (bits >> 1 & 1)),
                            1.0 * (start[2] + (bits >> 2))} /
                       order);
      }
    }
  }
  return parts;
}

std::vector<Places> FacesOfSolid(Shape shape) {
  using Table = std::vector<std::vector<int>>;
  const Table table =
      shape == Shape::Tetrahedron ? Table{{0, 1, 2}, {0, 1, 3}, {1, 2, 3}, {0, 2, 3}}
      : shape == Shape::Pyramid   ? Table{{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}
      : shape == Shape::Wedge
          ? Table{{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}
          : Table{{0, 1, 2, 3}, {4, 5, 6, 7}, {0, 1, 5, 4}, {1, 2, 6, 5}, {2, 3, 7, 6}, {3, 0, 4, 7}};
  const Places corners = ReferenceCorners(shape);
  std::vector<Places> faces;
  for (const std::vector<int>& ids : table) {
    Places& face = faces.emplace_back();
    for (const int k : ids) {
      face.push_back(corners[k]);
    }
  }
  return faces;
}

class PartList {
public:
  explicit PartList(const Places& nodes) {
    for (std::size_t k = 0; k < nodes.size(); ++k) {
      nodeAt_[KeyOf(nodes[k])] = static_cast<Index>(k);
    }
  }

  void Add(Shape shape, const Places& places) {
    ElementPart& part = parts_.emplace_back(ElementPart{shape, {}});
    for (const Vec3& place : places) {
      part.nodes.push_back(nodeAt_.at(KeyOf(place)));
    }
  }

  void AddCone(Places base, const Vec3& apex) {
    base.push_back(apex);
    Add(base.size() == 4 ? Shape::Tetrahedron : Shape::Pyramid, base);
  }

  /// A convex one.
  void AddPolyhedron(const Places& corners, const std::vector<Places>& faces) {
    Add(Shape::Polyhedron, corners);
    std::vector<Index>& stream = parts_.back().faces;
    stream.push_back(static_cast<Index>(faces.size()));
    for (Places face : faces) {
      if (Dot(Cross(face[1] - face[0], face[2] - face[0]), face[0] - MeanOf(corners)) < 0) {
        std::reverse(face.begin(), face.end());
      }
      stream.push_back(static_cast<Index>(face.size()));
      for (const Vec3& place : face) {
        stream.push_back(nodeAt_.at(KeyOf(place)));
      }
    }
  }

  std::vector<ElementPart> Take() { return std::move(parts_); }

private:
  using Key = std::array<long, 3>;

  /// Every order up to the limit divides this.
  static Key KeyOf(const Vec3& place) {
    constexpr double kSteps = 720720;
    return {std::lround(place[0] * kSteps), std::lround(place[1] * kSteps), std::lround(place[2] * kSteps)};
  }

  std::map<Key, Index> nodeAt_;
  std::vector<ElementPart> parts_;
};

/// With nodes on its edges alone, a solid loses its corners, and a polyhedron is left.
void AddTruncated(const ReferenceElement& element, PartList& parts) {
  const Places corners = ReferenceCorners(element.shape);
  const std::vector<Places> faces = FacesOfSolid(element.shape);
  std::vector<Places> coreFaces;
  std::transform(faces.begin(), faces.end(), std::back_inserter(coreFaces), MiddlesOfEdges);
  for (const Vec3& corner : corners) {
    Places cut;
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
  const std::vector<Places> bases = SplitBase(element);
  for (int k = 0; k < layers; ++k) {
    for (const Places& base : bases) {
      Places solid;
      for (const double level : {k, k + 1}) {
        for (const Vec3& place : base) {
          solid.push_back({place[0], place[1], level / layers});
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
    for (const Places& part : SplitBase(element)) {
      parts.Add(part.size() == 2 ? Shape::Segment : (part.size() == 3 ? Shape::Triangle : Shape::Quad), part);
    }
  } else if (isLattice && element.shape == Shape::Tetrahedron) {
    for (const Places& part : SplitTetrahedron(element.orders[0])) {
      parts.Add(Shape::Tetrahedron, part);
    }
  } else if (element.shape == Shape::Tetrahedron || (element.shape == Shape::Pyramid && count == 19)) {
    for (const Places& face : FacesOfSolid(element.shape)) {
      for (const Places& base : SplitQuadraticFace(face, true)) {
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
