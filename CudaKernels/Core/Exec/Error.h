#pragma once

#include "Core/Exec/Types.h"

#include <sstream>
#include <stdexcept>
#include <string>

namespace gyre {

/// Its message reaches the user, so it names the cause and the way out.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The GPU cannot do this work (it is absent, or full), though the CPU might.
class GpuUnavailable : public Error {
public:
  using Error::Error;
};

class GpuOutOfMemory : public GpuUnavailable {
public:
  using GpuUnavailable::GpuUnavailable;
};

class Aborted : public std::exception {};

template <class... Parts>
std::string Text(const Parts&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Takes a double so that products of counts cannot wrap before they are checked.
inline Index CheckedIndex(double count, const char* what) {
  if (count > kMaxIndex) {
    throw Error(Text("This needs ", count, " ", what, " on one rank, past the limit of 2^31 - 1 (", kMaxIndex,
                     "). Use a smaller mesh or more MPI ranks."));
  }
  return static_cast<Index>(count);
}

} // namespace gyre
