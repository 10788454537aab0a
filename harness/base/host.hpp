// Facts about the host, from Linux.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace podium {

std::string cpu_name();
bool cpu_has(std::string_view flag);
std::string os_name();
std::uint64_t total_memory_bytes();

/// What can still be allocated, within the container's limit if there is one.
std::uint64_t available_memory_bytes();

/// The time that the processors which this process may use have spent on any work, or lost to other guests of
/// their hypervisor. Linux counts it in steps of 10 ms.
double busy_processor_s();

/// Waits until no thread of this process uses the CPU. OpenBLAS's keep spinning for a while after each call.
void wait_until_idle();

}  // namespace podium
