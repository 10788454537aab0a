#include "harness/measure/submission.hpp"

#include <fmt/format.h>

#include "harness/results/identity.hpp"

namespace podium {

std::string Submission::entry_name() const {
  return podium::entry_name({.variant = name, .defines = defines});
}

void describe_submission(const Submission& submission, Record& record) {
  record.variant = submission.name;
  record.defines = submission.defines;
  record.source = submission.source;
  record.source_sha256 = submission.source_sha256;
  record.includes_sha256 = submission.includes_sha256;
  record.build_options = submission.build_options;
  record.restricted = !submission.declarations.text.empty();
  record.declarations = submission.declarations.text;
  record.sandboxed = submission.sandboxed;
}

Variant variant_of(const std::shared_ptr<const Submission>& submission, const std::string& problem) {
  const Kind gpu_kind = submission->uses_vendor ? Kind::own_on_vendor : Kind::own;
  Variant variant{.problem = problem,
                  .name = submission->entry_name(),
                  .summary = submission->source,
                  .kind = submission->on_gpu ? gpu_kind : Kind::cpu,
                  .submission = submission};
  if (const auto types = submission->exports.find(problem); types != submission->exports.end()) {
    for (const DType dtype : types->second) variant.planners[dtype] = {};
  }
  return variant;
}

std::string symbol_of(std::string_view problem, DType dtype) {
  return fmt::format("{}_{}", problem, name_of(dtype));
}

}  // namespace podium
