#include "app/session/training/snapshots.h"

#include <algorithm>

namespace blockscope {

void take_snapshot_if_due(const Trainer& trainer, std::vector<Snapshot>& snapshots) {
    // Counting parameters is slow beside a tiny model's step.
    if (snapshots.size() > 1 && trainer.steps_taken() % snapshots[1].step != 0) return;
    const Index bytes = count_parameters(trainer.setup().spec) * Index{sizeof(float)};
    const Index room = std::min(max_snapshots, max_snapshot_bytes / bytes);
    if (room == 0) return;
    const Index spacing = (trainer.setup().recipe.steps + room - 1) / room;
    if (trainer.steps_taken() % spacing == 0) snapshots.push_back({trainer.steps_taken(), trainer.weights()});
}

}  // namespace blockscope
