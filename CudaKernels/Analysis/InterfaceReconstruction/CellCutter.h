#pragma once

#include "Analysis/InterfaceReconstruction/Pieces.h"
#include "Core/Math/Polytope.h"

namespace gyre::on_cpu {

/// Cuts pieces off one cell, keeping their faces whole and their corners shared.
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
  /// Of the last cut: the piece, and its faces (in 2D its edges) in the plane.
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
  /// Of the last vertices, which the current cut added.
  std::vector<Edge> crossed_;
  std::vector<Edge> capEdges_;
  Faces rest_;
  Faces piece_;
  Faces caps_;
  Faces front_;
};

} // namespace gyre::on_cpu
