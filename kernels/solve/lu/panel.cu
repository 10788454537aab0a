// Factorises a tall, narrow panel with partial pivoting in one launch. The panel lives in registers, a row or
// a few to a thread. Rows are not moved: each remembers the position that the exchanges have given it, and is
// written there at the end. The limit is the latency of one election for each column.

#include <map>

#include "kernels/solve/lu/election.cuh"
#include "kernels/solve/lu/pieces.hpp"

namespace podium {
namespace {

constexpr int least_threads = 32 * sending_warps;
constexpr int most_threads = 32 * most_panel_warps;
constexpr int most_grid_blocks = 256;

constexpr std::size_t ballot_bytes(Team team) { return (team == Team::cluster ? 21 : 11) * 1024; }

/// Elements that a thread holds: one row of a full-width panel, or more rows of a narrower one.
template <class T>
constexpr int held = sizeof(T) == 16 ? 16 : 32;

/// Rows a thread, for ever taller panels.
constexpr std::array row_counts = {1, 2, 4, 8};

template <class T, int rows, Team team>
class Panel {
 public:
  static constexpr int width = held<T> / rows;
  static constexpr int pitch = width + 1;
  using Row = Nominee<T, width>;

  /// `staged` holds the block's rows on their way in and out, and collects the finished entries in between.
  __device__ __forceinline__ Panel(MatrixView<T> panel, T* staged, Ballots<Row, team>& ballots,
                                   const Mailbox& mailbox)
      : panel_(panel),
        staged_(staged + warp_index() * 32 * rows * pitch),
        own_(anchored_shared(staged_ + lane_index() * pitch)),
        election_(ballots, mailbox),
        warp_top_(static_cast<int>((blockIdx.x * blockDim.x / 32 + warp_index()) * 32 * rows)),
        upper_(panel.data + lane_index()),
        upper_left_(anchored(records() ? static_cast<int>(panel.cols) - lane_index() : 0)) {}

  /// Whether this is the warp that writes U, and keeps the pivots.
  static __device__ __forceinline__ bool records() {
    return blockIdx.x == 0 && threadIdx.x / 32 == blockDim.x / 32 - 1;
  }

  /// A warp loads its rows with lanes along the rows, which coalesces, and then takes them a lane a row.
  __device__ __forceinline__ void load() {
    const int col = lane_index() % width;
    T values[held<T>];
#pragma unroll
    for (int i = 0; i < held<T>; ++i) {
      const int row = warp_top_ + (i * 32 + lane_index()) / width;
      values[i] = row < panel_.rows && col < panel_.cols ? panel_(row, col) : T{};
    }
#pragma unroll
    for (int i = 0; i < held<T>; ++i) staged_[(i * 32 + lane_index()) / width * pitch + col] = values[i];
    __syncwarp();
#pragma unroll
    for (int r = 0; r < rows; ++r) {
      const int row = warp_top_ + r * 32 + lane_index();
      positions_[r] = row < panel_.rows ? row : -1;
#pragma unroll
      for (int j = 0; j < width; ++j) entries_[r][j] = own(r)[j];
    }
  }

  /// Eliminates columns [begin, end), of which the first has at most `live` entries from it to the right.
  /// Entries shift left by one in each step, so that a rolled loop can keep them in registers.
  template <int live>
  __device__ __forceinline__ void eliminate(int begin, int end) {
#pragma unroll 1
    for (int step = begin; step < end; ++step) {
      const Row& pivot = election_.template hold<live>(entries_, positions_, step);
      const int position = pivot.bid.position;
      eliminate_with<live>(pivot, entries_, positions_, step,
                           [&](int r, T factor) { own(r)[step] = factor; });

      // A row of U is written as soon as it is elected. All blocks have loaded their rows by then.
      if (step < upper_left_) *upper_ = pivot.row[election_.lane];
      upper_ += panel_.ld + 1;
      if (election_.lane == step) {
        pivot_position = position;
        pivot_value = pivot.row[0];
      }
    }
  }

  /// Writes the multipliers to their rows' final positions.
  __device__ __forceinline__ void store() {
    const int col = lane_index() % width;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < held<T>; ++i) {
      const int row = (i * 32 + lane_index()) / width;
      const int position = from_lane(positions_[i / width], row % 32);
      if (col < min(Index{position}, panel_.cols)) panel_(position, col) = staged_[row * pitch + col];
    }
  }

  int pivot_position = 0;  ///< That of the lane's column.
  T pivot_value{};

 private:
  __device__ __forceinline__ T* own(int r) const { return own_ + r * 32 * pitch; }

  MatrixView<T> panel_;
  T* staged_;
  T* own_;
  Election<Row, team> election_;
  int warp_top_;
  T* upper_;
  int upper_left_;  ///< Steps in which this lane writes an entry of U.
  int positions_[rows];
  T entries_[rows][width];
};

template <class T, int rows, Team team>
__global__ void __launch_bounds__(most_threads, 1)
    panel_kernel(Lu<T> lu, Index first, int columns, std::byte* scratch) {
  if constexpr (team != Team::cluster || compiled_arch >= 90) {
    using Own = Panel<T, rows, team>;
    constexpr int half = Own::width / 2;
    __shared__ Ballots<typename Own::Row, team> ballots;
    static_assert(sizeof ballots <= ballot_bytes(team));
    extern __shared__ __align__(16) unsigned char shared[];

    Own panel(lu.a.block(first, first, lu.a.rows - first, columns), reinterpret_cast<T*>(shared), ballots,
              {reinterpret_cast<uint4*>(scratch), static_cast<unsigned>(first + 1)});

    await_previous_kernel();
    admit_next_kernel();
    const std::int32_t earlier_info = first == 0 ? 0 : *lu.info;
    panel.load();
    panel.template eliminate<Own::width>(0, min(columns, half));
    panel.template eliminate<half>(half, columns);
    panel.store();

    // Report the pivots, and the first that is zero or not finite.
    if (!Own::records()) return;
    const bool mine = lane_index() < columns;
    const std::int32_t status = first_status(mine ? status_of(panel.pivot_value, first + lane_index()) : 0);
    if (mine) lu.pivots[first + lane_index()] = static_cast<std::int32_t>(first + panel.pivot_position);
    if (lane_index() == 0 && earlier_info == 0) *lu.info = status;
  }
}

struct Arrangement {
  std::size_t row_count_index;
  Team team;
  int blocks;
  int threads;
};

template <class T>
std::size_t staging_bytes(int threads, int rows) {
  return sizeof(T) * threads * (held<T> + rows);
}

/// The most blocks that one cluster can have here: 16 on a whole H100, fewer on a slice of one.
int cluster_limit() {
  thread_local std::map<const Card*, int> limits;
  const Card& here = card();
  if (const auto known = limits.find(&here); known != limits.end()) return known->second;

  auto* const kernel = panel_kernel<double, row_counts.back(), Team::cluster>;
  const std::size_t bytes = staging_bytes<double>(most_threads, row_counts.back());
  const cudaLaunchConfig_t config{
      .gridDim = largest_cluster, .blockDim = most_threads, .dynamicSmemBytes = bytes};
  int size = 0;
  if (here.arch >= 90 && here.shared_bytes >= bytes + ballot_bytes(Team::cluster)) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)));
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    check(cudaOccupancyMaxPotentialClusterSize(&size, kernel, &config));
  }
  return limits[&here] = std::min(size, largest_cluster);
}

/// One block if that is enough; else a cluster, as wide as can be; else a cooperative grid. With the card to
/// itself, a grid beats a cluster whose panel would be narrower.
template <class T>
Arrangement arrange(Index height, bool has_card) {
  constexpr int most_threads_alone =
      352;  // Beyond this, a cluster is faster than one crowded multiprocessor.
  for (const Team team : {Team::block, Team::cluster, Team::grid}) {
    const int most_blocks = team == Team::block     ? 1
                            : team == Team::cluster ? cluster_limit()
                                                    : std::min(card().multiprocessors, most_grid_blocks);
    const bool only_widest = team == Team::block || (team == Team::cluster && has_card);
    for (std::size_t index = 0; index < (only_widest ? 1 : row_counts.size()) && most_blocks > 0; ++index) {
      const int rows = row_counts.at(index);
      const Index lanes = ceil_div(height, rows);
      const Index fewest = team == Team::block ? 32 : least_threads;
      const Index threads = std::max(round_up(ceil_div(lanes, most_blocks), 32), fewest);
      const bool crowded = team == Team::block && threads > most_threads_alone && cluster_limit() > 0;
      if (crowded || threads > most_threads ||
          staging_bytes<T>(threads, rows) + ballot_bytes(team) > card().shared_bytes)
        continue;
      return {index, team, static_cast<int>(ceil_div(lanes, threads)), static_cast<int>(threads)};
    }
  }
  throw Unsupported("the matrix is too tall for this card's panel kernel");
}

}  // namespace

template <class T>
int panel_width(Index rows, bool has_card) {
  return held<T> / row_counts.at(arrange<T>(rows, has_card).row_count_index);
}

std::size_t panel_scratch_bytes(Index rows) {
  const Index blocks = std::min<Index>(ceil_div(rows, least_threads), most_grid_blocks);
  return 2 * blocks * Mailbox::letters * sizeof(uint4);
}

template <class T>
void factor_panel(const Lu<T>& lu, Index first, int width, bool has_card, std::byte* scratch,
                  StreamHandle stream) {
  const Arrangement shape = arrange<T>(lu.a.rows - first, has_card);
  if (first == 0 && shape.team == Team::grid)
    check(cudaMemsetAsync(scratch, 0, panel_scratch_bytes(lu.a.rows), stream));
  with_index<row_counts.size()>(shape.row_count_index, [&](auto index) {
    constexpr int rows = row_counts[index];
    using Kernel = void (*)(Lu<T>, Index, int, std::byte*);
    const Kernel kernels[] = {panel_kernel<T, 1, Team::block>, panel_kernel<T, rows, Team::cluster>,
                              panel_kernel<T, rows, Team::grid>};
    const Launch how{.blocks = shape.blocks,
                     .threads = static_cast<unsigned>(shape.threads),
                     .stream = stream,
                     .shared_bytes = staging_bytes<T>(shape.threads, rows),
                     .cluster = shape.team == Team::cluster ? shape.blocks : 1,
                     .cooperative = shape.team == Team::grid,
                     .early = first > 0 && shape.team != Team::grid};
    launch(kernels[static_cast<int>(shape.team)], how, lu, first, width, scratch);
  });
}

#define PODIUM_INSTANTIATE(T)               \
  template int panel_width<T>(Index, bool); \
  template void factor_panel(const Lu<T>&, Index, int, bool, std::byte*, StreamHandle);
PODIUM_FOR_BLAS_TYPES(PODIUM_INSTANTIATE)

}  // namespace podium
