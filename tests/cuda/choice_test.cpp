// What `best` chooses on cards that are not here, by the rates in their data sheets. Planning touches no
// card.
#include <gmock/gmock.h>

#include "kernels/gemm/gemm.hpp"

namespace podium {
namespace {

using testing::StartsWith;

struct DataSheet {
  const char* name;
  int arch;
  int multiprocessors;
  int shared_kib;
  double ghz;
  double f32_tflops, f64_tflops, f16_tflops, int8_tops;  ///< Dense, and f16 with f32 sums.
  double gb_per_s;
  bool splits_f32;

  [[nodiscard]] RatedCard card() const {
    const auto rate = [&](double tera) { return tera * 500 / ghz / multiprocessors; };
    return {
        {arch, multiprocessors, static_cast<std::size_t>(shared_kib) * 1024, 0, 4 * f64_tflops > f32_tflops},
        rate(f32_tflops),
        rate(f64_tflops),
        rate(f16_tflops),
        rate(int8_tops),
        gb_per_s / ghz};
  }
};

// A B200's sheet has its fifth-generation instructions. mma.sync is taken to reach a quarter of those.
constexpr DataSheet sheets[] = {
    {"T4", 75, 40, 64, 1.59, 8.1, 0.25, 65, 130, 320, true},
    {"A100", 80, 108, 163, 1.41, 19.5, 19.5, 312, 624, 1555, true},
    {"RTX3090", 86, 82, 99, 1.7, 35.6, 0.56, 71, 284, 936, false},
    {"RTX4090", 89, 128, 99, 2.52, 82.6, 1.29, 165, 661, 1008, false},
    {"RTX5090", 120, 170, 99, 2.41, 105, 1.64, 210, 838, 1792, false},
    {"B200", 100, 148, 227, 1.96, 75, 37, 2250.0 / 4, 4500.0 / 4, 7700, true},
};

class BestOn : public testing::TestWithParam<DataSheet> {
 protected:
  template <class T>
  static std::string route(Index m, Index n, Index k, const GemmOptions& options = {}) {
    const auto gemm =
        make_gemm<T>({nullptr, m, k, k}, Op::none, {nullptr, k, n, n}, Op::none, {nullptr, m, n, n});
    return plan_best_gemm(gemm, options, GetParam().card()).route.name;
  }

  static bool is_turing() { return GetParam().arch < 80; }
};
INSTANTIATE_TEST_SUITE_P(Cards, BestOn, testing::ValuesIn(sheets),
                         [](const auto& sheet) { return sheet.param.name; });

TEST_P(BestOn, TakesTheTensorCoresForNarrowTypesThatTheyKnow) {
  EXPECT_EQ(route<Half>(16384, 16384, 16384), "mma 128x256");
  EXPECT_THAT(route<BFloat16>(16384, 16384, 16384), StartsWith(is_turing() ? "shared_tiled" : "mma 128x256"));
  EXPECT_THAT(route<Tf32>(16384, 16384, 16384), StartsWith(is_turing() ? "split_f16" : "mma 128x256"));
}

TEST_P(BestOn, TakesSmallTilesAndSplitsKForFewRows) {
  EXPECT_THAT(route<Half>(16, 4096, 4096), StartsWith("mma 64x128"));
  EXPECT_THAT(route<Half>(128, 128, 65536), testing::EndsWith("parts"));
}

TEST_P(BestOn, SplitsF32OnlyWhereThreeProductsAreFaster) {
  const char* const expected = GetParam().splits_f32 ? "split_f16" : "register_tiled";
  EXPECT_THAT(route<float>(4096, 4096, 4096), StartsWith(expected));
  EXPECT_THAT(route<float>(4096, 4096, 4096, {.allow_emulation = false}), StartsWith("register_tiled"));
}

TEST_P(BestOn, TakesInt8ForCf32) { EXPECT_EQ(route<Complex32>(2048, 2048, 2048), "ozaki, 7 moduli"); }

TEST_P(BestOn, ReadsTheMatrixOnceForOneRowOrColumn) {
  EXPECT_EQ(route<float>(8192, 1, 8192), "by vectors");
  EXPECT_THAT(route<Half>(1, 64, 1 << 20), StartsWith("by vectors, k in "));
}

TEST_P(BestOn, TakesInt8ForF64FromAnEarlierSizeWhereF64IsSlow) {
  const char* const native = is_turing() ? "register_tiled" : "dmma";
  EXPECT_THAT(route<double>(2048, 2048, 2048), StartsWith("ozaki"));
  EXPECT_THAT(route<double>(512, 512, 512), StartsWith(GetParam().card().fast_f64 ? native : "ozaki"));
  EXPECT_THAT(route<Complex64>(512, 512, 512), StartsWith(GetParam().card().fast_f64 ? native : "ozaki"));
  EXPECT_THAT(route<double>(2048, 2048, 2048, {.allow_emulation = false}), StartsWith(native));
  EXPECT_THAT(route<double>(32, 32, 32), StartsWith(native));
}

}  // namespace
}  // namespace podium
