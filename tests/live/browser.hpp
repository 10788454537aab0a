// Headless Chromium, driven through its DevTools protocol on a pair of pipes.
#pragma once

#include <filesystem>
#include <string>

#include "harness/base/posix.hpp"
#include "harness/contest/json_node.hpp"

namespace podium::driver {

class Browser {
 public:
  /// It keeps its profile in that folder.
  explicit Browser(const std::filesystem::path& profile);
  Browser(const Browser&) = delete;
  Browser& operator=(const Browser&) = delete;
  ~Browser();

  /// Sends a command to its one tab. `parameters` is JSON. Throws if the command fails.
  contest::JsonNode call(const std::string& method, const std::string& parameters = "{}");
  /// The expression's value, as text.
  std::string value_of(const std::string& expression);
  /// Whether the expression comes true within a minute.
  bool awaits(const std::string& expression);
  /// "Tab" or "Enter".
  void press(const std::string& key);
  void type(const std::string& text);
  /// As the dialogue of the file input that has the focus would.
  void choose_file(const std::filesystem::path& file);

  std::string exceptions;  ///< Those that the page has not caught.

 private:
  std::string receive();

  pid_t process_ = 0;
  FileDescriptor commands_;
  FileDescriptor replies_;
  std::string received_;
  std::string tab_;
  int calls_ = 0;
};

}  // namespace podium::driver
