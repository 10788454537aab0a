// Inside a submission's worker: loads the library and calls its function. It knows no problem and no seed,
// and has one block of shared memory, which no other worker sees.
#pragma once

#include <memory>
#include <optional>

#include "harness/base/shared_memory.hpp"
#include "harness/worker/sampler.hpp"

namespace podium {

class GuestServer {
 public:
  /// A negative device is the host.
  GuestServer(int device, std::string library) : device_(device), library_(std::move(library)) {}

  Reply answer(const Request& request);

 private:
  Reply load(const Request& request);
  Reply bind(const Request& request);
  void prepare(Binding binding, Executor& executor);
  Reply sample(const Request& request);
  Reply fetch(const Request& request);

  int device_;
  std::string library_;
  void* handle_ = nullptr;
  SharedMemory arena_{FileDescriptor(returned_descriptor)};
  std::unique_ptr<Executor> executor_;
  std::unique_ptr<Executor> host_side_;  ///< For a host-to-host problem.
  std::optional<Sampler> sampler_;
  std::optional<Operands> in_place_;          ///< The operands, if the function works on them in the arena.
  std::optional<std::int64_t> free_at_turn_;  ///< The card's free memory when this turn began.
  std::int64_t kept_on_card_ = 0;
};

}  // namespace podium
