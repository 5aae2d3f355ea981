#pragma once

#include "Analysis/InterfaceReconstruction/Pieces.h"
#include "Core/Math/Polytope.h"

namespace gyre::on_cpu {

/// Clips one polyhedron or polygon by successive planes. Unlike Polytope it takes any size and need not be
/// convex, and it keeps faces whole and corners shared.
class CellCutter {
public:
  struct Vertex {
    Vec3 position;
    /// As in FaceCorner, and below 0 on a cut too.
    Index point;
  };

  /// Each face's size, then its vertices.
  using Faces = std::vector<Index>;

  void Start(int dimension, const FaceCorner* corners, Index count);
  /// Takes what is behind the plane out of the rest.
  void CutOff(const Plane& plane);

  const std::vector<Vertex>& Vertices() const { return vertices_; }
  const Faces& Rest() const { return rest_; }
  /// The piece that the last cut took, and its faces (in 2D its edges) in the cutting plane.
  const Faces& Piece() const { return piece_; }
  const Faces& Caps() const { return caps_; }

  template <class Visit>
  static void ForEachFace(const Faces& faces, const Visit& visit) {
    for (std::size_t at = 0; at < faces.size(); at += 1 + faces[at]) {
      visit(faces.data() + at + 1, faces[at]);
    }
  }

private:
  struct Edge {
    Index from;
    Index to;
  };

  Index CrossingOf(Index a, Index b);
  /// Fills `kept` with the faces on the side where sense * height is negative, and `caps` with those it adds.
  void KeepSide(double sense, Faces& kept, Faces& caps);
  void ChainCapEdges(Faces& caps);

  int dimension_ = 0;
  double extent_ = 0;
  std::vector<Vertex> vertices_;
  std::vector<double> heights_;
  /// The edges that the current cut crossed, one for each vertex that it appended.
  std::vector<Edge> crossed_;
  std::vector<Edge> capEdges_;
  Faces rest_;
  Faces piece_;
  Faces caps_;
  Faces front_;
};

} // namespace gyre::on_cpu
