#include "Core/Exec/Ranks/GatherPlan.h"

#include <cstring>

namespace gyre::GYRE_BACKEND {
namespace {

Buffer<Index> IdsOf(Span<const Address> addresses) {
  return Tabulate<Index>(
      "list local ids", addresses.Count(), GYRE_LAMBDA(Index i) { return addresses[i].id; });
}

} // namespace

GatherPlan::GatherPlan(Span<const Address> addresses) {
  if (Ranks().Size() == 1) {
    servedIds_ = IdsOf(addresses);
    return;
  }
  std::vector<std::vector<Index>> requests(Ranks().Size());
  for (const Address& address : Download(addresses)) {
    origins_.push_back({address.rank, static_cast<Index>(requests[address.rank].size())});
    requests[address.rank].push_back(address.id);
  }
  std::vector<Index> served;
  for (const std::vector<Index>& request : Ranks().Exchange(std::move(requests))) {
    served.insert(served.end(), request.begin(), request.end());
    servedCounts_.push_back(request.size());
  }
  servedIds_ = Upload(served);
}

void GatherPlan::Route(const void* served, void* fetched, std::size_t valueBytes) const {
  const ProfiledStep step("exchange between ranks");
  const Bytes values =
      Download(Span<const char>(static_cast<const char*>(served), servedIds_.Size() * valueBytes));
  std::vector<Bytes> answers;
  const char* next = values.data();
  for (const std::size_t count : servedCounts_) {
    answers.emplace_back(next, next + count * valueBytes);
    next += count * valueBytes;
  }
  answers = Ranks().Exchange(std::move(answers));
  UploadRows(fetched, origins_.size(), valueBytes, [&](std::size_t first, std::size_t rows, void* out) {
    for (std::size_t row = 0; row < rows; ++row) {
      const Address origin = origins_[first + row];
      std::memcpy(static_cast<char*>(out) + row * valueBytes, &answers[origin.rank][origin.id * valueBytes],
                  valueBytes);
    }
  });
}

} // namespace gyre::GYRE_BACKEND
