#pragma once

#include "Mesh/Boundary/Coupling/Couplings.h"
#include "Mesh/Boundary/Coupling/Mortars.h"

namespace gyre::GYRE_BACKEND {

/// A cell's face that is more than a face between two cells of a block. It is either coupled to a partner
/// cell, as on a seam, or a boundary of its block's cells: a true one, or one with a mortar.
struct Contact {
  Vec3 centroid;
  Index cell;
  Index face;
  /// The patch of the boundary cell that covers the face, or kNone.
  Index patch;
  /// kNone on a seam. A periodic face without a partner keeps its coupling, for lines to pass by.
  std::int16_t coupling;
  BoundaryKind kind;
  bool isBoundary;
  /// The face's index in the Mortars, or kNone if it has no mortar.
  Index mortar = kNone;
  /// How far behind it lines look for cells, as a share of its cell's shortest edge.
  float gap = 0;

  GYRE_FN bool IsSeam() const { return !isBoundary && coupling == kNone; }
  /// Whether the mesh goes on right behind it.
  GYRE_FN bool IsInner() const { return coupling == kNone && (!isBoundary || mortar != kNone); }

  /// Whether nothing lies behind it that a line could reach.
  GYRE_FN bool IsClosed() const { return isBoundary && coupling == kNone && kind != BoundaryKind::Interior; }
};

struct ContactsView {
  Span<const Contact> all;
  ListsView<Index> ofCell;
  ListsView<Index> boundariesAtPoint;
  /// The transforms of the couplings.
  Span<const Rigid> transforms;

  /// The contact on this face, or kNone.
  GYRE_FN Index Find(Index c, int f) const {
    if (!all.Empty()) {
      // A cell's contacts are in the order of its faces.
      const Span<const Index> own = ofCell[c];
      const Index at = FirstAtOrAfter(own, f, [&](Index contact) { return all[contact].face; });
      if (at < own.Count() && all[own[at]].face == f) {
        return own[at];
      }
    }
    return kNone;
  }

  GYRE_HOST_FN bool AreAllSeams() const { return boundariesAtPoint.Empty() && transforms.Empty(); }

  GYRE_FN Span<const Index> BoundariesAt(Index p) const {
    return boundariesAtPoint.Empty() ? Span<const Index>() : boundariesAtPoint[p];
  }
};

struct Contacts {
  Buffer<Contact> all;
  Lists<Index> ofCell;
  Lists<Index> boundariesAtPoint;
  Buffer<Rigid> transforms;
  /// For each contact: its partner cell, or the boundary cell that covers it, or else its own cell.
  GatherPlan across;
  /// Whether any is closed.
  bool hasWalls = false;

  ContactsView Read() const {
    return {all.Read(), ofCell.Read(), boundariesAtPoint.Read(), transforms.Read()};
  }
};

/// For each of the model's faces, the cell whose image lies behind it; no address where there is none. On a
/// mirror or an axis that is its own cell. Empty without couplings. Collective.
Buffer<Address> FindPartnerCells(const Neighbourhood& neighbourhood, const SkinView& skin,
                                 const BoundaryModel& model);

/// For each own facet, whether it may have a mortar.
Buffer<FaceOpening> FindOpenings(const SkinView& skin, const BoundaryModel& model,
                                 Span<const Address> partners);

/// Counts in the model's report the coupled faces that stay single. Collective.
Contacts ListContacts(const MeshView& mesh, const SkinView& skin, const SkinMatchView& match, bool merge,
                      Span<const Address> partners, const Mortars& mortars, BoundaryModel& model);

} // namespace gyre::GYRE_BACKEND
