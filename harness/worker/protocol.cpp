#include "harness/worker/protocol.hpp"

#include <nlohmann/json.hpp>

namespace podium {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Complex64, re, im)
// The pattern stays behind.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Task, problem, dtype, shape, op, alpha, beta, padding, misalignment,
                                   guard_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sampling, mode, content, seed, flush, warm_up, calls, settle_s)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Request, verb, task, staged_bytes, returned_bytes, variant, routine,
                                   sampling)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Route, name, ceiling, products)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CardFacts, absence, name, uuid, arch, multiprocessors, memory_bytes,
                                   free_bytes, l2_bytes, libraries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reply, verdict, reason, seconds, workspace_bytes, route, card,
                                   copy_bytes_per_s, peak_flops)

namespace {

std::string one_line(const nlohmann::json& message) {
  return message.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace

std::string encode(const Request& request) { return one_line(request); }
std::string encode(const Reply& reply) { return one_line(reply); }
Request decode_request(std::string_view text) { return nlohmann::json::parse(text).get<Request>(); }
Reply decode_reply(std::string_view text) { return nlohmann::json::parse(text).get<Reply>(); }

}  // namespace podium
