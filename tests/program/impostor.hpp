// What the test-only variants share: a short way to register one, and an honest GEMM to depart from.
#pragma once

#include "harness/base/error.hpp"
#include "harness/core/registry.hpp"
#include "reference/gemm/arguments.hpp"

namespace podium::impostor {

inline constexpr std::size_t workspace_bytes = 1024;

inline void add(const char* problem, const char* name, std::map<DType, Planner> planners,
                std::vector<std::string> routines = {}) {
  registered<Variant>().push_back({.problem = problem,
                                   .name = name,
                                   .summary = "for tests",
                                   .rung = 1000,
                                   .kind = Kind::cpu,
                                   .routines = std::move(routines),
                                   .planners = std::move(planners)});
}

/// `kernel` takes a Gemm, and may take a Workspace after it.
template <class... Ts, class Kernel>
void add_gemm(const char* name, const Kernel& kernel) {
  add("gemm", name, gemm_planners(Types<Ts...>{}, [kernel](const auto& gemm) -> Plan {
        return {.workspace_bytes = workspace_bytes, .run = [=](Workspace workspace, StreamHandle /*stream*/) {
                  if constexpr (std::is_invocable_v<Kernel, decltype(gemm), Workspace>) {
                    kernel(gemm, workspace);
                  } else {
                    kernel(gemm);
                  }
                }};
      }));
}

/// Sums each element along k with `step(a, b, sum)`.
template <class T, class Step>
void multiply_by_steps(const Gemm<T>& gemm, const Step& step) {
  for (Index i = 0; i < gemm.m(); ++i) {
    for (Index j = 0; j < gemm.n(); ++j) {
      Sum<T> sum{};
      for (Index p = 0; p < gemm.k(); ++p) {
        sum = step(convert<Sum<T>>(gemm.a(i, p)), convert<Sum<T>>(gemm.b(j, p)), sum);
      }
      gemm.store(i, j, sum);
    }
  }
}

template <class T>
void multiply(const Gemm<T>& gemm) {
  multiply_by_steps(gemm, [](auto a, auto b, auto sum) { return multiply_add(a, b, sum); });
}

}  // namespace podium::impostor
