// Stands in for web.cpp where cpp-httplib is missing.
#include "harness/base/error.hpp"
#include "harness/live/web.hpp"

namespace podium::contest {

std::unique_ptr<WebServer> bind_web_server(const std::string& /*host*/, int /*port*/) {
  throw MachineError(
      "this Podium was built without cpp-httplib: install libcpp-httplib-dev, and build it afresh");
}

}  // namespace podium::contest
