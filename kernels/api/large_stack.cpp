#include "kernels/api/large_stack.hpp"

#include <pthread.h>

#include <cstddef>
#include <future>
#include <system_error>

namespace podium::api {

void run_on_large_stack(const std::function<void()>& work) {
  constexpr std::size_t stack_bytes = std::size_t{32} << 20U;
  using Task = std::packaged_task<void()>;
  Task task(work);
  const auto start = [](void* given) -> void* {
    (*static_cast<Task*>(given))();
    return nullptr;
  };

  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &task);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a thread");
  pthread_join(thread, nullptr);
  task.get_future().get();
}

}  // namespace podium::api
