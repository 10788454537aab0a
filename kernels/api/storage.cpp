#include "kernels/api/storage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "kernels/api/requirements.hpp"

namespace podium::api {
namespace {

static_assert(DType{PODIUM_F32} == DType::f32 && DType{PODIUM_F64} == DType::f64 &&
              DType{PODIUM_CF32} == DType::cf32 && DType{PODIUM_CF64} == DType::cf64 &&
              DType{PODIUM_TF32} == DType::tf32 && DType{PODIUM_F16} == DType::f16 &&
              DType{PODIUM_BF16} == DType::bf16);

[[noreturn]] void refuse(const std::string& why) { throw Failure(PODIUM_INVALID_ARGUMENT, why); }

}  // namespace

void require_range(const std::string& name, Index value, Index least, Index most) {
  if (value < least || value > most) {
    refuse(fmt::format("{} is {}, and must be from {} to {}", name, value, least, most));
  }
}

void require_host_pointer(const char* name, const void* pointer) {
  if (pointer != nullptr && is_device_memory(pointer))
    refuse(fmt::format("{} must lie in host memory", name));
}

Storage::Storage(podium_type type, podium_type last_type, podium_order order, Index count)
    : dtype(static_cast<DType>(type)), by_columns(order == PODIUM_COL_MAJOR), count_(count) {
  if (type > last_type && type <= PODIUM_BF16)
    refuse(fmt::format("only podium_gemm takes {}", name_of(dtype)));
  require_range("type", type, PODIUM_F32, last_type);
  require_range("order", order, PODIUM_ROW_MAJOR, PODIUM_COL_MAJOR);
  require_range("count", count, 0);
}

Array Storage::input(const std::string& name, const void* data, Index rows, Index cols, Index ld,
                     Index stride) const {
  return stack(name, matrix(name, data, rows, cols, ld), stride, /*is_output=*/false);
}

Array Storage::output(const std::string& name, void* data, Index rows, Index cols, Index ld,
                      Index stride) const {
  return stack(name, matrix(name, data, rows, cols, ld), stride, /*is_output=*/true);
}

Array Storage::output_vector(const std::string& name, DType element, void* data, Index length,
                             Index stride) const {
  return stack(name, {element, data, 1, length, length}, stride, /*is_output=*/true);
}

Complex64 Storage::scalar(const char* name, const void* pointer, double if_null) const {
  if (pointer == nullptr) return {if_null, 0};
  require_host_pointer(name, pointer);
  return with_type(FloatTypes{}, dtype, [pointer]<class T>() {
    Sum<T> value;
    std::memcpy(&value, pointer, sizeof value);
    return convert<Complex64>(value);
  });
}

Array Storage::matrix(const std::string& name, const void* data, Index rows, Index cols, Index ld) const {
  if (by_columns) std::swap(rows, cols);
  require_range("ld" + name, ld, cols);
  if (rows * ld > most_elements) refuse(name + " is larger than any memory");
  return {dtype, const_cast<void*>(data), rows, cols, std::max<Index>(ld, 1)};
}

Array Storage::stack(const std::string& name, const Array& first, Index stride, bool is_output) const {
  if (first.empty() || count_ == 0) return first;
  if (first.data == nullptr) refuse(name + " is null");
  if (count_ > 1) {
    const auto span = static_cast<Index>(first.span_bytes() / size_of(first.dtype));
    require_range("stride_" + name, stride, is_output ? span : 0, most_elements / (count_ - 1));
  }
  if (count_ == 1 || stride == 0) return first;
  return {first.dtype, first.data, first.rows, first.cols, first.ld, count_, stride};
}

}  // namespace podium::api
