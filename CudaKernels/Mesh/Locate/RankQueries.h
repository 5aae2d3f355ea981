#pragma once

#include "Core/Exec/Memory/Transfer.h"
#include "Core/Exec/Run.h"
#include "Core/Math/Box.h"

namespace gyre::GYRE_BACKEND {

/// For each rank, the queries whose boxes overlap its own, ascending. Successive queries mostly lie close
/// together, so the box of a run rules out most ranks at once.
template <class Query, class BoxOf>
std::vector<std::vector<std::size_t>> RouteQueries(const std::vector<Query>& queries, const BoxOf& boxOf,
                                                   const std::vector<Box>& boundsOfRanks) {
  constexpr std::size_t kRun = 64;
  std::vector<std::vector<std::size_t>> routes(boundsOfRanks.size());
  for (std::size_t first = 0; first < queries.size(); first += kRun) {
    const std::size_t count = std::min(kRun, queries.size() - first);
    Box boxes[kRun];
    Box ofRun;
    for (std::size_t k = 0; k < count; ++k) {
      ofRun += boxes[k] = boxOf(queries[first + k]);
    }
    for (std::size_t rank = 0; rank < routes.size(); ++rank) {
      const std::size_t tested = boundsOfRanks[rank].Overlaps(ofRun) ? count : 0;
      for (std::size_t k = 0; k < tested; ++k) {
        if (boundsOfRanks[rank].Overlaps(boxes[k])) {
          routes[rank].push_back(first + k);
        }
      }
    }
  }
  return routes;
}

/// A distributed search. Sends each query to the ranks whose bounds overlap boxOf(query), where answer(lists)
/// returns the answers to all ranks' lists, end to end. Then calls take(i, rank, answer) for each answer to
/// query i, in the order of the ranks. Collective, and `answer` may be too.
template <class Answer, class Query, class BoxOf, class AnswerAll, class Take>
void QueryRanksOnHost(const std::vector<Query>& queries, const BoxOf& boxOf,
                      const std::vector<Box>& boundsOfRanks, const AnswerAll& answer, const Take& take) {
  const int rankCount = Ranks().Size();
  const std::vector<std::vector<std::size_t>> sources = RouteQueries(queries, boxOf, boundsOfRanks);
  std::vector<std::vector<Query>> sent(rankCount);
  for (int rank = 0; rank < rankCount; ++rank) {
    sent[rank].reserve(sources[rank].size());
    for (const std::size_t i : sources[rank]) {
      sent[rank].push_back(queries[i]);
    }
  }
  const std::vector<std::vector<Query>> received = Ranks().Exchange(std::move(sent));
  const std::vector<Answer> joined = answer(received);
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

/// The same, where answer(queries) reads and returns device memory.
template <class Answer, class Query, class BoxOf, class AnswerAll, class Take>
void QueryRanks(const std::vector<Query>& queries, const BoxOf& boxOf, const std::vector<Box>& boundsOfRanks,
                const AnswerAll& answer, const Take& take) {
  const auto answerLists = [&](const std::vector<std::vector<Query>>& lists) {
    return Download(answer(UploadJoined(lists).Read()));
  };
  QueryRanksOnHost<Answer>(queries, boxOf, boundsOfRanks, answerLists, take);
}

} // namespace gyre::GYRE_BACKEND
