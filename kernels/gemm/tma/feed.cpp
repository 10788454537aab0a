#include "kernels/gemm/tma/feed.hpp"

#include <algorithm>
#include <array>

#include "harness/device/card.hpp"
#include "harness/device/check.hpp"
#include "harness/device/driver.hpp"

namespace podium {

CUtensorMap make_tensor_map(const void* data, Index rows, Index cols, Index ld, int element_bytes,
                            int box_rows) {
  static auto* const encode =
      driver_function<decltype(cuTensorMapEncodeTiled)>("cuTensorMapEncodeTiled", 12000);
  if (encode == nullptr) throw Unsupported("the driver has no tensor maps");

  const CUtensorMapDataType type = element_bytes == 1   ? CU_TENSOR_MAP_DATA_TYPE_UINT8
                                   : element_bytes == 2 ? CU_TENSOR_MAP_DATA_TYPE_UINT16
                                   : element_bytes == 4 ? CU_TENSOR_MAP_DATA_TYPE_UINT32
                                                        : CU_TENSOR_MAP_DATA_TYPE_UINT64;
  const std::array extents = {static_cast<cuuint64_t>(cols), static_cast<cuuint64_t>(rows)};
  const auto stride = static_cast<cuuint64_t>(ld * element_bytes);
  const std::array box = {static_cast<cuuint32_t>(row_bytes / element_bytes),
                          static_cast<cuuint32_t>(box_rows)};
  const std::array<cuuint32_t, 2> dense = {1, 1};
  CUtensorMap map;
  const CUresult status = encode(&map, type, 2, const_cast<void*>(data), extents.data(), &stride, box.data(),
                                 dense.data(), CU_TENSOR_MAP_INTERLEAVE_NONE, CU_TENSOR_MAP_SWIZZLE_128B,
                                 CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  if (status != CUDA_SUCCESS)
    throw std::runtime_error("the driver refuses a tensor map: error " + std::to_string(status));
  return map;
}

Feed make_feed(const CUtensorMap& x, const CUtensorMap& y, const FeedExtent& extent, const FeedShape& shape,
               int spared_multiprocessors) {
  constexpr int band_of_tiles = 16;
  const TileOrder order(ceil_div(extent.x_lines, shape.x_lines * shape.cluster),
                        ceil_div(extent.y_lines, shape.y_lines), shape.parts, band_of_tiles / shape.cluster);
  const auto steps = static_cast<int>(extent.steps);
  const int available = std::max((card().multiprocessors - spared_multiprocessors) / shape.cluster, 1);
  const auto for_fewest_waves = static_cast<int>(ceil_div(order.count, ceil_div(order.count, available)));
  const int blocks = shape.gathers ? static_cast<int>(order.count)
                                   : (shape.open_ended ? available : for_fewest_waves) * shape.cluster;
  return {x,
          y,
          order,
          shape.cluster,
          steps,
          ceil_div(steps, shape.parts),
          blocks,
          shape.gathers ? shape.parts : 1,
          shape.x_lines * row_bytes,
          shape.y_lines * row_bytes};
}

}  // namespace podium
