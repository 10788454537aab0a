// Everything that registers itself at start-up. Help, tests and tables read it; there is no second list.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/core/variant.hpp"

namespace podium {

class Problem;

/// Measures the peak rate of one of the card's units. Of several with one name, the highest counts.
struct Ceiling {
  std::string name;
  int min_arch = 75;
  std::function<double(StreamHandle)> measure_flops;  ///< 0 if the card lacks the unit.
};

/// Computes a problem's reference on the GPU, from inputs in host memory into host memory.
struct DeviceReference {
  std::string problem;
  std::function<void(const Task&, const Operands&, std::byte*)> compute;
};

/// A GPU library whose version belongs in the record.
struct Library {
  std::string name;
  std::function<std::string()> version;
};

/// Registers the problem and the variants that a file defines. See `add_plugin`.
struct PluginLoader {
  std::function<void(const std::string& path)> load;
};

template <class T>
std::vector<T>& registered() {
  static std::vector<T> all;
  return all;
}

template <class T>
struct Register {
  explicit Register(T entry) { registered<T>().push_back(std::move(entry)); }
};

using RegisterProblem = Register<std::shared_ptr<const Problem>>;

/// Gives the file to every PluginLoader: at once, and again in each worker for built-in variants that starts
/// later. A submission's worker never sees it. This may move the registered variants.
void add_plugin(const std::string& path);
const std::vector<std::string>& plugins();

/// By name.
std::vector<const Problem*> problems();
/// By rung.
std::vector<const Variant*> variants_of(std::string_view problem);

// These throw a UsageError that lists the known names.
const Problem& find_problem(std::string_view name);
const Variant& find_variant(std::string_view problem, std::string_view name);

}  // namespace podium
