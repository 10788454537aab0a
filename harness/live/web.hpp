// The routes of docs/live-contests.md, on cpp-httplib.
#pragma once

#include <memory>
#include <string>

#include "harness/live/desk.hpp"

namespace podium::contest {

/// It stops when it is destroyed, after the requests that it has begun.
class WebServer {
 public:
  WebServer() = default;
  WebServer(const WebServer&) = delete;
  WebServer& operator=(const WebServer&) = delete;
  virtual ~WebServer() = default;

  /// Answers on threads of its own from now on, and returns its URL.
  virtual std::string start(Desk& desk) = 0;
};

/// Takes the port, or any free one for 0. Throws UsageError, or a MachineError that says what to install.
std::unique_ptr<WebServer> bind_web_server(const std::string& host, int port);

}  // namespace podium::contest
