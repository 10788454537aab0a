#include "harness/base/shared_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>

namespace podium {

SharedMemory::SharedMemory() : file_(memfd_create("podium", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  if (file_.get() < 0) throw_system_error("create shared memory");
  // A worker that shrank the memory would crash the parent.
  fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL);
}

SharedMemory::~SharedMemory() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void SharedMemory::reserve(std::size_t bytes) {
  if (bytes <= bytes_) return;
  const auto size = static_cast<off_t>(bytes);
  if (lseek(file_.get(), 0, SEEK_END) < size && ftruncate(file_.get(), size) != 0) {
    throw_system_error("grow shared memory");
  }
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
