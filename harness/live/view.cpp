#include "harness/live/view.hpp"

#include <nlohmann/json.hpp>

namespace podium::contest {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resource, type, body, tag)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AttemptView, number, ordinal, upload, unjudged, file, included, submitted,
                                   problem, verdict, reason, summary, feedback, time_ms, speedup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TeamView, withdrawn, alias, extension, attempts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(View, resources, teams, warnings, rules_files, takes_python, upload_bytes,
                                   queued, uploads_per_hour, expires)

std::string encode(const View& view) {
  std::string bytes;
  nlohmann::json::to_cbor(view, bytes);
  return bytes;
}

View decode_view(const std::string& bytes) { return nlohmann::json::from_cbor(bytes).get<View>(); }

}  // namespace podium::contest
