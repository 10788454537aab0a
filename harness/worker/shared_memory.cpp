#include "harness/worker/shared_memory.hpp"

#include <sys/mman.h>

namespace podium {

SharedMemory::SharedMemory() : file_(memfd_create("podium", MFD_CLOEXEC)) {
  if (file_.get() < 0) throw_system_error("create shared memory");
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void SharedMemory::reserve(std::size_t bytes) {
  if (bytes <= bytes_) return;
  if (ftruncate(file_.get(), static_cast<off_t>(bytes)) != 0) throw_system_error("grow shared memory");
  map(bytes);
}

void SharedMemory::map(std::size_t bytes) {
  // mremap keeps the pages that are mapped already, which spares faulting each of them in again.
  void* const mapped = data_ == nullptr
                           ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), 0)
                           : mremap(data_, bytes_, bytes, MREMAP_MAYMOVE);
  if (mapped == MAP_FAILED) throw_system_error("map shared memory");
  data_ = static_cast<std::byte*>(mapped);
  bytes_ = bytes;
}

}  // namespace podium
