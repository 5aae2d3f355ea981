// Bowyer and Watson's insertion, on coordinates that are rounded to integers so that its tests are exact.
#include "Toolkit/Spatial/Delaunay.h"

#include "Core/Exec/Run.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace gyre {
namespace {

using Point3 = std::array<double, 3>;

template <class T, std::size_t N>
T DeterminantOf(const std::array<std::array<T, N>, N>& rows) {
  if constexpr (N == 1) {
    return rows[0][0];
  } else {
    T sum = 0;
    for (std::size_t skipped = 0; skipped < N; ++skipped) {
      std::array<std::array<T, N - 1>, N - 1> rest;
      for (std::size_t i = 0; i + 1 < N; ++i) {
        std::copy_n(rows[i < skipped ? i : i + 1].begin() + 1, N - 1, rest[i].begin());
      }
      const T term = rows[skipped][0] * DeterminantOf(rest);
      sum = skipped % 2 == 0 ? sum + term : sum - term;
    }
    return sum;
  }
}

template <std::size_t D>
class Triangulation {
public:
  using Site = std::array<std::int64_t, D>;
  using Corners = std::array<Index, D + 1>;
  /// Coordinates lie below this. It keeps the determinants under 2^111, and so their rounding under 2^60.
  static constexpr std::int64_t kRange = std::int64_t{1} << (D == 2 ? 22 : 17);

  /// It starts as one simplex around all sites.
  explicit Triangulation(std::vector<Site> sites)
      : sites_(std::move(sites)), count_(static_cast<Index>(sites_.size())) {
    Cell whole;
    for (std::size_t k = 0; k <= D; ++k) {
      Site& corner = sites_.emplace_back();
      for (std::size_t axis = 0; axis < D; ++axis) {
        corner[axis] = (axis == k ? 12 : -4) * kRange;
      }
      whole.corners[k] = count_ + static_cast<Index>(k);
      whole.neighbours[k] = kNone;
    }
    cells_.push_back(whole);
  }

  void Insert(Index site) {
    const Index start = Locate(site);
    const Corners& corners = cells_[start].corners;
    if (std::none_of(corners.begin(), corners.end(), [&](Index k) { return sites_[k] == sites_[site]; })) {
      DigCavity(start, site);
      FillCavity(site);
    }
  }

  std::vector<Corners> InnerCells() const {
    std::vector<Corners> inner;
    for (const Cell& cell : cells_) {
      if (!cell.isDug && *std::max_element(cell.corners.begin(), cell.corners.end()) < count_) {
        inner.push_back(cell.corners);
      }
    }
    return inner;
  }

private:
  /// Neighbour k lies opposite corner k.
  struct Cell {
    Corners corners{};
    Corners neighbours{};
    bool isDug = false;
  };
  /// A face between two new cells, named by its corners other than the new site.
  struct InnerFace {
    std::uint64_t key;
    Index cell;
    std::size_t side;
  };

  /// The determinant of the first N corners less the site. With N above D, each row ends in its squared
  /// length.
  template <class T, std::size_t N>
  T Determinant(const Corners& corners, Index site) const {
    std::array<std::array<T, N>, N> rows{};
    for (std::size_t i = 0; i < N; ++i) {
      for (std::size_t axis = 0; axis < D; ++axis) {
        const auto offset = static_cast<T>(sites_[corners[i]][axis] - sites_[site][axis]);
        rows[i][axis] = offset;
        if constexpr (N > D) {
          rows[i][D] += offset * offset;
        }
      }
    }
    return DeterminantOf(rows);
  }

  /// Where the rounded determinant is small, unsigned arithmetic, which is exact modulo 2^64, gives its sign.
  template <std::size_t N>
  int SignOf(const Corners& corners, Index site) const {
    if (const auto rounded = Determinant<double, N>(corners, site); std::fabs(rounded) > 0x1p62) {
      return rounded > 0 ? 1 : -1;
    }
    const auto exact = Determinant<std::uint64_t, N>(corners, site);
    return exact == 0 ? 0 : (exact >> 63 == 0 ? 1 : -1);
  }

  /// Walks from the newest cell towards the site. In a Delaunay mesh no such walk runs in a circle.
  Index Locate(Index site) const {
    Index cell = newest_;
    for (std::size_t side = 0; side <= D;) {
      Corners moved = cells_[cell].corners;
      moved[side] = site;
      const bool isBeyond = SignOf<D>(moved, moved[D]) < 0;
      cell = isBeyond ? cells_[cell].neighbours[side] : cell;
      side = isBeyond ? 0 : side + 1;
    }
    return cell;
  }

  /// Finds the cells whose spheres hold the site.
  void DigCavity(Index start, Index site) {
    cavity_.assign(1, start);
    cells_[start].isDug = true;
    for (std::size_t i = 0; i < cavity_.size(); ++i) {
      for (const Index other : cells_[cavity_[i]].neighbours) {
        if (other != kNone && !cells_[other].isDug && SignOf<D + 1>(cells_[other].corners, site) > 0) {
          cells_[other].isDug = true;
          cavity_.push_back(other);
        }
      }
    }
  }

  /// The cell between the site and a face of the cavity's wall.
  void AddCell(Index dug, std::size_t side, Index site) {
    if (spare_.empty()) {
      spare_.push_back(static_cast<Index>(cells_.size()));
      cells_.emplace_back();
    }
    newest_ = spare_.back();
    spare_.pop_back();
    Cell& made = cells_[newest_] = {cells_[dug].corners, cells_[dug].neighbours};
    made.corners[side] = site;
    if (const Index outside = made.neighbours[side]; outside != kNone) {
      *std::find(cells_[outside].neighbours.begin(), cells_[outside].neighbours.end(), dug) = newest_;
    }
    for (std::size_t inner = 0; inner <= D; ++inner) {
      std::uint64_t low = kMaxIndex;
      std::uint64_t high = 0;
      for (std::size_t k = 0; k <= D; ++k) {
        if (k != side && k != inner) {
          low = std::min<std::uint64_t>(low, made.corners[k]);
          high = std::max<std::uint64_t>(high, made.corners[k]);
        }
      }
      if (inner != side) {
        faces_.push_back({low << 32 | high, newest_, inner});
      }
    }
  }

  void FillCavity(Index site) {
    faces_.clear();
    for (const Index dug : cavity_) {
      for (std::size_t side = 0; side <= D; ++side) {
        if (const Index other = cells_[dug].neighbours[side]; other == kNone || !cells_[other].isDug) {
          AddCell(dug, side, site);
        }
      }
    }
    std::sort(faces_.begin(), faces_.end(), [](const auto& a, const auto& b) { return a.key < b.key; });
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      cells_[faces_[i].cell].neighbours[faces_[i].side] = faces_[i ^ 1].cell;
    }
    spare_.insert(spare_.end(), cavity_.begin(), cavity_.end());
  }

  std::vector<Site> sites_;
  Index count_;
  std::vector<Cell> cells_;
  Index newest_ = 0;
  std::vector<Index> cavity_;
  std::vector<Index> spare_;
  std::vector<InnerFace> faces_;
};

/// Random rounds that grow eightfold keep the cavities small, and a Morton curve within each keeps the walks
/// short (Amenta, Choi and Rote 2003). The order follows from the positions alone.
template <std::size_t D>
std::vector<Index> OrderOfInsertion(const std::vector<std::array<std::int64_t, D>>& sites) {
  std::vector<std::pair<std::uint64_t, Index>> keyed(sites.size());
  for (std::size_t i = 0; i < sites.size(); ++i) {
    for (std::size_t bit = 0; bit < 52; ++bit) {
      keyed[i].first |= static_cast<std::uint64_t>(sites[i][bit % D] >> (bit / D) & 1) << bit;
    }
    keyed[i].second = static_cast<Index>(i);
  }
  std::sort(keyed.begin(), keyed.end());
  std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): runs must repeat
  for (auto& [key, site] : keyed) {
    std::uint64_t round = 7;
    while (round > 0 && random() % 8 == 0) {
      --round;
    }
    key |= round << 52;
  }
  std::sort(keyed.begin(), keyed.end());
  std::vector<Index> order(sites.size());
  std::transform(keyed.begin(), keyed.end(), order.begin(), [](const auto& entry) { return entry.second; });
  return order;
}

double DistanceBetween(const Point3& a, const Point3& b) {
  return std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

/// A cell spans a gap if an edge is far longer than is usual at any of its corners.
template <std::size_t N>
Simplices WithoutSpansOfGaps(const std::vector<Point3>& points,
                             const std::vector<std::array<Index, N>>& cells) {
  const double longestRatio = std::log(3.0);
  // The sum of the logarithms of the edges at each point, and their number.
  std::vector<std::array<double, 2>> usual(points.size());
  std::vector<double> longest(cells.size(), -HUGE_VAL);
  for (std::size_t c = 0; c < cells.size(); ++c) {
    for (std::size_t a = 0; a < N; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const double length = std::log(DistanceBetween(points[cells[c][a]], points[cells[c][b]]));
        longest[c] = std::max(longest[c], length);
        for (const Index end : {cells[c][a], cells[c][b]}) {
          usual[end] = {usual[end][0] + length, usual[end][1] + 1};
        }
      }
    }
  }
  Simplices kept{N, {}};
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const auto isUsualAt = [&](Index p) { return longest[c] < usual[p][0] / usual[p][1] + longestRatio; };
    if (std::any_of(cells[c].begin(), cells[c].end(), isUsualAt)) {
      kept.ids.insert(kept.ids.end(), cells[c].begin(), cells[c].end());
    }
  }
  return kept;
}

double InnerProduct(const Point3& a, const Point3& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

template <std::size_t D>
Simplices TriangulateAlong(const std::vector<Point3>& points, const std::vector<Point3>& axes) {
  std::array<double, D> low;
  double size = 0;
  for (std::size_t k = 0; k < D; ++k) {
    const auto [least, most] =
        std::minmax_element(points.begin(), points.end(), [&](const auto& a, const auto& b) {
          return InnerProduct(a, axes[k]) < InnerProduct(b, axes[k]);
        });
    low[k] = InnerProduct(*least, axes[k]);
    size = std::max(size, InnerProduct(*most, axes[k]) - low[k]);
  }
  std::vector<typename Triangulation<D>::Site> sites(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t k = 0; k < D; ++k) {
      sites[i][k] =
          std::llround((InnerProduct(points[i], axes[k]) - low[k]) / size * (Triangulation<D>::kRange - 1));
    }
  }
  const std::vector<Index> order = OrderOfInsertion<D>(sites);
  Triangulation<D> mesh(std::move(sites));
  for (const Index site : order) {
    mesh.Insert(site);
    Run::Current().Poll();
  }
  auto cells = mesh.InnerCells();
  for (auto& corners : cells) {
    // VTK winds a tetrahedron the other way.
    std::swap(corners[0], corners[D - 2]);
  }
  return WithoutSpansOfGaps(points, cells);
}

/// Orthonormal directions in which the points spread, by Gram-Schmidt on the farthest point each time.
std::vector<Point3> FindSpannedAxes(std::vector<Point3> offsets) {
  constexpr double kFlat = 1e-3;
  const Point3 origin = offsets[0];
  for (Point3& offset : offsets) {
    std::transform(offset.begin(), offset.end(), origin.begin(), offset.begin(), std::minus<>());
  }
  std::vector<Point3> axes;
  for (double size = 0; axes.size() < 3;) {
    Point3 axis = *std::max_element(offsets.begin(), offsets.end(), [](const auto& a, const auto& b) {
      return InnerProduct(a, a) < InnerProduct(b, b);
    });
    const double reach = DistanceBetween(axis, {});
    size = std::max(size, reach);
    if (reach <= kFlat * size) {
      break;
    }
    std::transform(axis.begin(), axis.end(), axis.begin(), [reach](double x) { return x / reach; });
    for (Point3& offset : offsets) {
      const double along = InnerProduct(offset, axis);
      std::transform(offset.begin(), offset.end(), axis.begin(), offset.begin(),
                     [along](double x, double direction) { return x - along * direction; });
    }
    axes.push_back(axis);
  }
  return axes;
}

} // namespace

Simplices MeshScatteredPoints(const std::vector<Point3>& points) {
  const std::vector<Point3> cartesian{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const std::vector<Point3> axes = points.empty() ? std::vector<Point3>() : FindSpannedAxes(points);
  if (axes.size() != 2) {
    return axes.size() == 3 ? TriangulateAlong<3>(points, cartesian) : Simplices();
  }
  // Triangles in a plane of constant z should face up.
  return TriangulateAlong<2>(points, std::hypot(axes[0][2], axes[1][2]) < 0.5 ? cartesian : axes);
}

} // namespace gyre
