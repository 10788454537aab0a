// NumPy's .npy, versions 1 to 3: either order, either endianness, and every type of number.
#pragma once

#include <cstdint>
#include <string_view>

#include "harness/files/read_options.hpp"
#include "harness/files/reading.hpp"

namespace podium::files {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

Reading read_npy(std::string_view name, std::string_view bytes, std::uint64_t max_bytes,
                 const ReadOptions& options);

}  // namespace podium::files
