#include "Runtime/Filters/Core/Pipeline.h"

#include "Core/Exec/Error.h"
#include "Core/Exec/Run.h"
#include "Runtime/Interface/Translation.h"

#include <algorithm>

namespace gyre {

std::optional<double> Pipeline::AskedTime() const {
  return OptionalTime(host_.time);
}

double Pipeline::TimeToShow(double otherwise) {
  if (!timeToShow_) {
    timeToShow_ = AskedTime() ? AskedTime() : Input().time;
  }
  timeToShow_ = Ranks().OfFirstRank(timeToShow_.value_or(otherwise));
  return *timeToShow_;
}

TimeSteps Pipeline::StepsOf(int port) const {
  if (Connections(port) == 0) {
    return TimeSteps();
  }
  const GyreInput& input = host_.inputs[port];
  return input.is_continuous != 0 && input.time_count == 2
             ? TimeSteps::Continuous(input.times[0], input.times[1])
             : TimeSteps(std::vector<double>(input.times, input.times + input.time_count));
}

const Data& Pipeline::Read(int port, int connection, std::optional<double> time) {
  if (connection >= Connections(port)) {
    throw Error(Text("Nothing is connected to input ", port, "."));
  }
  inputs_.erase({port, connection});
  GyreData data{};
  if (host_.read_input(host_.self, port, connection, time.value_or(kNoTime), &data) == 0) {
    throw Error(time ? Text("The input failed at time ", *time, ".") : "The input could not be read.");
  }
  return inputs_[{port, connection}] = FromHost(data);
}

const Data& Pipeline::Input(int port, int connection) {
  const auto known = inputs_.find({port, connection});
  return known != inputs_.end() ? known->second : Read(port, connection, std::nullopt);
}

void Pipeline::MoveInput(int port, double time) {
  // Otherwise the fields of all time steps would pile up.
  Run::Current().Kept().clear();
  // A reader may talk to its other ranks, so none may have left.
  Ranks().Agree();
  // Several inputs may come from one reader.
  inputs_.clear();
  moved_.insert(port);
  Read(port, 0, time);
}

Data Pipeline::ReadCase(const GyreCaseRequest& request) const {
  GyreData data{};
  if (host_.read_case == nullptr || host_.read_case(host_.self, &request, &data) == 0) {
    throw Error("its patches cannot be read");
  }
  return FromHost(data);
}

Output& Pipeline::PassInput(int port) {
  Output& output = Out();
  output.keeps = GYRE_KEEPS_INPUT;
  output.blocks.resize(Input(port).nodes.size());
  return output;
}

bool Pipeline::Deliver() const {
  return std::all_of(outputs_.begin(), outputs_.end(), [&](const auto& entry) {
    const DescribedOutput described(entry.second);
    return host_.write_output(host_.self, entry.first, &described.data) != 0;
  });
}

} // namespace gyre
