#include "Analysis/InterfaceReconstruction/Cuts.h"

#include "Analysis/InterfaceReconstruction/MomentOfFluid.h"
#include "Mesh/Cells/CellParts.h"
#include "Toolkit/Derivatives/Differentiate.h"

namespace gyre::GYRE_BACKEND {
namespace {

/// Bounds the memory of the cells' triangles.
constexpr Index kCellsPerBatch = kOnGpu ? 1 << 17 : 1 << 13;

GYRE_FN Vec3 CentroidOrNormalOf(const Portion& portion) {
  return {portion.centroidOrNormal[0], portion.centroidOrNormal[1], portion.centroidOrNormal[2]};
}

GYRE_FN void SetCentroidOrNormal(Portion& portion, const Vec3& centroidOrNormal) {
  for (int axis = 0; axis < 3; ++axis) {
    portion.centroidOrNormal[axis] = centroidOrNormal[axis];
  }
}

/// Youngs' normals. Materials are cut off in the order of their ids, each against the gradient of the sum of
/// the fractions so far.
void SetYoungsNormals(DeviceMesh& mesh, const MixedCellsView& mixed, const std::vector<Index>& materials) {
  Buffer<double> sumBuffer = Buffer<double>::Zeros(mixed.labels.Size());
  Buffer<Vec3> gradientBuffer(mixed.labels.Size());
  const Span<double> sums = sumBuffer.Write();
  const Span<Vec3> gradients = gradientBuffer.Write();
  for (std::size_t m = 0; m + 1 < materials.size(); ++m) {
    const Index material = materials[m];
    ForEach(
        "add a material's cells", sums.Count(),
        GYRE_LAMBDA(Index c) { sums[c] += mixed.labels[c] == material ? 1 : 0; });
    ForEach(
        "add a material's portions", mixed.cells.Count(), GYRE_LAMBDA(Index i) {
          double& sum = sums[mixed.cells[i]] = 0;
          for (const Portion& portion : mixed.PortionsOf(i)) {
            sum += portion.material <= material ? portion.fraction : 0;
          }
        });
    DifferentiateCellData<1>(mesh, {sums.Data(), 1}, {}, {GradientMethod::GreenGauss, Location::Cells, false},
                             {RealRows(gradients.Data(), ScalarType::Float64, 3)});
    ForEach(
        "take Youngs' normals", mixed.cells.Count(), GYRE_LAMBDA(Index i) {
          for (Portion& portion : mixed.PortionsOf(i)) {
            if (portion.material == material) {
              SetCentroidOrNormal(portion, gradients[mixed.cells[i]] * -1.0);
            }
          }
        });
  }
}

/// Emits the triangles around what the first cuts leave of a cell. A 2D cell is extruded into a prism.
class RemainderOfCell {
public:
  GYRE_FN RemainderOfCell(const MeshView& mesh, Index c, Emit<Triangle>& emit)
      : mesh_(mesh), cell_(mesh.CellAt(c)), origin_(VertexMean(mesh, cell_, cell_.CornerCount())),
        emit_(emit) {}

  GYRE_FN void After(Span<const Portion> cuts) {
    if (cuts.Empty() && mesh_.dimension == 3) {
      EmitFaces();
      return;
    }
    const Vec3 axis = mesh_.dimension == 2 ? CellAxis(mesh_, cell_) : Vec3{};
    const double halfHeight = Norm(mesh_.Position(cell_[0]) - origin_);
    Polytope piece;
    CellPart part;
    for (CellParts parts(mesh_, cell_, origin_, false); parts.Next(part);) {
      piece.Reset(part.corners, part.count);
      for (const Portion& cut : cuts) {
        piece.Clip(Plane{CentroidOrNormalOf(cut), cut.offset}.Flipped());
      }
      sign_ = part.sign;
      piece.ForEachFace([&](const Polytope::Loop& loop) {
        for (int i = 1; i + 1 < loop.size && !piece.IsFlat(); ++i) {
          Add(loop[0], loop[i], loop[i + 1]);
        }
        if (piece.IsFlat()) {
          EmitPrism(loop, axis, halfHeight);
        }
      });
    }
  }

private:
  GYRE_FN void Add(const Vec3& a, const Vec3& b, const Vec3& c) {
    emit_({{a, sign_ > 0 ? b : c, sign_ > 0 ? c : b}});
  }

  GYRE_FN void EmitFaces() {
    ForEachFace(cell_, [&](int, const Face& face) {
      const auto at = [&](Index p) { return mesh_.Position(p) - origin_; };
      if (face.size == 3) {
        Add(at(face[0]), at(face[1]), at(face[2]));
        return;
      }
      const Vec3 centre = VertexMean(mesh_, face, face.size) - origin_;
      for (int i = 0; i < face.size; ++i) {
        Add(centre, at(face[i]), at(face.Next(i)));
      }
    });
  }

  GYRE_FN void EmitPrism(const Polytope::Loop& loop, const Vec3& axis, double halfHeight) {
    const auto at = [&](int i, double side) {
      return loop[i] + axis * (side * halfHeight - Dot(axis, loop[i]));
    };
    for (int i = 0; i < loop.size; ++i) {
      Add(at(i, -1), at(i + 1, -1), at(i + 1, 1));
      Add(at(i, -1), at(i + 1, 1), at(i, 1));
      if (i > 0 && i + 1 < loop.size) {
        Add(at(0, 1), at(i, 1), at(i + 1, 1));
        Add(at(0, -1), at(i + 1, -1), at(i, -1));
      }
    }
  }

  const MeshView& mesh_;
  Cell cell_;
  Vec3 origin_;
  Emit<Triangle>& emit_;
  double sign_ = 1;
};

/// Cuts one of the portions off the region that they fill, and moves it to the front.
class NestedDissection {
public:
  GYRE_FN NestedDissection(const MeshView& mesh, Index c, Span<Triangle> faces, Span<Portion> portions)
      : faces_(faces), region_(faces), portions_(portions) {
    const Cell cell = mesh.CellAt(c);
    origin_ = VertexMean(mesh, cell, cell.CornerCount());
    axis_ = mesh.dimension == 2 ? CellAxis(mesh, cell) : Vec3{};
    for (const Portion& portion : portions) {
      total_ += portion.fraction;
    }
  }

  GYRE_FN void CutAlongNormal() {
    const Vec3 normal = MomentOfFluidFit::DirectionAcross(axis_, CentroidOrNormalOf(portions_[0]));
    const bool isLarger = IsLarger(0);
    const PlaneCut slice = region_.MatchVolume(isLarger ? normal * -1.0 : normal, SmallerSideOf(0).size, {});
    StoreCut(0, isLarger ? slice.plane.Flipped() : slice.plane);
  }

  /// Of three or more materials, the one whose centroid a single plane comes nearest to goes first.
  GYRE_FN void CutByMoments() {
    CompleteCentroids();
    const WhitenedFrame frame(region_);
    for (Triangle& face : faces_) {
      face = {{frame.PointOf(face[0]), frame.PointOf(face[1]), frame.PointOf(face[2])}};
    }
    const TriangulatedSolid whitened(faces_);
    Index chosen = 0;
    Plane plane{};
    double minDefect = kInfinity;
    for (Index k = 0; k < (portions_.Count() == 2 ? 1 : portions_.Count()); ++k) {
      const Mass side = SmallerSideOf(k);
      const MomentOfFluidFit::Result fit =
          MomentOfFluidFit(whitened, frame.DirectionOf(axis_),
                           side.size / region_.whole.size * whitened.whole.size,
                           frame.PointOf(side.Centroid()))
              .Solve();
      // Fits that differ by rounding alone go by id, so that all devices agree.
      if (k == 0 || Norm(fit.defect) < 0.999 * minDefect - 1e-9) {
        chosen = k;
        plane = IsLarger(k) ? fit.slice.plane.Flipped() : fit.slice.plane;
        minDefect = Norm(fit.defect);
      }
    }
    StoreCut(chosen, frame.Restored(plane));
  }

private:
  GYRE_FN bool IsLarger(Index k) const { return 2 * portions_[k].fraction > total_; }

  GYRE_FN Mass MassOf(Index k) const {
    const Vec3 centroid = CentroidOrNormalOf(portions_[k]) - origin_;
    return Mass{1, centroid - axis_ * Dot(axis_, centroid)} *
           (portions_[k].fraction / total_ * region_.whole.size);
  }

  /// The moments of the portion, or of all the others if they are smaller. The smaller side's centroid is
  /// more sensitive to the plane between them.
  GYRE_FN Mass SmallerSideOf(Index k) const {
    Mass side{};
    for (Index other = 0; other < portions_.Count(); ++other) {
      side += (other == k) != IsLarger(k) ? MassOf(other) : Mass{};
    }
    return side;
  }

  /// Portions without a centroid get that of what the others leave.
  GYRE_FN void CompleteCentroids() {
    Mass rest = region_.whole;
    for (Index k = 0; k < portions_.Count(); ++k) {
      rest = IsFinite(CentroidOrNormalOf(portions_[k])) ? rest - MassOf(k) : rest;
    }
    for (Portion& portion : portions_) {
      SetCentroidOrNormal(portion, IsFinite(CentroidOrNormalOf(portion)) ? CentroidOrNormalOf(portion)
                                                                         : origin_ + rest.Centroid());
    }
  }

  GYRE_FN void StoreCut(Index k, const Plane& plane) {
    Portion portion = portions_[k];
    SetCentroidOrNormal(portion, plane.normal);
    portion.offset = plane.offset;
    portions_[k] = portions_[0];
    portions_[0] = portion;
  }

  Span<Triangle> faces_;
  TriangulatedSolid region_;
  Span<Portion> portions_;
  Vec3 origin_;
  Vec3 axis_;
  double total_ = 0;
};

/// Makes cut number `cut` in each of the chosen mixed cells.
void CutOnce(const MeshView& mesh, const MixedCellsView& mixed, Span<const Index> chosen, Index cut,
             bool usesMoments) {
  constexpr int kCost = 256;
  Lists<Triangle> faceLists = Expand<Triangle>(
      "triangulate remainders", chosen.Count(), GYRE_LAMBDA(Index i, Emit<Triangle> & emit) {
        RemainderOfCell(mesh, mixed.cells[chosen[i]], emit).After(mixed.PortionsOf(chosen[i]).Slice(0, cut));
      });
  const Span<const Index> offsets = faceLists.offsets.Read();
  const Span<Triangle> faces = faceLists.items.Write();
  ForEachLong(
      "fit planes", chosen.Count(), kCost, GYRE_LAMBDA(Index i) {
        const Span<Portion> all = mixed.PortionsOf(chosen[i]);
        NestedDissection dissection(mesh, mixed.cells[chosen[i]],
                                    faces.Slice(offsets[i], offsets[i + 1] - offsets[i]),
                                    all.Slice(cut, all.Size() - cut));
        if (usesMoments) {
          dissection.CutByMoments();
        } else {
          dissection.CutAlongNormal();
        }
      });
}

/// How far the materials' common centroid is from the cell's, over the cell's diagonal. Where some centroids
/// are not given, it is how far the others lie outside the cell's box, weighted by their fractions.
GYRE_FN double MisfitOfCentroids(const MeshView& mesh, const Cell& cell, Span<const Portion> portions) {
  const Box box = BoundsOf(mesh, cell, cell.CornerCount());
  const Vec3 centre = MeasureGeneralCell(mesh, cell).centroid;
  const Vec3 axis = mesh.dimension == 2 ? CellAxis(mesh, cell) : Vec3{};
  Vec3 moment{};
  double outside = 0;
  for (const Portion& portion : portions) {
    const Vec3 centroid =
        CentroidOrNormalOf(portion) - axis * Dot(axis, CentroidOrNormalOf(portion) - centre);
    moment += (centroid - centre) * portion.fraction;
    for (int k = 0; k < 3 && IsFinite(centroid); ++k) {
      outside = Max(outside, portion.fraction * Max(box.low[k] - centroid[k], centroid[k] - box.high[k]));
    }
  }
  return (IsFinite(moment) ? Norm(moment) : outside) / Norm(box.high - box.low);
}

} // namespace

bool AreCentroidsMisplaced(const MeshView& mesh, const MixedCellsView& mixed) {
  // A solver's advected centroids, and sampled ones, fit only roughly.
  constexpr double kMaxMisfit = 0.05;
  constexpr double kMaxShareOfCells = 0.25;
  const auto vote = GYRE_LAMBDA(Index i) {
    const Index c = mixed.cells[i];
    if (mixed.labels[c] != MaterialScan::kMixed) {
      return 0.0;
    }
    const bool isMisplaced = MisfitOfCentroids(mesh, mesh.CellAt(c), mixed.PortionsOf(i)) > kMaxMisfit;
    return (isMisplaced ? 1 : 0) - kMaxShareOfCells;
  };
  return Ranks().Sum(Reduce("check centroids", mixed.cells.Count(), 0.0, vote, Plus())) > 0;
}

void FindCuts(DeviceMesh& mesh, const MixedCellsView& mixed, const std::vector<Index>& materials,
              ReconstructionMethod method) {
  if (method == ReconstructionMethod::Youngs) {
    SetYoungsNormals(mesh, mixed, materials);
  }
  const MeshView view = mesh.UnlinkedView();
  for (Index cut = 0;; ++cut) {
    const Buffer<Index> chosen = Select(
        "list cells to cut", mixed.cells.Count(), GYRE_LAMBDA(Index i) {
          return mixed.labels[mixed.cells[i]] == MaterialScan::kMixed &&
                 mixed.PortionsOf(i).Count() > cut + 1;
        });
    if (chosen.Empty()) {
      return;
    }
    for (std::size_t first = 0; first < chosen.Size(); first += kCellsPerBatch) {
      CutOnce(view, mixed,
              chosen.Read().Slice(first, std::min<std::size_t>(kCellsPerBatch, chosen.Size() - first)), cut,
              method == ReconstructionMethod::MomentOfFluid);
    }
  }
}

} // namespace gyre::GYRE_BACKEND
