// Writes strict JSON straight into a string, since a run rewrites its results after every case.
#pragma once

#include <concepts>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/results/statistics.hpp"

namespace podium {

/// The output may stand inside an HTML script element: '<' is escaped.
class JsonWriter {
 public:
  /// Members of the outermost `indented_levels` objects and arrays get a line each; deeper ones share one.
  explicit JsonWriter(std::size_t indented_levels) : indented_levels_(indented_levels) {}

  template <std::invocable Members>
  void object(const Members& write_members) {
    open('{');
    write_members();
    close('}');
  }

  template <class Range, class WriteItem>
  void array(const Range& items, const WriteItem& write_item) {
    open('[');
    for (const auto& item : items) write_item(item);
    close(']');
  }

  JsonWriter& key(std::string_view name);

  void value(std::string_view text);
  void value(double number);  ///< The shortest digits that read back exactly; null if it is not finite.
  void value(const Interval& interval);

  template <std::integral Integer>
  void value(Integer number) {
    if constexpr (std::same_as<Integer, bool>) {
      literal(number ? "true" : "false");
    } else {
      literal(std::to_string(number));
    }
  }

  template <class T>
  void value(const std::vector<T>& items) {
    array(items, [this](const T& item) { value(item); });
  }

  template <class T>
  void value(const std::map<std::string, T>& members) {
    object([&] {
      for (const auto& [name, member] : members) key(name).value(member);
    });
  }

  /// Leaves the member out if it is empty.
  template <class T>
  void field(std::string_view name, const T& member) {
    if constexpr (requires { member.empty(); }) {
      if (member.empty()) return;
    }
    key(name).value(member);
  }

  template <class T>
  void field(std::string_view name, const std::optional<T>& member) {
    if (member) key(name).value(*member);
  }

  [[nodiscard]] std::string text() && { return std::move(text_) + '\n'; }

 private:
  void begin_item();
  void break_line();
  void literal(std::string_view token);
  void open(char bracket);
  void close(char bracket);

  std::string text_;
  std::size_t indented_levels_;
  std::size_t depth_ = 0;
  bool first_item_ = true;
  bool after_key_ = false;
};

}  // namespace podium
