// The arguments of C = A ∘ B, element by element, and the four problems that differ only in the operation.
#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "harness/core/registry.hpp"
#include "reference/elementwise/arithmetic.hpp"

namespace podium {

using ElementwiseTypes = Types<float, double, std::int32_t>;

template <class T>
struct Elementwise {
  MatrixView<const T> a;
  MatrixView<const T> b;
  MatrixView<T> c;

  [[nodiscard]] PODIUM_HD Index count() const { return c.rows * c.cols; }
};

template <class T>
Elementwise<T> elementwise_of(const Operands& operands) {
  return {operands.view<const T>(0), operands.view<const T>(1), operands.view<T>(2)};
}

/// Registers a copy of `variant` for one problem. `plan` takes an Elementwise and the operation.
template <class... Ts, class Operation, class Function>
Register<Variant> register_for(const char* problem, Operation operation, Types<Ts...> types, Variant variant,
                               const Function& plan) {
  variant.problem = problem;
  variant.planners = for_types(types, [plan, operation]<class T>(const Call& call) -> Plan {
    return plan(elementwise_of<T>(call.operands), operation);
  });
  return Register<Variant>(std::move(variant));
}

template <class Function>
std::array<Register<Variant>, 4> register_for_all_four(const Variant& variant, const Function& plan) {
  return {register_for("add", Add{}, ElementwiseTypes{}, variant, plan),
          register_for("sub", Subtract{}, ElementwiseTypes{}, variant, plan),
          register_for("mul", Multiply{}, ElementwiseTypes{}, variant, plan),
          register_for("div", Divide{}, ElementwiseTypes{}, variant, plan)};
}

}  // namespace podium
