// The method of the 2015 contest's record. For each block: copy it out, allocate, upload, square it with
// tiles in shared memory, download, and copy it back. Every block crosses the bus twice in every sweep, from
// pageable memory and with the card idle, and that is the limit.
#include "harness/core/registry.hpp"
#include "harness/device/launch.cuh"
#include "harness/device/resources.hpp"
#include "reference/blocksquare/arguments.hpp"

namespace podium {
namespace {

constexpr int tile = 32;

__global__ void __launch_bounds__(tile* tile) square_kernel(const double* block, double* square, Index m) {
  __shared__ double left[tile][tile];
  __shared__ double right[tile][tile];
  const Index tiles = ceil_div(m, tile);
  const Index i = blockIdx.x / tiles * tile + threadIdx.y;
  const Index j = blockIdx.x % tiles * tile + threadIdx.x;

  double sum = 0;
  for (Index p = 0; p < m; p += tile) {
    left[threadIdx.y][threadIdx.x] = i < m && p + threadIdx.x < m ? block[i * m + p + threadIdx.x] : 0;
    right[threadIdx.y][threadIdx.x] = j < m && p + threadIdx.y < m ? block[(p + threadIdx.y) * m + j] : 0;
    __syncthreads();
#pragma unroll
    for (int q = 0; q < tile; ++q) sum += left[threadIdx.y][q] * right[q][threadIdx.x];
    __syncthreads();
  }
  if (i < m && j < m) square[i * m + j] = sum / 10;
}

void square_on_card(MatrixView<double> tight, cudaStream_t stream) {
  const Index m = tight.rows;
  const std::size_t bytes = m * m * sizeof(double);
  const DeviceBuffer block(bytes);
  const DeviceBuffer square(bytes);
  check(cudaMemcpyAsync(block.data(), tight.data, bytes, cudaMemcpyHostToDevice, stream));
  launch(square_kernel, {ceil_div(m, tile) * ceil_div(m, tile), {tile, tile}, stream}, block.data<double>(),
         square.data<double>(), m);
  check(cudaMemcpyAsync(tight.data, square.data(), bytes, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
}

void run(const BlockSquare& task, cudaStream_t stream) {
  const Index m = task.blocks.m;
  std::vector<double> storage(m * m);
  const MatrixView<double> tight{storage.data(), m, m, m};
  for (Index sweep = 0; sweep < task.sweeps; ++sweep) {
    for (Index number = 0; number < task.blocks.count(); ++number) {
      const MatrixView<double> block = task.blocks.block(task.a, number);
      copy_matrix(tight, block);
      square_on_card(tight, stream);
      copy_matrix(block, tight);
    }
  }
}

Plan plan(const BlockSquare& task) {
  return {.run = [task](Workspace /*workspace*/, StreamHandle stream) { run(task, stream); },
          .route = {.name = "per_block", .ceiling = "f64"}};
}

const Register<Variant> registration({
    .problem = "blocksquare",
    .name = "per_block",
    .summary = "each block goes to the card and back in each sweep",
    .rung = 10,
    .planners = blocksquare_planners(plan),
});

}  // namespace
}  // namespace podium
