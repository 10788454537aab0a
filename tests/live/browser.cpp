#include "tests/live/browser.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "harness/base/process.hpp"
#include "harness/results/json_writer.hpp"
#include "tests/program/driver.hpp"

namespace podium::driver {
namespace {

std::string json_of(std::string_view text) {
  JsonWriter json(0);
  json.value(text);
  return std::move(json).text();
}

/// Its ends for reading and for writing.
std::array<FileDescriptor, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("make a pipe");
  return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

}  // namespace

Browser::Browser(const std::filesystem::path& profile) {
  auto [its_commands, commands] = make_pipe();
  auto [replies, its_replies] = make_pipe();
  const CapturedOutput log;
  process_ =
      spawn({{"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage",
              "--no-proxy-server", "--disable-background-networking", "--disable-component-update",
              "--remote-debugging-pipe", "--user-data-dir=" + profile.string(), "about:blank"}},
            {{1, log.descriptor()}, {2, log.descriptor()}, {3, its_commands.get()}, {4, its_replies.get()}});
  commands_ = std::move(commands);
  replies_ = std::move(replies);
  its_replies = FileDescriptor();
  const std::string target = call("Target.createTarget", R"({"url": "about:blank"})").at("targetId").string();
  tab_ = call("Target.attachToTarget", fmt::format(R"({{"targetId": "{}", "flatten": true}})", target))
             .at("sessionId")
             .string();
  call("Runtime.enable");
}

Browser::~Browser() {
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

std::string Browser::receive() {
  for (std::array<char, 4096> piece{}; received_.find('\0') == std::string::npos;) {
    const ssize_t count = ::read(replies_.get(), piece.data(), piece.size());
    if (count <= 0) throw std::runtime_error("the browser has gone");
    received_.append(piece.data(), count);
  }
  std::string message = received_.substr(0, received_.find('\0'));
  received_.erase(0, message.size() + 1);
  return message;
}

contest::JsonNode Browser::call(const std::string& method, const std::string& parameters) {
  const std::string command = fmt::format(R"({{"id": {}, "method": "{}", "params": {}{}}})", ++calls_, method,
                                          parameters, tab_.empty() ? "" : R"(, "sessionId": ")" + tab_ + '"');
  if (::write(commands_.get(), command.c_str(), command.size() + 1) < 0)
    throw_system_error("reach the browser");
  for (;;) {
    const contest::JsonNode message = contest::parse_json(receive(), "the browser's reply");
    if (const auto error = message.find("error")) throw std::runtime_error(method + ": " + error->text());
    if (message.find("id")) return message.at("result");
    if (message.at("method").string() == "Runtime.exceptionThrown") exceptions += message.text();
  }
}

std::string Browser::value_of(const std::string& expression) {
  const contest::JsonNode result =
      call("Runtime.evaluate", R"({"expression": )" + json_of(expression) + "}").at("result");
  return result.find("value").value_or(result).text();
}

bool Browser::awaits(const std::string& expression) {
  return eventually([&] { return value_of(expression) == "true"; });
}

void Browser::press(const std::string& key) {
  const char* const facts =
      key == "Tab" ? R"("windowsVirtualKeyCode": 9)" : R"("windowsVirtualKeyCode": 13, "text": "\r")";
  for (const char* type : {"keyDown", "keyUp"})
    call("Input.dispatchKeyEvent", fmt::format(R"({{"type": "{}", "key": "{}", {}}})", type, key, facts));
}

void Browser::type(const std::string& text) {
  call("Input.insertText", R"({"text": )" + json_of(text) + "}");
}

void Browser::choose_file(const std::filesystem::path& file) {
  const std::string input = call("Runtime.evaluate", R"({"expression": "document.activeElement"})")
                                .at("result")
                                .at("objectId")
                                .string();
  call("DOM.setFileInputFiles",
       fmt::format(R"({{"objectId": {}, "files": [{}]}})", json_of(input), json_of(file.string())));
}

}  // namespace podium::driver
