// The library that makes a Python interpreter a guest. podium_guest.py is the other side.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <optional>
#include <utility>

#include "harness/worker/guest_server.hpp"
#include "harness/worker/lockdown.hpp"
#include "harness/worker/serve.hpp"

namespace podium {
namespace {

using Interpreter = void (*)(int step, const char* detail);

/// No exception may pass through the interpreter, so it leaves its failure here.
std::optional<Reply> failure;

class Callback final : public Callee {
 public:
  explicit Callback(Interpreter interpreter) : interpreter_(interpreter) {}

  void load() override { take(Step::load); }

  Calls bind(const Binding& binding, const Operands& live, StreamHandle /*stream*/) override {
    std::vector<std::string> arguments;
    for (const auto [is, value] : binding.arguments) {
      if (is != Parameter::Is::operand) {
        arguments.push_back(fmt::to_string(value));
        continue;
      }
      const PlacedOperand& operand = live[value];
      arguments.push_back(fmt::format(R"([{}, "{}", {}, {}, {}])",
                                      reinterpret_cast<std::uintptr_t>(live.data(value)),
                                      name_of(operand.dtype), operand.rows, operand.cols, operand.ld));
    }
    take(Step::bind, fmt::format(R"(["{}", [{}]])", binding.symbol, fmt::join(arguments, ", ")).c_str());
    return {.call = [this] { take(Step::call); }, .prepare = [this] { take(Step::prepare); }};
  }

  void collect() override { take(Step::collect); }

 private:
  enum class Step : std::uint8_t { load, bind, prepare, call, collect };

  void take(Step step, const char* detail = nullptr) const {
    interpreter_(static_cast<int>(step), detail);
    if (const auto failed = std::exchange(failure, std::nullopt))
      throw Failed(failed->verdict, failed->reason);
  }

  Interpreter interpreter_;
};

}  // namespace
}  // namespace podium

using namespace podium;

extern "C" void podium_guest_serve(Interpreter interpreter) {
  serve_guest(-1, std::make_unique<Callback>(interpreter));
}

extern "C" void podium_guest_fail(const char* verdict, const char* reason) {
  failure = Reply{.verdict = find_verdict(verdict).value_or(Verdict::runtime_error), .reason = reason};
}

/// Returns 0, or says why it cannot.
extern "C" int podium_guest_lock_down() {
  try {
    lock_down(false);
    return 0;
  } catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
  }
}
