#include "harness/judge/python_problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <limits>
#include <mutex>
#include <nlohmann/json.hpp>

#include "harness/base/process.hpp"
#include "harness/base/read_file.hpp"
#include "harness/base/sha256.hpp"
#include "harness/base/shared_memory.hpp"
#include "harness/base/unicode.hpp"
#include "harness/core/registry.hpp"
#include "harness/core/staging.hpp"
#include "harness/judge/interpreter.hpp"
#include "harness/judge/python_source.hpp"
#include "harness/judge/refusal.hpp"
#include "harness/worker/channel.hpp"
#include "harness/worker/protocol.hpp"

namespace podium {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

void require(bool condition, std::string_view demand) {
  if (!condition) throw UsageError(fmt::format("the problem needs {}", demand));
}

/// The process in which the file lives. It is stopped between questions, lest its threads spin on a clock.
class Oracle {
 public:
  explicit Oracle(const fs::path& file) {
    std::vector<std::string> words = find_interpreter().command("podium_problem.py");
    for (const char* option : {"--source=", "--text="}) words.push_back(option + file.string());
    words.push_back("--folder=" + file.parent_path().string());
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw_system_error("start Python");
    channel_ = Channel(FileDescriptor(ends[0]));
    const FileDescriptor far_end(ends[1]);
    pid_ = spawn({words}, {{STDOUT_FILENO, STDERR_FILENO},
                           {channel_descriptor, far_end.get()},
                           {staged_descriptor, memory_.descriptor()}});
  }
  Oracle(const Oracle&) = delete;
  Oracle& operator=(const Oracle&) = delete;
  ~Oracle() {
    kill(-pid_, SIGKILL);
    waitpid(pid_, nullptr, 0);
  }

  Json ask(std::string_view question, const Json& arguments) {
    const std::scoped_lock lock(mutex_);
    std::string message = Json::array({question, arguments}).dump();
    channel_.send(message);
    kill(-pid_, SIGCONT);
    if (channel_.receive(message) != Channel::Outcome::message)
      throw UsageError("the problem's interpreter has ended");
    kill(-pid_, SIGSTOP);
    const Json reply = Json::parse(message);
    if (reply.contains("error")) throw UsageError(printable(reply.at("error").get<std::string>()));
    return reply.at("answer");
  }

  /// Has it shape a copy of the inputs with the seed, or else compute their outputs. The next call reuses the
  /// result's memory.
  Operands compute(const Layout& layout, const Shape& shape, const Operands& inputs, const Json& seed) {
    memory_.reserve(layout.bytes + 1);
    Operands shared(layout, memory_.data());
    std::vector<std::ptrdiff_t> offsets;
    for (std::size_t i = 0; i < shared.size(); ++i) {
      parallel_copy(shared.data(i), inputs.data(i), inputs[i].data_bytes);
      offsets.push_back(shared.data(i) - memory_.data());
    }
    ask("compute", Json::array({shape, offsets, seed}));
    return shared;
  }

 private:
  std::mutex mutex_;
  SharedMemory memory_;
  Channel channel_;
  pid_t pid_ = 0;
};

/// Visits each element of an operand as a complex double.
template <class Visit>
void for_each_pair(const Operands& x, const Operands& y, std::size_t operand, const Visit& visit) {
  with_type(AllTypes{}, x[operand].dtype, [&]<class T>() {
    const auto wide = [&](const Operands& from, Index at) {
      const T value = from.view<T>(operand).data[at];
      if constexpr (std::is_integral_v<T>) {
        return Complex64{static_cast<double>(value), 0};
      } else {
        return convert<Complex64>(value);
      }
    };
    for (Index at = 0; at < x[operand].rows * x[operand].cols; ++at) visit(at, wide(x, at), wide(y, at));
  });
}

class ToleranceVerifier final : public Verifier {
 public:
  ToleranceVerifier(const Layout& layout, const Operands& expected, double relative, double absolute)
      : block_(layout.bytes), expected_(layout, block_.data()), relative_(relative), absolute_(absolute) {
    for (std::size_t i = 0; i < expected.size(); ++i) {
      if (!is_result(expected[i].role)) continue;
      parallel_copy(expected_.data(i), expected.data(i), expected[i].data_bytes);
      // An output that nobody has written holds NaN too.
      for_each_pair(expected_, expected_, i, [&](Index /*at*/, Complex64 x, Complex64 /*same*/) {
        if (std::isnan(x.re) || std::isnan(x.im))
          require(false, "a reference without NaN in " + expected[i].name);
      });
    }
  }

  [[nodiscard]] Finding check(const Operands& results) const override {
    Finding finding{.error = 0, .bound = 1};
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!is_result(results[i].role)) continue;
      for_each_pair(results, expected_, i, [&](Index at, Complex64 given, Complex64 right) {
        const double error = error_of(given, right);
        finding.error = std::max(*finding.error, error);
        if (error <= 1 || !finding.passed()) return;
        const auto text = [&](Complex64 x) {
          return is_complex_dtype(results[i].dtype) ? fmt::format("{}{:+}i", x.re, x.im)
                                                    : fmt::to_string(x.re);
        };
        finding.verdict = Verdict::wrong_answer;
        finding.reason = fmt::format("{}[{}][{}] is {}, not {} within rtol {} and atol {}", results[i].name,
                                     at / results[i].cols, at % results[i].cols, text(given), text(right),
                                     relative_, absolute_);
      });
    }
    return finding;
  }

  [[nodiscard]] std::optional<WrongElements> locate_errors(const Operands& results) const override {
    for (std::size_t i = 0; i < results.size(); ++i) {
      if (!is_result(results[i].role)) continue;
      WrongElements found{i};
      for_each_pair(results, expected_, i, [&](Index /*at*/, Complex64 given, Complex64 right) {
        found.wrong.push_back(error_of(given, right) > 1);
      });
      if (std::count(found.wrong.begin(), found.wrong.end(), true) > 0) return found;
    }
    return std::nullopt;
  }

 private:
  /// As a share of the tolerance; infinite for NaN.
  [[nodiscard]] double error_of(Complex64 given, Complex64 right) const {
    if (given == right) return 0;
    const double share = std::hypot(given.re - right.re, given.im - right.im) /
                         (absolute_ + relative_ * std::hypot(right.re, right.im));
    return std::isnan(share) ? std::numeric_limits<double>::infinity() : share;
  }

  std::vector<std::byte> block_;
  Operands expected_;
  double relative_;
  double absolute_;
};

std::vector<Operand> operands_in(const Json& measures) {
  std::vector<Operand> operands;
  for (const Json& operand : measures.at("operands")) {
    const auto type =
        std::ranges::find(dtype_names, operand.at("type").get<std::string>()) - dtype_names.begin();
    operands.push_back({.name = operand.at("name"),
                        .dtype = static_cast<DType>(type),
                        .rows = operand.at("rows"),
                        .cols = operand.at("cols"),
                        .role = operand.at("role") == "input" ? Role::input : Role::output,
                        .tight = true});
  }
  return operands;
}

ProblemInfo describe(Oracle& oracle, const Json& facts) {
  const auto extents = facts.at("extents").get<std::vector<std::string>>();
  const std::vector<Operand> operands = operands_in(oracle.ask("measure", Json::array({facts.at("size")})));
  const std::string contract = printable_lines(facts.at("summary").get<std::string>());
  EntryPoint entry{.contract = contract};
  for (const Operand& operand : operands)
    entry.parameters.push_back(Parameter::operand(operand.name, entry.parameters.size()));
  for (std::size_t i = 0; i < extents.size(); ++i)
    entry.parameters.push_back(Parameter::extent(extents[i], i));
  entry.parameters.push_back(Parameter::stream());
  require(entry.parameters.size() <= most_parameters,
          fmt::format("fewer than {} operands and extents", most_parameters));
  const std::string name = facts.at("name");
  require(std::ranges::none_of(problems(), [&](const Problem* other) { return other->info.name == name; }),
          fmt::format("another 'name', since '{}' is taken", name));
  return {.name = name,
          .summary = contract.substr(0, contract.find('\n')),
          .size_syntax = fmt::to_string(fmt::join(extents, " x ")),
          .types = {operands.front().dtype},
          .error_unit = "tolerance",
          .default_size = fmt::to_string(fmt::join(facts.at("size").get<Shape>(), "x")),
          .timed_pattern = std::string(facts.at("generates") ? "generated" : uniform_pattern),
          .entry_point = std::move(entry)};
}

class PythonProblem final : public Problem {
 public:
  PythonProblem(std::unique_ptr<Oracle> oracle, Json facts)
      : Problem(describe(*oracle, facts)), oracle_(std::move(oracle)), facts_(std::move(facts)) {}

  [[nodiscard]] std::optional<Shape> shape_from(const std::vector<Index>& numbers) const override {
    const std::size_t extents = facts_.at("extents").size();
    Shape shape = numbers.size() == 1 ? Shape(extents, numbers.front()) : numbers;
    if (shape.size() != extents) return std::nullopt;
    measures(shape);
    return shape;
  }

  [[nodiscard]] std::vector<Operand> operands(const Task& task) const override {
    return operands_in(measures(task.shape));
  }

  [[nodiscard]] Work work(const Task& task) const override {
    double bytes = 0;
    for (const Operand& operand : operands(task))
      bytes += static_cast<double>(operand.rows * operand.cols) * static_cast<double>(size_of(operand.dtype));
    return {.flops = measures(task.shape).at("flops"), .bytes = bytes, .reference_bytes = 2 * bytes};
  }

  [[nodiscard]] std::vector<Task> check_cases(DType dtype) const override {
    std::vector<Task> cases;
    for (const Json& size : facts_.at("checks")) cases.push_back(timed_task(*this, dtype, size.get<Shape>()));
    return cases;
  }

  void shape_inputs(const Task& task, std::uint64_t seed, const Operands& inputs) const override {
    const Operands shaped = oracle_->compute(Layout(operands(task), task), task.shape, inputs, seed);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      parallel_copy(inputs.data(i), shaped.data(i), inputs[i].data_bytes);
  }

  [[nodiscard]] std::unique_ptr<Verifier> verifier(const Task& task, const Operands& inputs,
                                                   Checker& /*checker*/) const override {
    return verifier_for(task, inputs);
  }

  /// A tolerance that wide would rank anything.
  void require_strict_tolerance() const {
    for (const Task& task : check_cases(info.types.front())) {
      const Layout layout(operands(task), task);
      std::vector<std::byte> block(layout.bytes);
      const Operands inputs(layout, block.data());
      fill_inputs(*this, task, 1, {}, inputs);
      const std::unique_ptr<Verifier> verifier = verifier_for(task, inputs);
      std::ranges::fill(block, std::byte{});
      if (!verifier->check(inputs).passed()) return;
    }
    throw UsageError("its tolerance passes an answer of zeros, at each size in 'checks'");
  }

 private:
  const Json& measures(const Shape& shape) const {
    const std::scoped_lock lock(mutex_);
    if (!measures_.contains(shape)) measures_.emplace(shape, oracle_->ask("measure", Json::array({shape})));
    return measures_.at(shape);
  }

  [[nodiscard]] std::unique_ptr<Verifier> verifier_for(const Task& task, const Operands& inputs) const {
    const Layout layout(operands(task), task);
    return std::make_unique<ToleranceVerifier>(layout, oracle_->compute(layout, task.shape, inputs, nullptr),
                                               facts_.at("rtol"), facts_.at("atol"));
  }

  std::unique_ptr<Oracle> oracle_;
  Json facts_;
  mutable std::mutex mutex_;
  mutable std::map<Shape, Json> measures_;
};

/// The reference runs as a submission does, but with the user's rights and no limit on memory. Its record
/// names no source, so that reports take it for a built-in variant.
Variant baseline_of(const Problem& problem, const fs::path& file, const std::string& text) {
  const DType dtype = problem.info.types.front();
  Recipe recipe{.source = file,
                .text = fmt::format("{}\n{} = reference\n", text, symbol_of(problem.info.name, dtype))};
  recipe.rules.limits.memory_bytes = std::uint64_t{1} << 50U;
  const auto reference = std::make_shared<Submission>(Submission{.name = "reference",
                                                                 .source_sha256 = sha256_hex(text),
                                                                 .exports = {{problem.info.name, {dtype}}},
                                                                 .limits = recipe.rules.limits});
  try {
    load_python(recipe, *reference);
  } catch (const Refusal& refusal) {
    throw UsageError(printable(refusal.what()));
  }
  Variant baseline = variant_of(reference, problem.info.name);
  baseline.summary = "the problem's own";
  return baseline;
}

}  // namespace

const Problem& load_python_problem(const fs::path& file) {
  const std::string text = read_file(file);
  auto oracle = std::make_unique<Oracle>(file);
  Json facts = oracle->ask("describe", Json::array());
  const auto problem = std::make_shared<const PythonProblem>(std::move(oracle), std::move(facts));
  problem->require_strict_tolerance();
  registered<std::shared_ptr<const Problem>>().push_back(problem);
  registered<Variant>().push_back(baseline_of(*problem, file, text));
  return *problem;
}

}  // namespace podium
