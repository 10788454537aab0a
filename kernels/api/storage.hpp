// The C interface's pointers and sizes, checked and turned into Arrays. A wrong one throws Failure.
#pragma once

#include "kernels/api/engine.hpp"

namespace podium::api {

/// No memory holds more.
inline constexpr Index most_elements = Index{1} << 54U;

void require_range(const std::string& name, Index value, Index least, Index most = INT32_MAX);
void require_host_pointer(const char* name, const void* pointer);

/// The element type, the storage order and the number of members of one call.
class Storage {
 public:
  Storage(podium_type type, podium_type last_type, podium_order order, Index count = 1);

  /// The memory of rows x cols matrices. Members may share it.
  [[nodiscard]] Array input(const std::string& name, const void* data, Index rows, Index cols, Index ld,
                            Index stride) const;
  /// The same, for members that each need their own.
  [[nodiscard]] Array output(const std::string& name, void* data, Index rows, Index cols, Index ld,
                             Index stride) const;
  [[nodiscard]] Array output_vector(const std::string& name, DType element, void* data, Index length,
                                    Index stride) const;
  [[nodiscard]] Complex64 scalar(const char* name, const void* pointer, double if_null) const;

  const DType dtype;
  const bool by_columns;

 private:
  [[nodiscard]] Array matrix(const std::string& name, const void* data, Index rows, Index cols,
                             Index ld) const;
  [[nodiscard]] Array stack(const std::string& name, const Array& first, Index stride, bool is_output) const;

  Index count_;
};

}  // namespace podium::api
