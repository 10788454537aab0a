#include "harness/live/web.hpp"

#include <fmt/format.h>
#include <httplib.h>
#include <sched.h>
#include <strings.h>

#include <thread>

#include "harness/base/error.hpp"
#include "harness/base/format.hpp"
#include "harness/contest/announce.hpp"

namespace podium::contest {
namespace {

using httplib::Request;
using httplib::Response;
using Routed = httplib::Server::HandlerResponse;

constexpr std::size_t connections = 256;
constexpr std::size_t most_files = 64;
/// A client may miss an answer that comes while it still sends. So up to this much is read, and dropped.
constexpr std::uint64_t dropped_bytes = std::uint64_t{32} << 20U;
/// For the form's own lines.
constexpr std::uint64_t form_bytes = most_files << 10U;

/// The library would compress a plain body, and take the processor from a measurement for that.
void send(Response& response, const std::string& type, std::shared_ptr<const std::string> body) {
  const std::size_t bytes = body->size();
  if (bytes == 0) return response.set_content("", type);
  response.set_content_provider(
      bytes, type, [body = std::move(body)](std::size_t from, std::size_t count, httplib::DataSink& sink) {
        return sink.write(body->data() + from, count);
      });
}

void send(Response& response, const std::string& type, std::string body) {
  response.set_header("Cache-Control", "no-store");
  send(response, type, std::make_shared<const std::string>(std::move(body)));
}

void refuse(Response& response, const Refused& refusal) {
  response.status = refusal.status;
  if (refusal.status == 401) response.set_header("WWW-Authenticate", "Bearer");
  if (refusal.retry_after_s > 0) response.set_header("Retry-After", std::to_string(refusal.retry_after_s));
  JsonWriter json(0);
  json.object([&] { json.field("error", std::string_view(refusal.what())); });
  response.set_content(std::move(json).text(), "application/json");
}

Refused too_large(std::uint64_t most_bytes) {
  return {413,
          fmt::format("an upload may have {} KiB, in {}", most_bytes >> 10U, counted(most_files, "file"))};
}

std::uint64_t stated_bytes(const Request& request) {
  return std::strtoull(request.get_header_value("Content-Length").c_str(), nullptr, 10);
}

std::string team_of(const Request& request, const Desk& desk) {
  constexpr std::string_view scheme = "Bearer ";
  const std::string header = request.get_header_value("Authorization");
  const bool is_bearer = strncasecmp(header.c_str(), scheme.data(), scheme.size()) == 0;
  return desk.team_with(is_bearer ? header.substr(scheme.size()) : "");
}

void take_upload(Desk& desk, const Request& request, Response& response, const httplib::ContentReader& read) {
  const std::uint64_t most_bytes = desk.view()->upload_bytes;
  if (stated_bytes(request) > most_bytes + dropped_bytes) throw too_large(most_bytes);
  SentFiles files;
  std::size_t parts = 0;
  std::uint64_t bytes = 0;
  bool is_file = false;
  const auto fits = [&] { return bytes <= most_bytes && parts <= most_files; };
  const auto begin_part = [&](const auto& part) {
    ++parts;
    is_file = part.name == "file" && !part.filename.empty() && fits();
    if (is_file) files.emplace_back(part.filename, "");
    return parts <= 10 * most_files;
  };
  const auto take = [&](const char* data, std::size_t count) {
    bytes += count;
    if (is_file && fits()) files.back().second.append(data, count);
    return bytes <= most_bytes + dropped_bytes;
  };
  const bool has_body = stated_bytes(request) > 0 || request.has_header("Transfer-Encoding");
  const bool is_whole = !has_body || (request.is_multipart_form_data() ? read(begin_part, take) : read(take));

  const std::string team = team_of(request, desk);
  if (!fits() || stated_bytes(request) > most_bytes + form_bytes) throw too_large(most_bytes);
  if (!is_whole) throw Refused(400, "the form is damaged or cut short");
  send(response, "application/json", desk.accept(team, std::move(files)));
  response.status = 202;
}

void send_resource(const Desk& desk, const Request& request, Response& response) {
  const std::shared_ptr<const View> view = desk.view();
  const auto found = view->resources.find(request.path);
  if (found == view->resources.end()) throw Refused(404, "there is no such page");
  const Resource& resource = found->second;
  const std::string tag = '"' + resource.tag + '"';
  response.set_header("ETag", tag);
  response.set_header("Cache-Control", "no-cache");
  if (request.get_header_value("If-None-Match").ends_with(tag)) {
    response.status = 304;
  } else {
    send(response, resource.type, {view, &resource.body});
  }
}

void add_routes(httplib::Server& server, Desk& desk) {
  server.Get("/api/team", [&](const Request& request, Response& response) {
    send(response, "application/json", desk.describe(team_of(request, desk)));
  });
  server.Get("/api/attempts", [&](const Request& request, Response& response) {
    send(response, "application/json", desk.attempts_of(team_of(request, desk)));
  });
  server.Get(R"(/api/attempts/(\d{1,9})/(.{1,255}))", [&](const Request& request, Response& response) {
    send(response, "application/octet-stream",
         desk.source(team_of(request, desk), std::stoi(request.matches[1]), request.matches[2]));
  });
  server.Post("/api/attempts",
              [&](const Request& request, Response& response, const httplib::ContentReader& read) {
                take_upload(desk, request, response, read);
              });
  server.Get("/.*",
             [&](const Request& request, Response& response) { send_resource(desk, request, response); });

  // These come before the library reads a body, or matches a path by recursion.
  server.set_pre_routing_handler([](const Request& request, Response& response) {
    constexpr std::size_t longest_path = 1024;
    // A server may ignore ranges, and the library does not check them against the body.
    const_cast<Request&>(request).ranges.clear();
    if (request.path.size() > longest_path) {
      refuse(response, {414, "the path is too long"});
    } else if (request.method != "GET" && request.method != "HEAD" &&
               (request.method != "POST" || request.path != "/api/attempts")) {
      refuse(response, {405, "only /api/attempts takes more than GET, and it takes POST"});
    } else {
      return Routed::Unhandled;
    }
    return Routed::Handled;
  });
  server.set_exception_handler(
      [](const Request& /*request*/, Response& response, const std::exception_ptr& thrown) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Refused& refusal) {
          refuse(response, refusal);
        } catch (const std::exception& error) {
          announce(fmt::format("Warning: a request failed: {}", error.what()));
          refuse(response, {503, "the server cannot use its disk; try again, and tell the organiser"});
        }
      });
}

class Httplib final : public WebServer {
 public:
  Httplib(const std::string& host, int port) {
    server_.new_task_queue = [] { return new httplib::ThreadPool(connections); };
    // An idle connection would keep one of those threads.
    server_.set_keep_alive_max_count(1).set_keep_alive_timeout(2).set_tcp_nodelay(true);
    server_.set_default_headers({{"X-Content-Type-Options", "nosniff"},
                                 {"Content-Security-Policy",
                                  "default-src 'none'; script-src 'self'; connect-src 'self'; style-src "
                                  "'unsafe-inline'; img-src data:; "
                                  "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"}});
    // By default the library lets a second server share the port.
    server_.set_socket_options([this](int socket) {
      const int yes = 1;
      setsockopt(socket_ = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    const int bound = port == 0                          ? server_.bind_to_any_port(host)
                      : server_.bind_to_port(host, port) ? port
                                                         : -1;
    if (bound < 0)
      throw UsageError(
          fmt::format("cannot listen on port {} of {}; --port and --host choose others", port, host));
    // And it lets only five connections wait.
    listen(socket_, SOMAXCONN);
    url_ = fmt::format("http://{}:{}/", host.find(':') == std::string::npos ? host : '[' + host + ']', bound);
  }

  ~Httplib() override { server_.stop(); }

  std::string start(Desk& desk) override {
    add_routes(server_, desk);
    thread_ = std::jthread([this] {
      // Such a thread never interrupts another on waking, and those that it starts are like it.
      const sched_param unused{};
      sched_setscheduler(0, SCHED_BATCH, &unused);
      server_.listen_after_bind();
    });
    while (!server_.is_running()) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    return url_;
  }

 private:
  httplib::Server server_;
  int socket_ = -1;
  std::string url_;
  std::jthread thread_;
};

}  // namespace

std::unique_ptr<WebServer> bind_web_server(const std::string& host, int port) {
  return std::make_unique<Httplib>(host, port);
}

}  // namespace podium::contest
