#include "Analysis/InterfaceReconstruction/CellCutter.h"

namespace gyre::on_cpu {

void CellCutter::Start(int dimension, const FaceCorner* corners, Index count) {
  dimension_ = dimension;
  extent_ = 0;
  vertices_.clear();
  rest_ = {0};
  std::size_t face = 0;
  for (const FaceCorner* corner = corners; corner < corners + count; ++corner) {
    const auto known = std::find_if(vertices_.begin(), vertices_.end(),
                                    [&](const Vertex& vertex) { return vertex.point == corner->point; });
    rest_.push_back(static_cast<Index>(known - vertices_.begin()));
    ++rest_[face];
    if (known == vertices_.end()) {
      vertices_.push_back({{corner->position[0], corner->position[1], corner->position[2]}, corner->point});
      extent_ = std::max(extent_, MaxAbs(vertices_.back().position));
    }
    if (corner->endsFace != 0) {
      face = rest_.size();
      rest_.push_back(0);
    }
  }
  rest_.pop_back();
}

void CellCutter::CutOff(const Plane& plane) {
  heights_.clear();
  crossed_.clear();
  double thickness = 0;
  for (const Vertex& vertex : vertices_) {
    thickness = std::max(thickness, std::fabs(heights_.emplace_back(plane.HeightOf(vertex.position))));
  }
  // A plane through a corner takes that corner, rather than a new one next to it.
  const double slack = 1e-15 * extent_ + 1e-13 * thickness;
  std::replace_if(
      heights_.begin(), heights_.end(), [slack](double height) { return std::fabs(height) < slack; }, 0);
  KeepSide(-1, front_, caps_);
  KeepSide(1, piece_, caps_);
  std::swap(rest_, front_);
}

Index CellCutter::CrossingOf(Index a, Index b) {
  const Edge edge = heights_[a] < 0 ? Edge{a, b} : Edge{b, a};
  const auto known = std::find_if(crossed_.begin(), crossed_.end(), [&](const Edge& other) {
    return other.from == edge.from && other.to == edge.to;
  });
  const auto vertex = static_cast<Index>(vertices_.size() - (crossed_.end() - known));
  if (known == crossed_.end()) {
    crossed_.push_back(edge);
    vertices_.push_back({CrossingBetween(vertices_[edge.from].position, heights_[edge.from],
                                         vertices_[edge.to].position, heights_[edge.to]),
                         kNone});
    heights_.push_back(0);
  }
  return vertex;
}

void CellCutter::KeepSide(double sense, Faces& kept, Faces& caps) {
  kept.clear();
  caps.clear();
  capEdges_.clear();
  ForEachFace(rest_, [&](const Index* ids, Index size) {
    if (std::none_of(ids, ids + size, [&](Index v) { return sense * heights_[v] < 0; })) {
      return;
    }
    const std::size_t start = kept.size();
    kept.push_back(0);
    for (Index i = 0; i < size; ++i) {
      const Index next = ids[(i + 1) % size];
      if (sense * heights_[ids[i]] <= 0) {
        kept.push_back(ids[i]);
      }
      if (heights_[ids[i]] != 0 && heights_[next] != 0 && (heights_[ids[i]] < 0) != (heights_[next] < 0)) {
        kept.push_back(CrossingOf(ids[i], next));
      }
    }
    kept[start] = static_cast<Index>(kept.size() - start - 1);
  });
  ForEachFace(kept, [&](const Index* ids, Index size) {
    for (Index i = 0; i < size; ++i) {
      const Edge reversed{ids[(i + 1) % size], ids[i]};
      if (heights_[reversed.from] != 0 || heights_[reversed.to] != 0) {
        continue;
      }
      const auto twin = std::find_if(capEdges_.begin(), capEdges_.end(), [&](const Edge& edge) {
        return edge.from == reversed.to && edge.to == reversed.from;
      });
      if (twin == capEdges_.end()) {
        capEdges_.push_back(reversed);
      } else {
        capEdges_.erase(twin);
      }
    }
  });
  if (dimension_ == 2) {
    for (const Edge& edge : capEdges_) {
      caps.insert(caps.end(), {2, edge.to, edge.from});
    }
    return;
  }
  ChainCapEdges(caps);
  kept.insert(kept.end(), caps.begin(), caps.end());
}

void CellCutter::ChainCapEdges(Faces& caps) {
  while (!capEdges_.empty()) {
    const std::size_t start = caps.size();
    caps.push_back(0);
    for (auto edge = capEdges_.begin(); edge != capEdges_.end();) {
      const Index next = edge->to;
      caps.push_back(edge->from);
      capEdges_.erase(edge);
      edge = next == caps[start + 1] ? capEdges_.end()
                                     : std::find_if(capEdges_.begin(), capEdges_.end(),
                                                    [next](const Edge& other) { return other.from == next; });
    }
    caps[start] = static_cast<Index>(caps.size() - start - 1);
    caps.resize(caps[start] < 3 ? start : caps.size());
  }
}

} // namespace gyre::on_cpu
