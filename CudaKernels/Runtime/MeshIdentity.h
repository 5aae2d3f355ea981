#pragma once

#include "Mesh/MeshInput.h"
#include "Runtime/ArrayHash.h"

#include <array>

namespace gyre {

/// A hash of each part of a mesh. Equal contents give equal hashes, as when a reader makes the same mesh anew
/// for each time step.
struct MeshFingerprint {
  /// The cells, and the number of points in each block.
  std::uint64_t topology = 0;
  /// The coordinates.
  std::uint64_t geometry = 0;
  /// Blanking, ghost flags, patches and options.
  std::uint64_t labels = 0;

  bool operator==(const MeshFingerprint& other) const {
    return topology == other.topology && geometry == other.geometry && labels == other.labels;
  }
};

/// Everything that a device mesh is built from, so that the cache can tell what has changed.
class MeshIdentity {
public:
  enum Part : std::uint8_t { kTopology, kGeometry, kLabels };

  /// A setting, or a size.
  void AddNumber(Part part, double number);
  /// An array as it is stored. It must outlive the identity, and is not read yet.
  std::shared_ptr<ArrayHash> AddBytes(Part part, HostColumn<std::uint8_t> rows);
  /// An object's address or modification time, which changes whenever its contents may have.
  void AddStamp(std::uint64_t stamp) { stamps_.push_back(stamp); }

  /// Says that an array of this part may have changed though no stamp has.
  void AddUnstamped(Part part) {
    isUnstamped_[part] = true;
    stamps_.push_back(0);
  }

  /// Cheap. Equal stamps mean the very same objects, untouched, but for the parts that are unstamped.
  const std::vector<std::uint64_t>& Stamps() const { return stamps_; }
  /// Cheap. Meshes that differ in this differ in their topology.
  std::uint64_t HashOfSizes() const;
  std::uint64_t Hash(Part part) const;
  MeshFingerprint Fingerprint() const { return {Hash(kTopology), Hash(kGeometry), Hash(kLabels)}; }
  /// Fingerprint(), given that of an identity with the same stamps.
  MeshFingerprint FingerprintLike(const MeshFingerprint& known) const;

private:
  std::array<std::vector<std::uint64_t>, 3> numbers_;
  std::array<std::vector<std::shared_ptr<ArrayHash>>, 3> arrays_;
  std::vector<std::uint64_t> stamps_;
  std::array<bool, 3> isUnstamped_{};
};

/// A hash of the cells that, unlike MeshFingerprint::topology, does not depend on the type in which their ids
/// are stored. It is slower, since it converts them.
std::uint64_t HashOfCells(const MeshInput& input);

/// A mesh as a front end hands it over.
struct MeshDescription {
  MeshInput input;
  MeshOptions options;
  MeshIdentity identity;
};

} // namespace gyre
