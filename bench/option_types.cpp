#include "bench/option_types.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>

#include "harness/base/error.hpp"

namespace podium {
namespace {

constexpr double most_seconds = 1e6;

void append_items(const std::string& option, const std::string& list, std::vector<std::string>& values) {
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    const std::string item = list.substr(start, end - start);
    const std::size_t first = item.find_first_not_of(' ');
    if (first == std::string::npos) {
      throw UsageError(list.empty() ? option + " is empty; leave it out to get the default"
                                    : fmt::format("{} '{}' has an empty item", option, list));
    }
    values.push_back(item.substr(first, item.find_last_not_of(' ') + 1 - first));
    start = end + 1;
  }
}

}  // namespace

void add_list(CLI::App& app, const std::string& name, std::vector<std::string>& values,
              const std::string& help) {
  const CLI::callback_t read = [name, &values](const CLI::results_t& lists) {
    for (const std::string& list : lists) append_items(name, list, values);
    return true;
  };
  app.add_option(name, read, help)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->type_name("LIST");
}

CLI::Option* add_word(CLI::App& app, const std::string& name, std::string& value, const std::string& help) {
  const CLI::callback_t read = [name, &value](const CLI::results_t& words) {
    value = words.back();
    if (value.empty()) throw UsageError(name + " is empty; leave it out to get the default");
    return true;
  };
  return app.add_option(name, read, help)->type_name("NAME");
}

void add_seconds(CLI::App& app, const std::string& name, double& value, double least,
                 const std::string& help) {
  const CLI::callback_t read = [name, &value, least](const CLI::results_t& words) {
    const std::string& text = words.back();
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error == std::errc() && stop == text.data() + text.size() && value >= least &&
        value <= most_seconds) {
      return true;
    }
    throw UsageError(
        fmt::format("{} '{}' is not a number of seconds from {} to {}", name, text, least, most_seconds));
  };
  app.add_option(name, read, help)->type_name("SECONDS");
}

}  // namespace podium
