#include "Runtime/MeshIdentity.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstring>

namespace gyre {
namespace {

struct Chunk {
  MeshIdentity::Part part;
  const HostColumn<std::uint8_t>* array;
  std::size_t firstRow;
  std::size_t rows;
};

std::uint64_t HashOf(const Chunk& chunk) {
  const std::size_t width = chunk.array->Width();
  if (const std::uint8_t* bytes = chunk.array->Direct()) {
    return XXH3_64bits(bytes + chunk.firstRow * width, chunk.rows * width);
  }
  std::vector<std::uint8_t> bytes(chunk.rows * width);
  chunk.array->Read(chunk.firstRow, chunk.rows, bytes.data());
  return XXH3_64bits(bytes.data(), bytes.size());
}

} // namespace

void MeshIdentity::AddNumber(Part part, double number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof(bits));
  numbers_[part].push_back(bits);
  stamps_.push_back(bits);
}

void MeshIdentity::AddBytes(Part part, HostColumn<std::uint8_t> rows) {
  AddNumber(part, static_cast<double>(rows.Rows()));
  AddNumber(part, rows.Width());
  arrays_.emplace_back(part, std::move(rows));
}

MeshFingerprint MeshIdentity::Fingerprint() const {
  const ProfiledStep step("fingerprint mesh");
  const Stopwatch watch;
  std::vector<Chunk> chunks;
  for (const auto& [part, array] : arrays_) {
    const std::size_t chunkRows = DivideRoundingUp(kMebibyte, array.Width());
    for (std::size_t first = 0; first < array.Rows(); first += chunkRows) {
      chunks.push_back({part, &array, first, std::min(chunkRows, array.Rows() - first)});
    }
  }
  std::vector<std::uint64_t> hashes(chunks.size());
  RunChunks(chunks.size(), 1, [&](std::size_t i, std::size_t) { hashes[i] = HashOf(chunks[i]); });
  auto words = numbers_;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    words[chunks[i].part].push_back(hashes[i]);
  }
  Timings& times = Run::Current().Times();
  times.convert += watch.Seconds();
  times.moving += watch.Seconds();
  const auto hashOf = [&](Part part) {
    return XXH3_64bits(words[part].data(), words[part].size() * sizeof(std::uint64_t));
  };
  return {hashOf(kTopology), hashOf(kGeometry), hashOf(kLabels)};
}

} // namespace gyre
