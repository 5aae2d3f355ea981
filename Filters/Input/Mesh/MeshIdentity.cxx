#include "Input/Mesh/MeshIdentity.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Run.h"
#include "Core/Math/Hash.h"
#include "Input/ArrayColumns.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataObjectTreeIterator.h>

#include <cstring>

namespace gyre {
namespace {

using on_cpu::Scramble;

constexpr std::size_t kChunkValues = std::size_t{1} << 17;

/// Each step is a bijection of its lane, so no single changed word can go unseen. Eight lanes hide the
/// multiplier's latency, which leaves memory as the limit.
std::uint64_t HashBytes(const void* data, std::size_t size) {
  std::array<std::uint64_t, 8> lanes{1, 2, 3, 4, 5, 6, 7, 8};
  const auto absorb = [&](const char* bytes) {
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      std::uint64_t word = 0;
      std::memcpy(&word, bytes + i * sizeof(word), sizeof(word));
      const std::uint64_t mixed = lanes[i] ^ word;
      lanes[i] = (mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15;
      lanes[i] ^= lanes[i] >> 29;
    }
  };
  const char* bytes = static_cast<const char*>(data);
  std::size_t done = 0;
  for (; done + sizeof(lanes) <= size; done += sizeof(lanes)) {
    absorb(bytes + done);
  }
  std::array<char, sizeof(lanes)> tail{};
  std::copy(bytes + done, bytes + size, tail.begin());
  absorb(tail.data());
  std::uint64_t hash = size;
  for (const std::uint64_t lane : lanes) {
    hash = Scramble(hash ^ lane);
  }
  return hash;
}

struct Chunk {
  vtkDataArray* array;
  std::size_t firstTuple;
  std::size_t tuples;
};

std::uint64_t HashChunk(const Chunk& chunk) {
  vtkDataArray* array = chunk.array;
  const std::size_t width = array->GetNumberOfComponents();
  if (const void* values = ContiguousValues(array)) {
    const std::size_t tupleBytes = width * array->GetDataTypeSize();
    return HashBytes(static_cast<const char*>(values) + chunk.firstTuple * tupleBytes,
                     chunk.tuples * tupleBytes);
  }
  HostColumn<double> column(static_cast<int>(width));
  AppendReals(column, array, array->GetNumberOfTuples());
  std::vector<double> values(chunk.tuples * width);
  column.Read(chunk.firstTuple, chunk.tuples, values.data());
  return HashBytes(values.data(), values.size() * sizeof(double));
}

} // namespace

void MeshIdentity::AddNumber(double number) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof(bits));
  numbers_.push_back(bits);
  stamps_.push_back(bits);
}

void MeshIdentity::AddArray(vtkDataArray* array) {
  AddNumber(array != nullptr ? static_cast<double>(array->GetNumberOfValues()) : -1);
  if (array != nullptr) {
    AddNumber(array->GetDataType());
    AddOwner(array);
    arrays_.emplace_back(array);
  }
}

void MeshIdentity::AddOwner(vtkObject* owner) {
  // A dataset's own GetMTime() would take in its fields, which may change freely.
  stamps_.push_back(owner->vtkObject::GetMTime());
  stamps_.push_back(reinterpret_cast<std::uintptr_t>(owner));
}

void MeshIdentity::AddOwners(vtkDataObject* data) {
  if (data != nullptr) {
    AddOwner(data);
  }
  if (auto* composite = vtkCompositeDataSet::SafeDownCast(data)) {
    const auto nodes = vtk::TakeSmartPointer(composite->NewIterator());
    if (auto* tree = vtkDataObjectTreeIterator::SafeDownCast(nodes)) {
      tree->VisitOnlyLeavesOff();
    }
    for (nodes->InitTraversal(); nodes->IsDoneWithTraversal() == 0; nodes->GoToNextItem()) {
      AddOwner(nodes->GetCurrentDataObject());
    }
  }
}

std::uint64_t MeshIdentity::Fingerprint() const {
  const ProfiledStep step("fingerprint mesh");
  const Stopwatch watch;
  std::vector<Chunk> chunks;
  for (vtkDataArray* array : arrays_) {
    const std::size_t tuples = array->GetNumberOfTuples();
    const std::size_t chunkTuples = DivideRoundingUp(kChunkValues, array->GetNumberOfComponents());
    for (std::size_t first = 0; first < tuples; first += chunkTuples) {
      chunks.push_back({array, first, std::min(chunkTuples, tuples - first)});
    }
  }
  std::vector<std::uint64_t> hashes(chunks.size());
  RunChunks(chunks.size(), 1, [&](std::size_t i, std::size_t) { hashes[i] = HashChunk(chunks[i]); });
  hashes.insert(hashes.end(), numbers_.begin(), numbers_.end());
  Timings& times = Run::Current().Times();
  times.convert += watch.Seconds();
  times.moving += watch.Seconds();
  return HashBytes(hashes.data(), hashes.size() * sizeof(std::uint64_t));
}

} // namespace gyre
