#include "app/session/training/snapshots.h"

#include <algorithm>

#include "engine/formats/json_value.h"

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

TrainingHistory parse_history(std::string_view json, std::string_view file, const Weights& finished) {
    const JsonValue recorded = JsonValue::parse(json, file);
    TrainingHistory history;
    for (const JsonValue& point : recorded.at("curve").items())
        history.curve.push_back({point.at("step").integer(), point.at("loss").real(), point.at("accuracy").real()});
    for (const JsonValue& entry : recorded.at("snapshots").items()) {
        Snapshot& snapshot = history.snapshots.emplace_back(Snapshot{entry.at("step").integer()});
        const std::vector<JsonValue> numbers = entry.at("weights").items();
        std::size_t next = 0;
        for (const auto& [name, like] : finished) {
            Tensor tensor(like->shape);
            for (float& value : tensor.values) value = static_cast<float>(numbers.at(next++).real());
            snapshot.weights[name] = std::make_shared<const Tensor>(std::move(tensor));
        }
    }
    return history;
}

}  // namespace blockscope
