#pragma once

#include "Core/Exec/Dispatch.h"
#include "Core/Exec/Memory/HostMemory.h"
#include "Mesh/HostGrid.h"

#include <array>

namespace gyre {

enum class Flow : std::uint8_t { Abc, Linear, Tornado, Dipole, LambOseen, Deformation, Shear };
enum class TestCells : std::uint8_t { Tetrahedra, Hexahedra, Mixed, Polyhedra, Image };

/// A flow's domain is the cube [low, low + size]^3.
struct FlowDomain {
  double low;
  double size;
};

constexpr FlowDomain DomainOf(Flow flow) {
  switch (flow) {
  case Flow::Abc: return {0, 6.28318530717958647692};
  case Flow::Linear:
  case Flow::Dipole:
  case Flow::LambOseen: return {-1, 2};
  default: return {0, 1};
  }
}

struct TestFlowOptions {
  Flow flow = Flow::Abc;
  TestCells cells = TestCells::Tetrahedra;
  Index resolution = 1;
  /// Each coordinate moves within an interval this wide, in cube edges.
  double jitter = 0;
  /// This piece's cubes are those from `first` up to, not including, `last`. It may be empty.
  std::array<Index, 3> first{};
  std::array<Index, 3> last{};
  ScalarType type = ScalarType::Float64;
};

/// An image has only the velocities.
struct TestFlowResult : HostGrid {
  HostArray pointVelocity;
  HostArray cellVelocity;
};

/// Throws Error where the piece is past Gyre's limits, or cannot fit in memory.
void CheckTestFlowSize(const TestFlowOptions& options);

template <Device>
TestFlowResult MakeTestFlowOn(const TestFlowOptions& options);
template <>
TestFlowResult MakeTestFlowOn<Device::Cpu>(const TestFlowOptions& options);
template <>
TestFlowResult MakeTestFlowOn<Device::Cuda>(const TestFlowOptions& options);

inline TestFlowResult MakeTestFlow(const TestFlowOptions& options) {
  CheckTestFlowSize(options);
  return Dispatch([&](auto device) { return MakeTestFlowOn<device>(options); });
}

} // namespace gyre
