#pragma once

#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Run.h"

namespace gyre::GYRE_BACKEND {

/// A distributed search. Sends each query to the ranks for which concerns(query, rank), where answer(queries)
/// returns an answer for each, both on the device. Then calls take(i, rank, answer) for each answer to query
/// i, in the order of the ranks. Collective.
template <class Answer, class Query, class Concerns, class AnswerAll, class Take>
void QueryRanks(const std::vector<Query>& queries, const Concerns& concerns, const AnswerAll& answer,
                const Take& take) {
  const int rankCount = Ranks().Size();
  std::vector<std::vector<Query>> sent(rankCount);
  std::vector<std::vector<std::size_t>> sources(rankCount);
  for (int rank = 0; rank < rankCount; ++rank) {
    for (std::size_t i = 0; i < queries.size(); ++i) {
      if (concerns(queries[i], rank)) {
        sent[rank].push_back(queries[i]);
        sources[rank].push_back(i);
      }
    }
  }
  const std::vector<std::vector<Query>> received = Ranks().Exchange(std::move(sent));
  const std::vector<Answer> joined = Download(answer(UploadJoined(received).Read()));
  std::vector<std::vector<Answer>> answers;
  auto next = joined.begin();
  for (const std::vector<Query>& ofRank : received) {
    answers.emplace_back(next, next + static_cast<std::ptrdiff_t>(ofRank.size()));
    next += static_cast<std::ptrdiff_t>(ofRank.size());
  }
  answers = Ranks().Exchange(std::move(answers));
  for (int rank = 0; rank < rankCount; ++rank) {
    for (std::size_t i = 0; i < sources[rank].size(); ++i) {
      take(sources[rank][i], rank, answers[rank][i]);
    }
  }
}

} // namespace gyre::GYRE_BACKEND
