#pragma once

#include "Mesh/Boundary/Coupling/ImageSums.h"
#include "Mesh/Cells/CellMeasures.h"
#include "Mesh/Fields/DeviceField.h"
#include "Mesh/Topology/Adjacency.h"
#include "Mesh/Topology/Thickness.h"
#include "Toolkit/Derivatives/GreenGauss.h"

namespace gyre::GYRE_BACKEND {

template <int N>
GYRE_FN Sample<N> Transformed(const Rigid& transform, const Sample<N>& sample) {
  return {transform(sample.position), Transformed(transform, sample.value)};
}

/// What lies behind a face. It is wide so that SampleBehind, which crosses ranks as bytes, has no padding.
enum class Behind : std::uint64_t { Nothing, Cell, Wall };

template <int N>
struct SampleBehind {
  Sample<N> sample;
  Behind kind;
};

/// Cell data as samples: each cell's value at its centre, and each wall's value at the centroid of its face.
template <int N, class Field = FieldView<N>>
struct CellSamples {
  MeshView mesh;
  Field field;
  CellMeasuresView measures;
  AdjacencyView adjacency;
  ContactsView contacts;
  /// From FetchBehindContacts().
  Span<const SampleBehind<N>> behindContacts;

  GYRE_FN Sample<N> OfCell(Index c) const { return {measures.Of(mesh, c).centroid, field[c]}; }

  GYRE_FN SampleBehind<N> BehindContact(Index contact) const {
    SampleBehind<N> behind = behindContacts[contact];
    if (behind.kind == Behind::Wall) {
      behind.sample.position = contacts.all[contact].centroid;
    }
    return behind;
  }

  GYRE_FN SampleBehind<N> BehindFace(Index c, int f, const Face& face) const {
    const Index contact = contacts.Find(c, f);
    if (contact != kNone) {
      return BehindContact(contact);
    }
    const Index neighbour = adjacency.Neighbour(mesh, c, f, face);
    return neighbour == kNone ? SampleBehind<N>{} : SampleBehind<N>{OfCell(neighbour), Behind::Cell};
  }

  /// Whether the wall's cell has another wall opposite it, as with the front and back of a 2D case.
  GYRE_FN bool HasOppositeWall(Index contact) const {
    constexpr Index kMaxWalls = 40;
    const Contact& wall = contacts.all[contact];
    if (contacts.ofCell[wall.cell].Count() > kMaxWalls) {
      return false;
    }
    const Vec3 centroid = measures.Of(mesh, wall.cell).centroid;
    for (const Index other : contacts.ofCell[wall.cell]) {
      if (other != contact && behindContacts[other].kind == Behind::Wall &&
          Dot(Normalized(wall.centroid - centroid), Normalized(contacts.all[other].centroid - centroid)) <
              -0.9) {
        return true;
      }
    }
    return false;
  }

  /// The weight of a wall in the mean around a point, or for kNone that of a cell.
  GYRE_FN double WeightOf(Index contact) const {
    // A point on a wall all but takes the wall's value. The cells keep a trace of weight so that two points
    // have the same mean only where they have the same cells, which FindThinDirection() relies on.
    constexpr double kWallWeight = 1000;
    // The two sides of a mesh that is one cell thick touch every point, and must not dilute the walls around
    // it.
    constexpr double kSideWeight = 30;
    return contact == kNone ? 1 : (HasOppositeWall(contact) ? kSideWeight : kWallWeight);
  }

  /// Calls visit(sample, contact) for this block's walls around a point; and with kNone for its cells, and
  /// for what lies behind its mortars.
  template <class Visit>
  GYRE_FN void ForEachAround(Index p, const Visit& visit) const {
    mesh.ForEachCellAround(p, [&](Index c) { visit(OfCell(c), kNone); });
    for (const Index contact : contacts.BoundariesAt(p)) {
      const SampleBehind<N> behind = BehindContact(contact);
      if (behind.kind != Behind::Nothing) {
        visit(behind.sample, behind.kind == Behind::Wall ? contact : kNone);
      }
    }
  }
};

/// Behind a mortar lies the mean of the cells that it overlaps, unless the solver wrote a value on it.
/// Collective.
template <int N, class Field>
void AverageBehindMortars(const DeviceMesh& mesh, const CellSamples<N, Field>& samples,
                          Span<SampleBehind<N>> behind) {
  const Buffer<Sample<N>> fetched = mesh.FaceMortars().cells.Fetch<Sample<N>>(
      "read across mortars", GYRE_LAMBDA(Index c) { return samples.OfCell(c); });
  const Span<const Sample<N>> ofFaces = fetched.Read();
  const MortarsView mortars = mesh.FaceMortars().Read();
  const ContactsView contacts = samples.contacts;
  ForEach(
      "average behind mortars", behind.Count(), GYRE_LAMBDA(Index i) {
        const Contact& contact = contacts.all[i];
        if (contact.mortar == kNone || behind[i].kind == Behind::Wall) {
          return;
        }
        const Sample<N> first = ofFaces[mortars.pieces[contact.mortar][0].partner];
        Sample<N> sum{};
        double covered = 0;
        for (const MortarPiece& piece : mortars.pieces[contact.mortar]) {
          if (!mortars.IsFringe(piece)) {
            sum.position += (ofFaces[piece.partner].position - first.position) * piece.share;
            sum.value += (ofFaces[piece.partner].value - first.value) * piece.share;
            covered += piece.share;
          }
        }
        // The threshold is not a half, which a regular mesh would meet exactly.
        if (covered > 0.45) {
          const Sample<N> mean{first.position + sum.position / covered, first.value + sum.value / covered};
          behind[i] = {contact.coupling == kNone ? mean
                                                 : Transformed(contacts.transforms[contact.coupling], mean),
                       Behind::Cell};
        }
      });
}

/// The sample behind each contact: the coupled cell's, transformed, or the wall's value. Collective.
template <int N, class Field>
Buffer<SampleBehind<N>> FetchBehindContacts(const DeviceMesh& mesh, const CellSamples<N, Field>& samples,
                                            Span<const std::uint8_t> carried, bool useWalls) {
  const Contacts& contacts = mesh.FaceContacts();
  const auto sampleOf = GYRE_LAMBDA(Index c) {
    if (samples.mesh.IsMesh(c)) {
      return SampleBehind<N>{samples.OfCell(c), Behind::Cell};
    }
    const bool hasValue = useWalls && (carried.Empty() || carried[samples.field.SlotOf(c)] != 0);
    return hasValue ? SampleBehind<N>{{{}, samples.field[c]}, Behind::Wall} : SampleBehind<N>{};
  };
  Buffer<SampleBehind<N>> fetched =
      contacts.across.Fetch<SampleBehind<N>>("read across walls and seams", sampleOf);
  const Span<SampleBehind<N>> behind = fetched.Write();
  const ContactsView view = contacts.Read();
  ForEach(
      "transform partners", behind.Count(), GYRE_LAMBDA(Index i) {
        const Contact& contact = view.all[i];
        if (contact.isBoundary && behind[i].kind == Behind::Cell) {
          behind[i] = {};
        } else if (!contact.isBoundary && contact.coupling != kNone) {
          behind[i].sample = Transformed(view.transforms[contact.coupling], behind[i].sample);
        }
      });
  if (mesh.FaceMortars().exist) {
    AverageBehindMortars(mesh, samples, behind);
  }
  return fetched;
}

/// The weighted mean of samples. Its value is exact for a linear field at its position, wherever that falls.
template <int N>
struct MeanSample : Sample<N> {
  double weight;

  GYRE_FN MeanSample& operator+=(const MeanSample& other) {
    if (weight == 0) {
      *this = other;
    } else if (other.weight != 0) {
      weight += other.weight;
      this->position += (other.position - this->position) * (other.weight / weight);
      this->value += (other.value - this->value) * (other.weight / weight);
    }
    return *this;
  }

  friend GYRE_FN MeanSample Transformed(const Rigid& transform, const MeanSample& mean) {
    return {Transformed(transform, static_cast<const Sample<N>&>(mean)), mean.weight};
  }
};

/// The mean of the samples around a point.
template <int N>
struct MeanAroundPoint {
  CellSamples<N> samples;

  GYRE_FN MeanSample<N> operator()(Index p) const {
    // Summing differences from the first sample keeps large offsets from costing digits.
    Sample<N> first{};
    MeanSample<N> sum{};
    samples.ForEachAround(p, [&](const Sample<N>& sample, Index contact) {
      if (sum.weight == 0) {
        first = sample;
      }
      const double weight = samples.WeightOf(contact);
      sum.position += (sample.position - first.position) * weight;
      sum.value += (sample.value - first.value) * weight;
      sum.weight += weight;
    });
    if (sum.weight == 0) {
      return {};
    }
    return {{first.position + sum.position / sum.weight, first.value + sum.value / sum.weight}, sum.weight};
  }
};

template <int N>
using PointMeans = PointSumsView<MeanSample<N>, MeanAroundPoint<N>>;

/// Whether the Green-Gauss gradient of the means' positions is conditioned well enough to divide by. Its
/// eigenvalues are 1 in a regular mesh, and one is a half at a wall; their inverses may sum to a little more
/// than that. Beyond that, least squares is the more accurate. The invariants do not depend on the cell's
/// aspect ratio.
template <class Real>
GYRE_FN auto SpansCell(const Mat<3, Real>& ofPositions) {
  const Real first = Trace(ofPositions);
  const Real second = Trace(Cofactors(ofPositions));
  const Real third = Determinant(ofPositions);
  // Where two eigenvalues vanish, the last test alone would compare round-off with round-off.
  return first > 0 && second > 0 && third > 1e-3 && first < 11.3 && second < 4.43 * third;
}

/// The unit direction in which the mesh is one cell thick here, with no wall values across it; otherwise
/// zero.
template <int N>
GYRE_FN Vec3 FindUnsampledDirection(const MeshView& mesh, const Cell& cell, const PointMeans<N>& means) {
  return FindThinDirection(mesh, cell, [&](Index p) { return means(p).position; });
}

} // namespace gyre::GYRE_BACKEND
