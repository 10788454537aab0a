// All that the server shows, as a turn hands it over. It holds no hidden size.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace podium::contest {

/// What anyone may fetch.
struct Resource {
  std::string type;
  std::string body;
  std::string tag;  ///< Changes with the body.
};

/// One attempt at one problem, for its own team.
struct AttemptView {
  int number = 0;  ///< The ledger's.
  int ordinal = 0;
  int upload = 0;
  bool unjudged = false;  ///< It needs a judgement, and can have one.
  std::string file;
  std::vector<std::string> included;
  std::string submitted;
  std::string problem;
  std::string verdict;
  std::string reason;
  std::string summary;
  std::string feedback;
  double time_ms = 0;
  double speedup = 0;
};

struct TeamView {
  bool withdrawn = false;
  std::string alias;
  std::string extension;
  std::vector<AttemptView> attempts;  ///< Oldest first.
};

struct View {
  std::map<std::string, Resource> resources;  ///< By their paths in a URL.
  std::map<std::string, TeamView> teams;
  std::vector<std::string> warnings;  ///< For the organiser.
  std::set<std::string> rules_files;  ///< Those that contest.json leads to.
  bool takes_python = false;
  std::uint64_t upload_bytes = 0;
  int queued = 0;
  int uploads_per_hour = 0;
  std::int64_t expires = 0;  ///< The Unix time after which an idle judge should take another turn.
};

/// As CBOR, whose strings may hold any bytes.
std::string encode(const View& view);
View decode_view(const std::string& bytes);

}  // namespace podium::contest
