#define GYRE_CUDA_HOST_CODE
#include "Core/Exec/Launch/LaunchGraph.h"

#include "Core/Exec/Cuda/Context.h"
#include "Core/Exec/Gpu.h"

namespace gyre::on_cuda {
namespace {

using Graph = std::unique_ptr<CUgraph_st, cudaError_t (*)(cudaGraph_t)>;

Graph Record(Context& context, const std::function<void()>& launches) {
  const char* what = "recording launches";
  const auto finish = [&context](cudaError_t& status) {
    cudaGraph_t graph = nullptr;
    context.isRecording = false;
    status = cudaStreamEndCapture(context.stream, &graph);
    return Graph(graph, cudaGraphDestroy);
  };
  Check(cudaStreamBeginCapture(context.stream, cudaStreamCaptureModeRelaxed), what);
  context.isRecording = true;
  cudaError_t status = cudaSuccess;
  try {
    launches();
  } catch (...) {
    finish(status);
    cudaGetLastError();
    throw;
  }
  Graph graph = finish(status);
  Check(status, what);
  return graph;
}

std::size_t CountNodes(cudaGraph_t graph) {
  std::size_t count = 0;
  Check(cudaGraphGetNodes(graph, nullptr, &count), "preparing launches");
  return count;
}

/// It fails where the launches differ in more than their arguments.
bool TryUpdate(void* executable, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo ignored{};
  const bool isUpdated =
      cudaGraphExecUpdate(static_cast<cudaGraphExec_t>(executable), graph, &ignored) == cudaSuccess;
  cudaGetLastError();
  return isUpdated;
}

std::shared_ptr<void> Instantiate(cudaGraph_t graph, int gpuIndex) {
  cudaGraphExec_t executable = nullptr;
  Check(cudaGraphInstantiate(&executable, graph, 0), "preparing launches");
  return {executable, [gpuIndex](cudaGraphExec_t own) {
            if (gpu::IsStarted(gpuIndex)) {
              cudaGraphExecDestroy(own);
            }
          }};
}

} // namespace

void LaunchGraph::Run(const char* label, const std::function<void()>& launches) {
  const gyre::Run& run = gyre::Run::Current();
  if (run.IsProfiled()) {
    launches();
    return;
  }
  Context& context = ContextOf(run.GpuIndex());
  if (!isCurrent_) {
    const Graph graph = Record(context, launches);
    const std::size_t nodes = CountNodes(graph.get());
    if (executable_ == nullptr || nodes != nodes_ || !TryUpdate(executable_.get(), graph.get())) {
      executable_ = Instantiate(graph.get(), run.GpuIndex());
      nodes_ = nodes;
    }
    isCurrent_ = true;
  }
  const Launch launch(label);
  Check(cudaGraphLaunch(static_cast<cudaGraphExec_t>(executable_.get()), context.stream),
        "launching a graph");
}

} // namespace gyre::on_cuda
