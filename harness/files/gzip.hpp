// gzip, through zlib.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace podium::files {

bool is_gzip(std::string_view bytes);

/// Throws UsageError for an archive that is damaged or holds more than `max_bytes`. One that unpacks to many
/// times its size is measured before anything is allocated for it.
std::string gunzip(std::string_view name, std::string_view bytes, std::uint64_t max_bytes);

std::string gzip(std::string_view bytes);

}  // namespace podium::files
