#include "harness/device/graph.hpp"

#include "harness/device/resources.hpp"

namespace podium {
namespace {

using Graph = std::unique_ptr<CUgraph_st, Destroyer<cudaGraphDestroy>>;
using ExecutableGraph = std::unique_ptr<CUgraphExec_st, Destroyer<cudaGraphExecDestroy>>;

ExecutableGraph record(const std::function<void(Workspace, StreamHandle)>& run, Workspace workspace) {
  // Whatever the plan forks onto ordinary streams gives way to what it does on this one.
  int highest_priority = 0;
  check(cudaDeviceGetStreamPriorityRange(nullptr, &highest_priority));
  const Stream stream = make_stream(highest_priority);
  cudaGraph_t captured = nullptr;
  check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeRelaxed));
  try {
    run(workspace, stream.get());
  } catch (...) {
    cudaStreamEndCapture(stream.get(), &captured);
    Graph(captured).reset();
    throw;
  }
  check(cudaStreamEndCapture(stream.get(), &captured));
  const Graph graph(captured);
  cudaGraphExec_t executable = nullptr;
  check(cudaGraphInstantiate(&executable, graph.get(), cudaGraphInstantiateFlagUseNodePriority));
  return ExecutableGraph(executable);
}

}  // namespace

Plan replayed(Plan plan) {
  struct Recording {
    ExecutableGraph graph;
    const std::byte* workspace = nullptr;
  };
  plan.run = [run = std::move(plan.run), recording = std::make_shared<Recording>()](Workspace workspace,
                                                                                    StreamHandle stream) {
    const std::byte* const address = workspace.take<std::byte>(0);
    if (!recording->graph || recording->workspace != address) *recording = {record(run, workspace), address};
    check(cudaGraphLaunch(recording->graph.get(), stream));
  };
  return plan;
}

}  // namespace podium
