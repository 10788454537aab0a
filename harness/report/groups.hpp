// A map that keeps its keys in the order of their first use, as a report keeps that of a run.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace podium {

template <class Key, class Value>
class Groups {
 public:
  /// The reference lasts until another key is added.
  Value& operator[](const Key& key) {
    const auto [position, is_new] = positions_.try_emplace(key, items_.size());
    if (is_new) items_.emplace_back(key, Value());
    return items_[position->second].second;
  }

  [[nodiscard]] auto begin() { return items_.begin(); }
  [[nodiscard]] auto end() { return items_.end(); }
  [[nodiscard]] std::size_t size() const { return items_.size(); }

 private:
  std::map<Key, std::size_t> positions_;
  std::vector<std::pair<Key, Value>> items_;
};

/// Without its repetitions.
template <class T>
std::vector<T> distinct(std::vector<T> items) {
  std::set<T> seen;
  std::erase_if(items, [&](const T& item) { return !seen.insert(item).second; });
  return items;
}

}  // namespace podium
