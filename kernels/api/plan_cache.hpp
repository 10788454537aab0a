// The plans of the latest calls. A plan holds addresses as well as shapes, but in a loop those recur: the
// library's pool, like a framework's allocator, hands out the same memory again.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <list>

#include "kernels/api/engine.hpp"

namespace podium::api {

/// All that a plan depends on, as words. Those that a call has no use for are zero.
using PlanKey = std::array<std::int64_t, 32>;

template <class... Parts>
PlanKey make_key(const Parts&... parts) {
  PlanKey key{};
  std::size_t size = 0;
  const auto add = [&]<class T>(const T& part) {
    if constexpr (std::is_same_v<T, Array>) {
      for (const Index word :
           {std::bit_cast<Index>(part.data), part.rows, part.cols, part.ld, part.count, part.stride})
        key.at(size++) = word;
    } else if constexpr (std::is_pointer_v<T> || std::is_floating_point_v<T>) {
      key.at(size++) = std::bit_cast<Index>(part);
    } else {
      key.at(size++) = static_cast<Index>(part);
    }
  };
  (add(parts), ...);
  return key;
}

class PlanCache {
 public:
  static constexpr std::size_t capacity = 64;

  /// Null if it is not there.
  Plan* find(const PlanKey& key) {
    const auto found = std::ranges::find(plans_, key, &Entry::first);
    if (found == plans_.end()) return nullptr;
    plans_.splice(plans_.begin(), plans_, found);
    return &found->second;
  }

  /// It may push out the plan that has gone unused for longest.
  Plan& add(const PlanKey& key, Plan plan) {
    if (plans_.size() == capacity) plans_.pop_back();
    return plans_.emplace_front(key, std::move(plan)).second;
  }

 private:
  using Entry = std::pair<PlanKey, Plan>;
  std::list<Entry> plans_;
};

}  // namespace podium::api
