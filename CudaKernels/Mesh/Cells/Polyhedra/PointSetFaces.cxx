#include "Mesh/Cells/Polyhedra/PointSetFaces.h"

#include "Mesh/Cells/Geometry.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Builds one cell's face stream. Each new face is first written as a draft after the finished ones, and is
/// then kept or dropped.
class FaceFinder {
public:
  GYRE_FN FaceFinder(const MeshView& mesh, Index c, Span<Index> stream)
      : mesh_(mesh), c_(c), ids_(mesh.ListedPointsOf(c)), stream_(stream),
        centre_(VertexMean(mesh, ids_, ids_.Count())) {
    const Box box = BoundsOf(mesh, ids_, ids_.Count());
    tolerance_ =
        1e-9 * MaxAbs(box.high - box.low) + 4 * mesh.sourceRoundoff * Max(MaxAbs(box.low), MaxAbs(box.high));
    stream_[0] = 0;
  }

  GYRE_FN void FindAll() {
    for (Index k = 0; k < ids_.Count(); ++k) {
      for (const Index other : mesh_.links[ids_[k]]) {
        if (other != c_ && DraftShared(other, k)) {
          Keep();
        }
      }
    }
    // A cell without a neighbour is just its hull.
    const bool isAlone = stream_[0] == 0;
    if (isAlone) {
      Seed();
    }
    // Faces that are added on the way are visited in their turn.
    for (Index at = 1; at < end_; at += 1 + stream_[at]) {
      for (Index i = 0; i < stream_[at]; ++i) {
        const Index from = stream_[at + 1 + (i + 1) % stream_[at]];
        const Index to = stream_[at + 1 + i];
        if (!HasEdge(from, to)) {
          Close(from, to, isAlone);
        }
      }
    }
  }

private:
  GYRE_FN Vec3 At(Index p) const { return mesh_.points[p] - centre_; }

  GYRE_FN Index& Draft(Index i) const { return stream_[end_ + 1 + i]; }

  GYRE_FN bool IsDrafted(Index p) const { return Cell{{}, count_, &Draft(0)}.Find(p) != kNone; }

  GYRE_FN void Push(Index p) {
    if (!IsDrafted(p)) {
      Draft(count_++) = p;
    }
  }

  /// Calls test(from, to) for the edges of the faces, until one passes.
  template <class Test>
  GYRE_FN bool AnyEdge(const Test& test) const {
    for (Index at = 1; at < end_; at += 1 + stream_[at]) {
      for (Index i = 0; i < stream_[at]; ++i) {
        if (test(stream_[at + 1 + i], stream_[at + 1 + (i + 1) % stream_[at]])) {
          return true;
        }
      }
    }
    return false;
  }

  GYRE_FN bool HasEdge(Index from, Index to) const {
    return AnyEdge([&](Index a, Index b) { return a == from && b == to; });
  }

  /// Keeps the draft, and returns true, unless it repeats a directed edge: a closed surface has each edge
  /// once in each direction. Where `from` and `to` are given, the draft must have that edge.
  GYRE_FN bool Keep(Index from = kNone, Index to = kNone) {
    bool fits = count_ >= 3 && end_ + count_ + ids_.Count() + 3 <= stream_.Count();
    bool closes = from == kNone;
    for (Index i = 0; fits && i < count_; ++i) {
      fits = !HasEdge(Draft(i), Draft((i + 1) % count_));
      closes = closes || (Draft(i) == from && Draft((i + 1) % count_) == to);
    }
    if (fits && closes) {
      stream_[end_] = count_;
      end_ += 1 + count_;
      ++stream_[0];
    }
    return fits && closes;
  }

  GYRE_FN Vec3 MeanOfDraft() const { return VertexMean(mesh_, &Draft(0), count_) - centre_; }

  /// The cross product of the draft's unit edges at its i-th corner.
  GYRE_FN Vec3 TurnAt(Index i) const {
    const Vec3 corner = At(Draft(i));
    return Cross(Normalized(corner - At(Draft((i + count_ - 1) % count_))),
                 Normalized(At(Draft((i + 1) % count_)) - corner));
  }

  GYRE_FN Vec3 NormalOfDraft() const {
    return Normalized(GeometryOfPolygon(mesh_, {count_, &Draft(0), {}}).area);
  }

  GYRE_FN void SortAround(const Vec3& normal) {
    const Vec3 mean = MeanOfDraft();
    const Vec3 first = At(Draft(0)) - mean;
    const auto angleOf = [&](Index p) {
      return std::atan2(Dot(Cross(first, At(p) - mean), normal), Dot(first, At(p) - mean));
    };
    for (Index i = 1; i < count_; ++i) {
      for (Index j = i; j > 0 && angleOf(Draft(j)) < angleOf(Draft(j - 1)); --j) {
        Swap(Draft(j), Draft(j - 1));
      }
    }
  }

  /// Drafts the face that this cell shares with `other`. Returns false unless their shared points span a
  /// face, and this cell's k-th point is the first of them.
  GYRE_FN bool DraftShared(Index other, Index k) {
    const Span<const Index> others = mesh_.ListedPointsOf(other);
    count_ = 0;
    for (Index i = 0; i < ids_.Count(); ++i) {
      if (Cell{{}, others.Count(), others.Data()}.Find(ids_[i]) != kNone) {
        if (i < k) {
          return false;
        }
        Push(ids_[i]);
      }
    }
    if (count_ < 3 || count_ == ids_.Count()) {
      return false;
    }
    const Vec3 mean = MeanOfDraft();
    Vec3 longest{};
    Vec3 normal{};
    for (Index i = 0; i < count_; ++i) {
      longest = SquaredNorm(At(Draft(i)) - mean) > SquaredNorm(longest) ? At(Draft(i)) - mean : longest;
    }
    for (Index i = 0; i < count_; ++i) {
      const Vec3 area = Cross(longest, At(Draft(i)) - mean);
      normal = SquaredNorm(area) > SquaredNorm(normal) ? area : normal;
    }
    SortAround(Normalized(normal) * std::copysign(1.0, Dot(normal, mean)));
    // Cells that meet along an edge with a hanging node share points too, but those are nearly collinear.
    int bends = 0;
    for (Index i = 0; i < count_; ++i) {
      const Vec3 corner = At(Draft(i));
      const Vec3 before = Normalized(At(Draft((i + count_ - 1) % count_)) - corner);
      bends += Dot(before, Normalized(At(Draft((i + 1) % count_)) - corner)) > -0.87 ? 1 : 0;
    }
    return bends >= 3;
  }

  /// Drafts the loop of open edges that starts with this one.
  GYRE_FN void DraftHole(Index from, Index to) {
    count_ = 0;
    Push(from);
    for (Index last = to; last != kNone && !IsDrafted(last);) {
      Push(last);
      Index next = kNone;
      AnyEdge([&](Index a, Index b) {
        next = b == last && !HasEdge(b, a) ? a : kNone;
        return next != kNone;
      });
      last = next;
    }
  }

  /// Whether the draft is nearly flat, with all other points behind it.
  GYRE_FN bool IsOneFace() const {
    const Vec3 normal = count_ >= 3 ? NormalOfDraft() : Vec3{};
    const double depth = count_ >= 3 ? Dot(normal, MeanOfDraft()) : 0;
    bool isOne = depth > 0;
    for (Index i = 0; isOne && i < count_; ++i) {
      isOne = Norm(Cross(TurnAt(i), normal)) < 0.4;
    }
    for (Index k = 0; isOne && k < ids_.Count(); ++k) {
      isOne = IsDrafted(ids_[k]) || Dot(normal, At(ids_[k])) < depth;
    }
    return isOne;
  }

  /// One step of gift wrapping for a convex hull: the point whose plane through this edge has no point in
  /// front of it. kNone if all points are collinear.
  GYRE_FN Index Wrap(Index from, Index to) const {
    const Vec3 along = Normalized(At(to) - At(from));
    Index best = kNone;
    Vec3 normal{};
    for (const Index p : ids_) {
      const Vec3 offset = At(p) - At(from);
      if (Norm(Cross(along, offset)) > tolerance_ && (best == kNone || Dot(normal, offset) > tolerance_)) {
        best = p;
        normal = Normalized(Cross(along, offset));
      }
    }
    return best;
  }

  /// Drafts the convex hull of the points in the plane through these three, on the third's side of the edge.
  GYRE_FN void DraftCoplanar(Index from, Index to, Index third) {
    const Vec3 along = Normalized(At(to) - At(from));
    const Vec3 normal = Normalized(Cross(along, At(third) - At(from)));
    count_ = 0;
    for (const Index p : ids_) {
      const Vec3 offset = At(p) - At(from);
      if (std::fabs(Dot(normal, offset)) <= 4 * tolerance_ &&
          Dot(Cross(along, offset), normal) >= -tolerance_) {
        Push(p);
      }
    }
    SortAround(normal);
    for (Index i = 0; i < count_ && count_ > 3; ++i) {
      if (Dot(TurnAt(i), normal) < -1e-3) {
        for (--count_; i < count_; ++i) {
          Draft(i) = Draft(i + 1);
        }
        i = -1;
      }
    }
  }

  GYRE_FN bool KeepTriangle(Index from, Index to, Index third) {
    count_ = 3;
    Draft(0) = from;
    Draft(1) = to;
    Draft(2) = third;
    return Keep();
  }

  GYRE_FN void Close(Index from, Index to, bool isAlone) {
    DraftHole(from, to);
    if (!isAlone && IsOneFace() && Keep(from, to)) {
      return;
    }
    if (const Index third = Wrap(from, to); third != kNone) {
      DraftCoplanar(from, to, third);
      if (Keep(from, to) || KeepTriangle(from, to, third)) {
        return;
      }
    }
    DraftHole(from, to);
    Keep(from, to);
  }

  /// Makes a first face for a cell that shares none. The edge of least slope from the lowest point is an edge
  /// of the hull.
  GYRE_FN void Seed() {
    const Vec3 up{0.7548776662466927, 0.5698402909980532, 0.3247179572447460};
    Index from = ids_[0];
    for (const Index p : ids_) {
      from = Dot(At(p), up) < Dot(At(from), up) ? p : from;
    }
    Index to = from;
    double flattest = kInfinity;
    for (const Index p : ids_) {
      const double slope = Dot(Normalized(At(p) - At(from)), up);
      if (Norm(At(p) - At(from)) > tolerance_ && slope < flattest) {
        flattest = slope;
        to = p;
      }
    }
    if (const Index third = to == from ? kNone : Wrap(from, to); third != kNone) {
      DraftCoplanar(from, to, third);
      if (Keep()) {
        return;
      }
    }
    KeepTriangle(ids_[0], ids_[1], ids_[2]);
  }

  const MeshView& mesh_;
  Index c_;
  Span<const Index> ids_;
  Span<Index> stream_;
  Vec3 centre_;
  double tolerance_;
  /// The end of the finished faces in the stream, and the size of the draft.
  Index end_ = 1;
  Index count_ = 0;
};

} // namespace

Lists<Index> FindFacesOfPointSets(const MeshView& unlinked) {
  const Buffer<Word> reach = SurveyCells(unlinked);
  MeshView mesh = unlinked;
  mesh.reach = reach.Read();
  const Lists<Index> links = LinkPointsToCells(mesh);
  mesh.links = links.Read();
  // By Euler's formula, n points have at most 2 n faces with 6 n corners. The rest is scratch space.
  const auto roomOf = GYRE_LAMBDA(Index c) {
    return mesh.shapes[c] == Shape::PointSet ? 10 * mesh.ListedPointsOf(c).Count() + 8 : 0;
  };
  Index total = 0;
  Lists<Index> streams{OffsetsFromCounts("size point sets", mesh.listedCellCount, roomOf, total), {}};
  streams.items = Buffer<Index>::Zeros(total);
  const Span<const Index> offsets = streams.offsets.Read();
  const Span<Index> items = streams.items.Write();
  ForEachLong(
      "find faces of point sets", mesh.listedCellCount, 256, GYRE_LAMBDA(Index c) {
        if (offsets[c + 1] > offsets[c]) {
          FaceFinder(mesh, c, items.Slice(offsets[c], offsets[c + 1] - offsets[c])).FindAll();
        }
      });
  return streams;
}

} // namespace gyre::GYRE_BACKEND
