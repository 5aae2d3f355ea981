#pragma once

#include <string>

namespace gyre {

/// Whether Device "Auto" should take the GPU for work that would take this long on one CPU core.
///
/// Starting CUDA costs more than most single updates. So the CPU works until it has spent as long as the
/// start would take, which never costs more than twice the best choice in hindsight.
bool GpuPays(double coreSeconds, int threads);

/// Counts an update that Auto ran on the CPU, towards starting CUDA.
void NoteCpuUpdate(double seconds);

/// What users see a device called.
std::string CpuLabel(int threads);
std::string GpuLabel(const std::string& card);

} // namespace gyre
