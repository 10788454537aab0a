// x += by, with each part of podium/problem.hpp.
#include <podium/problem.hpp>

using namespace podium::own;

Problem podium::own::problem() {
  Problem shift{"shift", {"n"}, {{1}, {7}}};
  shift.operands = [](const Size& size) {
    return std::vector<Operand>{{"x", Type::f32, 1, size[0], Role::in_out}, {"by", Type::i32, 1, 1, Role::input}};
  };
  shift.generate = [](const Data& data, std::uint64_t seed) { data.matrix<std::int32_t>("by")(0, 0) = 1 + seed % 5; };
  shift.reference = [](const Data& data) {
    const Matrix<float> x = data.matrix<float>("x");
    for (Index i = 0; i < data.size[0]; ++i) x.data[i] += data.matrix<std::int32_t>("by")(0, 0);
  };
  shift.verify = [](const Data&, const Data& expected, const Data& answer) {
    return first_difference<float>("x", expected, answer, 1e-6);
  };
  return shift;
}
