#pragma once

#include "Runtime/Output/Output.h"
#include "Runtime/Time/TimeSteps.h"

#include <map>
#include <set>

namespace gyre {

/// A filter's view of its host, for one call: its inputs, the time and the piece that are asked for, and the
/// outputs that it makes.
class Pipeline {
public:
  explicit Pipeline(const GyreHost& host) : host_(host) {}

  const GyreHost& Host() const { return host_; }
  std::optional<double> AskedTime() const;
  /// The asked time; or else the time that input 0 had before it was first moved; or else this. Collective.
  double TimeToShow(double otherwise);
  CellStorage Storage() const { return {host_.wants_face_lists != 0, host_.wants_reversed_wedges != 0}; }

  int Connections(int port) const { return port < host_.input_count ? host_.inputs[port].connections : 0; }
  /// An input that is not connected is steady.
  TimeSteps StepsOf(int port) const;

  /// The input at the time that it has now. Its arrays last until it is moved.
  const Data& Input(int port = 0, int connection = 0);
  /// Brings an input to this time. Collective.
  void MoveInput(int port, double time);
  bool HasMoved(int port) const { return moved_.count(port) > 0; }
  /// As CaseReader.
  Data ReadCase(const GyreCaseRequest& request) const;

  Output& Out(int port = 0) { return outputs_[port]; }
  /// Makes output 0 an input as it is now, and returns it, for arrays to be added. Any but the first must be
  /// `passed` in the description.
  Output& PassInput(int port = 0);
  void ClearOutputs() { outputs_.clear(); }
  /// Hands the outputs to the host, and returns whether it took them.
  bool Deliver() const;

private:
  const Data& Read(int port, int connection, std::optional<double> time);

  const GyreHost& host_;
  std::map<std::pair<int, int>, Data> inputs_;
  std::set<int> moved_;
  std::optional<double> timeToShow_;
  std::map<int, Output> outputs_;
};

} // namespace gyre
