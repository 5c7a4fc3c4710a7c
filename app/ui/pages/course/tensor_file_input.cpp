#include "app/ui/pages/course/tensor_file_input.h"

#include <utility>

#include "app/course/exercises/tensor_answers.h"
#include "app/draw/text/prose.h"
#include "app/platform/files.h"
#include "app/ui/widgets/widgets.h"

namespace blockscope {

void TensorFileInput::update(Ui& ui) {
    errands_.follow(ui);
    dialog_.draw(ui);
    if (!ui.opened_tensors.empty()) errands_.send(ui, reading(std::exchange(ui.opened_tensors, "")));
}

Errand TensorFileInput::reading(const Path& path) {
    return errand([path] { return typed_from_file(path); },
                  [this, path](Ui& /*ui*/, std::string typed) {
                      typed_ = std::move(typed);
                      status_ = path.filename().string() + " is ready. Press Check to hand it in.";
                  });
}

void TensorFileInput::ask_to_save(std::string inputs) {
    dialog_.ask({FileRequest::Mode::SaveFile, "Save the inputs", "inputs.safetensors", {".safetensors"}},
                [this, inputs = std::move(inputs)](Ui& /*ui*/, const Path& path) {
                    return errand([inputs, path] { write_file_atomically(path, inputs); },
                                  [this, path](Ui& /*now*/) { status_ = "Saved " + path.string(); });
                });
}

std::optional<std::string> TensorFileInput::cut(Ui& ui, Canvas& canvas, Rect& area, const Question& question) {
    if (wants_inputs_) ask_to_save(input_tensors_file(question));
    Rect row = area.cut_top(control_height, 6);
    const auto pressed = [&](const std::string& label, std::string_view tip, Emphasis emphasis) {
        if (row.w < button_width(label)) row = area.cut_top(control_height, 6);
        return left_button(ui, row, label, tip, emphasis);
    };
    wants_inputs_ = pressed("Save the inputs…", "The tensors that your code starts from.", Emphasis::Plain);
    if (pressed("Choose your file…", "A .safetensors or .npz file. You can also drop it on the window.",
                Emphasis::Plain)) {
        dialog_.ask({FileRequest::Mode::OpenFile, "Your tensors", "", {".safetensors", ".npz"}},
                    [this](Ui& /*now*/, const Path& path) { return reading(path); });
        ui.wake_in(0);
    }
    if (wants_inputs_) ui.wake_in(0);
    const bool handed_in = pressed("Check", "A file that cannot be read costs no attempt.",
                                   typed_.empty() ? Emphasis::Disabled : Emphasis::Strong);
    if (!status_.empty()) cut_paragraph(canvas, area, {{status_, canvas.note()}}, 6);
    if (!handed_in) return std::nullopt;
    status_.clear();
    return std::exchange(typed_, "");
}

}  // namespace blockscope
