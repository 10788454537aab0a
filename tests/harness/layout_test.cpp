// Where operands lie, what they start as, and how a stray write is found.
#include <gtest/gtest.h>
#include <sys/mman.h>

#include <algorithm>
#include <atomic>

#include "harness/base/parallel.hpp"
#include "harness/core/random.hpp"
#include "harness/core/staging.hpp"

namespace podium {
namespace {

struct Images {
  Images(const std::vector<Operand>& unplaced, const Task& task)
      : layout(unplaced, task), block(layout.bytes), operands(layout, block.data()) {
    fill_uniform(operands, 9);
  }

  Layout layout;
  std::vector<std::byte> block;
  Operands operands;
};

TEST(Layout, SeparatesOperandsByGuardsAndMisalignsOnRequest) {
  const Layout layout({{"A", DType::f16, 3, 5}, {"B", DType::cf64, 7, 2}, {"E", DType::f32, 4, 0}},
                      {.padding = 3, .misalignment = 1, .guard_bytes = 1000});
  std::size_t end = 0;
  for (const PlacedOperand& operand : layout.operands) {
    EXPECT_EQ(operand.ld, operand.cols + 3);
    EXPECT_GE(operand.image_offset, end);
    EXPECT_GE(operand.data_offset, 1000);
    EXPECT_GE(operand.image_bytes - operand.data_offset - operand.data_bytes, 1000);
    EXPECT_EQ((operand.image_offset + operand.data_offset) % 256, size_of(operand.dtype));
    end = operand.image_offset + operand.image_bytes;
  }
  EXPECT_GE(layout.bytes, end);
  EXPECT_EQ(layout.operands[0].data_bytes, (2 * 8 + 5) * 2);
  EXPECT_EQ(layout.operands[2].data_bytes, 0);
}

TEST(Layout, ReachesPastTwoToThe32Elements) {
  constexpr Index n = 70000;
  const Layout layout({{"A", DType::f16, n, n}, {"B", DType::f16, 1, 1}}, {});
  ASSERT_EQ(layout.operands[0].data_bytes, 9'800'000'000);
  void* const addresses = mmap(nullptr, layout.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(addresses, MAP_FAILED);
  const Operands operands(layout, static_cast<std::byte*>(addresses));
  const MatrixView<Half> a = operands.view<Half>(0);
  EXPECT_EQ(a.block(n - 1, n - 1, 1, 1).data - a.data, 4'899'999'999);
  EXPECT_GT(operands.view<Half>(1).data - a.data, 4'900'000'000);
  munmap(addresses, layout.bytes);
}

TEST(Staging, InputsDoNotDependOnPaddingOrThreads) {
  const Images images({{"A", DType::f32, 1, 1}, {"B", DType::f32, 700, 501}}, {.padding = 5});
  const MatrixView<float> b = images.operands.view<float>(1);
  const RandomStream random(9, 1);
  for (Index i = 0; i < b.rows * b.cols; ++i) ASSERT_EQ(b(i / b.cols, i % b.cols), random.uniform<float>(i));
}

TEST(Staging, OutputsPaddingAndGuardsStartAsNanInEveryType) {
  using enum DType;
  for (const DType dtype : {f32, f64, cf32, cf64, tf32, f16, bf16}) {
    const Images images({{"A", dtype, 2, 2}, {"C", dtype, 2, 2, Role::output}}, {.padding = 1});
    with_type(FloatTypes{}, dtype, [&]<class T>() {
      const MatrixView<T> a = images.operands.view<T>(0);
      for (const T x : {a.data[-1], a(0, 2), a(1, 2), images.operands.view<T>(1)(1, 1)}) {
        EXPECT_TRUE(std::isnan(convert<double>(x))) << name_of(dtype);
      }
    });
  }
}

TEST(Staging, EveryByteIsWatchedButTheElementsThatMayChange) {
  for (const Role role : {Role::input, Role::output, Role::in_out, Role::consumed, Role::status}) {
    const Task task{.padding = 2, .misalignment = 1, .guard_bytes = 21};
    const Images staged({{"X", DType::f32, 3, 4, role}}, task);
    Images after({{"X", DType::f32, 3, 4, role}}, task);
    const PlacedOperand& x = staged.operands[0];
    for (std::size_t at = 0; at < x.image_bytes; ++at) {
      const std::size_t index = (at - x.data_offset) / 4;
      const bool is_element = at >= x.data_offset && index < 18 && index % 6 < 4;
      const Verdict on_element = role == Role::input ? Verdict::input_modified : Verdict::passed;
      after.block[at] ^= std::byte{1};
      ASSERT_EQ(find_stray_writes(staged.operands, after.operands).verdict,
                is_element ? on_element : Verdict::memory_error)
          << "byte " << at;
      after.block[at] ^= std::byte{1};
    }
  }
}

TEST(Staging, TheFirstChangeInALargeInputIsNamed) {
  const Images staged({{"A", DType::f64, 900, 700}}, {});
  Images after({{"A", DType::f64, 900, 700}}, {});
  after.operands.view<double>(0)(899, 699) = 0;
  EXPECT_EQ(find_stray_writes(staged.operands, after.operands).reason, "changed the input A[899][699]");
  after.operands.view<double>(0)(10, 3) = 0;
  EXPECT_EQ(find_stray_writes(staged.operands, after.operands).reason, "changed the input A[10][3]");
}

TEST(Parallel, VisitsEveryItemOnce) {
  for (const Index count : {0, 1, 3, 1001}) {
    std::vector<std::atomic<int>> visits(count);
    parallel_for(count, 1'000'000, [&](Index begin, Index end) {
      for (Index i = begin; i < end; ++i) ++visits[i];
    });
    EXPECT_EQ(std::ranges::count_if(visits, [](const auto& n) { return n == 1; }), count);
  }
}

}  // namespace
}  // namespace podium
