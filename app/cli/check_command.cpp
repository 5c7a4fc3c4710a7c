#include "app/cli/command.h"
#include "app/cli/early_limits.h"
#include "app/cli/json_output.h"
#include "app/session/check/check_file.h"
#include "app/session/check/check_words.h"
#include "app/session/runs/number_text.h"

namespace blockscope {
namespace {

/// Up to `size` of `count` places, round `wanted`.
Range places_round(Index wanted, Index size, Index count) {
    size = std::min(size, count);
    return {std::clamp<Index>(wanted - size / 2, 0, count - size), size};
}

/// The corner of both tensors where they are furthest apart.
void print_side_by_side(const Run& run, const CheckedTensor& tensor) {
    const Shape& shape = tensor.ours.shape;
    const Cell& worst = tensor.gap.at;
    const Range rows = places_round(worst.row, 8, shape.rows.size);
    const Range columns = places_round(worst.column, 5, shape.columns.size);
    const bool keys = shape.columns.axis == Axis::Key;
    fmt::print("\n{}{}, {} {}\n", tensor.name,
               shape.planes.axis == Axis::Head ? fmt::format(", head {}", worst.plane + 1) : "",
               keys ? "keys" : "columns", range_text({columns.first + (keys ? 1 : 0), columns.size}));
    fmt::print("{:14}{:<{}}  |  ours\n", "", "  yours", 9 * columns.size);
    for (Index row = rows.first; row < rows.end(); ++row) {
        const auto numbers = [&](const Tensor& of) {
            std::string text;
            for (Index column = columns.first; column < columns.end(); ++column) {
                const Cell cell{worst.plane, row, column};
                text += is_masked_score(tensor.ours.view().at(cell)) ? "   masked"
                                                                     : fmt::format(" {:>8.4f}", of.view().at(cell));
            }
            return text;
        };
        const std::string label = shape.rows.axis == Axis::Token ? fmt::format("{} {}", row + 1, run.token_at(row))
                                                                 : fmt::format("row {}", row);
        fmt::print("{:<14}{}  |{}\n", label, numbers(tensor.theirs), numbers(tensor.ours));
    }
}

void print_check(const Run& run, const TensorCheck& check) {
    fmt::print("{:<36}{:>12}\n", "tensor", "largest gap");
    for (const CheckedTensor& tensor : check.tensors)
        fmt::print("{:<36}{:>12.3g}  {}\n", tensor.name, tensor.gap.largest,
                   tensor.gap.differs ? "differs" : "matches");
    if (const CheckedTensor* first = check.first_difference()) print_side_by_side(run, *first);
    fmt::print("\n{}\n", check_verdict(check));
    for (const std::string& sentence : diagnosis_sentences(check)) fmt::print("{}\n", sentence);
}

Json check_json(const TensorCheck& check) {
    const CheckedTensor* first = check.first_difference();
    const std::optional<Mistake> mistake = check.mistake();
    Json result{{"matches", first == nullptr},
                {"first_difference", first != nullptr ? Json(first->name) : Json()},
                {"diagnosis", mistake ? Json(name_of(*mistake)) : Json()},
                {"mistakes", Json::array()},
                {"tolerance", tolerance_of(check.precision)},
                {"tensors", Json::array()}};
    for (const Diagnosis& found : check.diagnoses) {
        if (mistake) result["mistakes"].push_back({{"id", name_of(found.mistake)}, {"variant", found.variant}});
    }
    for (const CheckedTensor& tensor : check.tensors) {
        result["tensors"].push_back(
            {{"name", tensor.name}, {"matches", !tensor.gap.differs}, {"largest_gap", tensor.gap.largest}});
    }
    return result;
}

class CheckCommand final : public Command {
public:
    CheckCommand() {
        name = "check";
        summary = "Compares tensors that your own code saved with the scene's, and names the mistake.";
        example = "blockscope check --model six --tensors mine.safetensors";
    }

    void declare(Arguments& arguments) override {
        arguments.scene(scene_);
        arguments.text("--tensors", file_, "A .safetensors or .npz file of tensors under the scene's names", true);
        arguments.json(json_);
    }

    int run() override {
        const Scene scene = scene_.scene();
        refuse_before_loading(scene);
        Library library;
        const RunPtr run = finish_on_all_cores(execute(prepare(library, scene)));
        check_references(*run, scene);
        const TensorCheck check = finish_on_all_cores(check_tensor_file(run, file_));
        json_ ? print_json(check_json(check)) : print_check(*run, check);
        return check.first_difference() == nullptr ? 0 : 1;
    }

private:
    SceneArguments scene_;
    std::string file_;
    bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> check_command() {
    return std::make_unique<CheckCommand>();
}

}  // namespace blockscope
