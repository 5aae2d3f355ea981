#pragma once

#include <vtkCPProcessor.h>
#include <vtkNew.h>

#include <array>

/// A rank's part of a uniform grid, with x running fastest.
struct LiveGrid {
  std::array<int, 3> points;
  std::array<double, 3> origin;
  double spacing;
  /// Three values a point. ParaView reads them in place.
  double* velocity;
};

/// Runs a Catalyst script on the solver's memory. The script finds it under the name "grid".
class Adaptor {
public:
  explicit Adaptor(const char* script);
  ~Adaptor();
  Adaptor(const Adaptor&) = delete;
  Adaptor& operator=(const Adaptor&) = delete;

  /// Collective over MPI_COMM_WORLD.
  void Analyse(const LiveGrid& grid, int step, double time);

private:
  vtkNew<vtkCPProcessor> catalyst_;
};
