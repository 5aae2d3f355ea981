#pragma once

#include "Core/ControllerHost.h"
#include "Input/DescribedData.h"

#include <memory>

class vtkAlgorithm;
class vtkInformationVector;

namespace gyre {

/// A GyreHost for one request of VTK's pipeline.
class PipelineHost : public ControllerHost {
public:
  PipelineHost(vtkAlgorithm* filter, vtkMultiProcessController* controller, vtkInformationVector* outputs,
               double time);

  /// From RequestUpdateExtent(), asks of the inputs what the filter plans.
  void RequestInputs(GyreFilter* planner);

  /// Puts back the times that the pipeline asked of the inputs, which a failed update may have changed.
  void RestoreTimes();

  /// The input that the outputs take after.
  int passedPort = 0;

private:
  void DescribeInputs();
  bool ReadInput(int port, int connection, double time, GyreData& data);
  void ReadCase(const GyreCaseRequest& request, GyreData& data);

  vtkAlgorithm* filter_;
  vtkInformationVector* outputs_;
  std::vector<GyreInput> inputs_;
  std::vector<std::vector<double>> times_;
  std::map<int, double> timesBefore_;
  std::map<std::pair<int, int>, std::unique_ptr<DescribedData>> described_;
  std::unique_ptr<DescribedData> case_;
};

} // namespace gyre
