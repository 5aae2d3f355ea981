#pragma once

#include "Mesh/Boundary/Couplings.h"

namespace gyre::GYRE_BACKEND {

/// A cell's face that is more than a face between two cells of a block. It is either coupled to a partner
/// cell, as on a seam, or a true boundary.
struct Contact {
  Vec3 centroid;
  Index cell;
  Index face;
  /// Of the boundary cell that covers it, or kNone.
  Index patch;
  /// kNone on a seam. A periodic face without a partner keeps its coupling, for lines to pass by.
  std::int16_t coupling;
  BoundaryKind kind;
  bool isBoundary;

  GYRE_FN bool IsSeam() const { return !isBoundary && coupling == kNone; }
  /// Whether nothing lies behind it that a line could reach.
  GYRE_FN bool IsClosed() const { return isBoundary && coupling == kNone && kind != BoundaryKind::Interior; }
};

struct ContactsView {
  Span<const Contact> all;
  ListsView<Index> ofCell;
  ListsView<Index> boundariesAtPoint;
  /// Those of the couplings.
  Span<const Rigid> transforms;

  /// The contact on this face, or kNone.
  GYRE_FN Index Find(Index c, int f) const {
    if (!all.Empty()) {
      for (const Index contact : ofCell[c]) {
        if (all[contact].face == f) {
          return contact;
        }
      }
    }
    return kNone;
  }

  GYRE_FN bool AreAllSeams() const { return boundariesAtPoint.Empty() && transforms.Empty(); }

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
  Fetcher across;

  ContactsView Read() const {
    return {all.Read(), ofCell.Read(), boundariesAtPoint.Read(), transforms.Read()};
  }
};

/// Pairs up the coupled faces, and counts in the model's report those that stay single. Collective.
Contacts ListContacts(const MeshView& mesh, const Neighbourhood& neighbourhood, const SkinView& skin,
                      const SkinMatchView& match, bool merge, BoundaryModel& model);

} // namespace gyre::GYRE_BACKEND
