#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/session/runs/focus.h"

namespace blockscope {

/// The second scene of Compare, which a scene's `compare` setting makes from the first.
struct SideB {
    /// What B computes, with its twin as the model where it takes one.
    Scene scene;
    /// Nothing if B cannot be run; `problem` then says why, and each of `fixes` is a change to B that mends it.
    std::optional<Request> request;
    std::string problem;
    std::vector<Fix> fixes;
    /// Whether a model was trained separately for B's wiring, and whether B runs it.
    bool has_twin = false;
    bool uses_twin = false;
};

/// "key=value; key=value". Throws an InputError for a setting or value that B cannot have.
Changes parse_b_changes(std::string_view text);
std::string b_changes_text(const Changes& changes);
/// The scene with its own `compare` laid over it.
Scene with_b_changes(const Scene& scene);

/// Throws an InputError only if `compare` cannot be read.
std::shared_ptr<const SideB> prepare_side_b(Library& library, const Scene& scene, const Request& a);

/// Whether the two sides can differ in this setting. They share the prompt, the number of calls and what is looked at.
bool belongs_to_one_side(std::string_view key);

/// Changes to the whole scene that change only B, only A, or exchange the two.
Changes change_b(const Scene& scene, const Changes& changes);
Changes change_a(const View& view, const Changes& changes);
Changes swap_sides(const View& view);
/// The changes that give B's settings the weights of A's model.
Changes share_weights(const View& view);

/// A setting in which two runs differ, whether the scene or the model gives it.
struct SettingDifference {
    std::string key;
    std::string a;
    std::string b;
};
std::vector<SettingDifference> setting_differences(const Request& a, const Request& b);

/// B's scene and focus, with the cursor and selection that match A's. With no `compare` setting, B is A.
class LinkedView {
public:
    explicit LinkedView(const View& a);
    View view() const { return {scene_, run_, focus_, scheduler_}; }

private:
    const Run& run_;
    Scene scene_;
    Focus focus_;
    Scheduler* scheduler_;
};

/// The same as for the last frame, if the scene is. Only for the thread that draws.
std::shared_ptr<const LinkedView> linked_view(const View& a);

}  // namespace blockscope
