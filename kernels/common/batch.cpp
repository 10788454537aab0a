#include "kernels/common/batch.hpp"

#include "kernels/common/side_stream.hpp"

namespace podium {

Plan side_by_side(std::vector<Plan> plans) {
  constexpr std::size_t most_ways = 8;
  constexpr std::size_t most_bytes = std::size_t{256} << 20U;
  const std::size_t room_bytes =
      round_up(std::ranges::max(plans, {}, &Plan::workspace_bytes).workspace_bytes + 1, Workspace::alignment);
  const std::size_t ways =
      std::clamp<std::size_t>(most_bytes / room_bytes, 1, std::min(most_ways, plans.size()));
  const auto sides = std::make_shared<std::vector<SideStream>>(ways - 1);
  Plan whole{.workspace_bytes = ways * room_bytes, .route = plans.front().route};
  whole.route.name += whole.route.name.empty() ? "member by member" : ", member by member";
  whole.run = [=, members = std::make_shared<std::vector<Plan>>(std::move(plans))](Workspace workspace,
                                                                                   StreamHandle stream) {
    auto* const rooms = workspace.take<std::byte>(0);
    // Streams that a caller's capture has drawn in could serve no other call until it ends.
    cudaStreamCaptureStatus capture{};
    check(cudaStreamIsCapturing(stream, &capture));
    std::vector<StreamHandle> streams = {stream};
    for (std::size_t way = 1; way < ways && capture == cudaStreamCaptureStatusNone; ++way)
      streams.push_back((*sides)[way - 1].fork_from(stream));
    for (std::size_t member = 0; member < members->size(); ++member) {
      const std::size_t way = member % streams.size();
      (*members)[member].run(Workspace(rooms + way * room_bytes), streams[way]);
    }
    for (std::size_t way = 1; way < streams.size(); ++way) (*sides)[way - 1].join(stream);
  };
  return whole;
}

void require_short_loop(const Call& call) {
  constexpr Index longest_loop = 300;
  if (call.task.batch > longest_loop) throw Unsupported("a loop over so many members is not tried");
}

}  // namespace podium
