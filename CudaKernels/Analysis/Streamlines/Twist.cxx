// The rotation is a running integral, by the trapezoidal rule, along whole lines. Lines are whole only on the
// host, so this runs there.
#include "Analysis/Streamlines/Twist.h"

#include "Core/Exec/Launch/HostThreads.h"
#include "Core/Exec/Memory/DeviceResult.h"
#include "Core/Math/Vec.h"

namespace gyre {
namespace {

using on_cpu::RealRows;
using on_cpu::Vec3;

RealRows RowsOf(const HostArray& array) {
  return {array.memory.get(), array.type, array.width};
}

Vec3 VectorAt(const RealRows& rows, Index row) {
  return {rows.Get(row, 0), rows.Get(row, 1), rows.Get(row, 2)};
}

/// The part of `normal` across the tangent, or any normal where it has none.
Vec3 TransportNormal(const Vec3& normal, const Vec3& tangent) {
  const Vec3 across = normal - tangent * Dot(normal, tangent);
  if (SquaredNorm(across) > 1e-6) {
    return Normalized(across);
  }
  return Normalized(Cross(tangent, std::fabs(tangent[2]) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
}

void TwistLine(const TracedLines& lines, std::size_t line, const Twist& twist) {
  const RealRows times = RowsOf(lines.columns[TracedLines::kTimes]);
  const RealRows velocity = RowsOf(lines.columns[TracedLines::kVelocity]);
  const RealRows vorticity = RowsOf(lines.columns[TracedLines::kVorticity]);
  Vec3 tangent{1, 0, 0};
  Vec3 normal{};
  double rate = 0;
  double rotation = 0;
  for (Index row = lines.firstRows[line]; row < lines.firstRows[line + 1]; ++row) {
    const Vec3 heading = Normalized(VectorAt(velocity, row));
    const double rateBefore = rate;
    rate = Dot(VectorAt(vorticity, row), heading);
    if (row > lines.firstRows[line]) {
      rotation += 0.5 * (rateBefore + rate) * (times.Get(row) - times.Get(row - 1));
    }
    tangent = SquaredNorm(heading) > 0 ? heading : tangent;
    normal = TransportNormal(normal, tangent);
    const Vec3 turned = normal * std::cos(rotation) + Cross(normal, tangent) * std::sin(rotation);
    RowsOf(twist.angularVelocity).Set(row, 0, rate);
    RowsOf(twist.rotation).Set(row, 0, rotation);
    for (int i = 0; i < 3; ++i) {
      RowsOf(twist.normals).Set(row, i, turned[i]);
    }
  }
}

} // namespace

Twist MeasureTwist(const TracedLines& lines) {
  const ProfiledStep step("measure twist");
  const HostArray& like = lines.columns[TracedLines::kVorticity];
  Run& run = Run::Current();
  Twist twist{run.AllocateResult(like.rows, 1, like.type), run.AllocateResult(like.rows, 1, like.type),
              run.AllocateResult(like.rows, 3, like.type)};
  RunChunks(lines.reasons.size(), 256, [&](std::size_t first, std::size_t last) {
    for (std::size_t line = first; line < last; ++line) {
      TwistLine(lines, line, twist);
    }
  });
  return twist;
}

} // namespace gyre
