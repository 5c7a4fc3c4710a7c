#include "app/session/compare/side_b.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/compare/comparison.h"
#include "app/session/compare/gains.h"
#include "app/session/runs/prompts.h"
#include "app/session/runs/stepping.h"
#include "app/session/settings/check_settings.h"
#include "app/session/settings/compare_settings.h"
#include "app/session/settings/learning_settings.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/view_settings.h"
#include "app/session/settings/why_settings.h"
#include "app/session/training/twins.h"
#include "engine/base/limits.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

Changes sided_changes(const Scene& from, const Scene& to) {
    Changes changes;
    for (const Setting& setting : all_settings()) {
        if (belongs_to_one_side(setting.key) && from.text(setting) != to.text(setting))
            changes.push_back({setting.key, to.text(setting)});
    }
    return changes;
}

/// B reads A's tokens or, if it has another vocabulary, A's text.
Change shared_prompt(const Request& a, const NamedModel& b) {
    const Vocabulary& vocabulary = a.source->model.vocabulary;
    const Vocabulary& other = b.model.vocabulary;
    const bool cuts_otherwise =
        other.tokenizer && vocabulary.tokenizer && other.typed_text(a.prompt) != vocabulary.typed_text(a.prompt);
    if (other.tokens != vocabulary.tokens || cuts_otherwise) return setting::prompt.to(vocabulary.typed_text(a.prompt));
    return setting::ids.to(ids_text(a.prompt));
}

/// The library keeps only the checkpoint last opened, and a comparison of two needs both.
ModelPtr open_beside(Library& library, const std::string& name, const NamedModel& open) {
    ModelPtr opened = library.open(name);
    const std::vector<ModelPtr>& models = library.models();
    if (std::none_of(models.begin(), models.end(), [&](const ModelPtr& each) { return each->name == open.name; }))
        library.add(open);
    return opened;
}

Request prepare_beside(Library& library, const Scene& b, const Request& a) {
    const ModelPtr source = open_beside(library, b.get(setting::model), *a.source);
    Scene own = b.with({shared_prompt(a, *source)});
    // B may have another vocabulary.
    if (!own.has(setting::patch)) own.set(setting::source_prompt.reset());
    Request request = prepare(library, own);
    if (request.prompt.size() != a.prompt.size()) {
        throw InputError(fmt::format("B reads the prompt as {} and A as {}, so their rows cannot be matched.",
                                     counted(std::ssize(request.prompt), "token"), a.prompt.size()));
    }
    if (*std::max_element(request.prompt.begin(), request.prompt.end()) >= request.setup.spec.vocabulary)
        throw InputError("The prompt holds a token id that is not in B's vocabulary.");
    const auto bytes = [](const Request& side) {
        return side.estimate.trace_bytes * (side.setup.intervenes() ? 2 : 1);
    };
    if (bytes(a) + bytes(request) > limits::trace_bytes) {
        throw InputError(fmt::format("A and B together would record {} bytes, and the limit is {}.",
                                     grouped(bytes(a) + bytes(request)), grouped(limits::trace_bytes)));
    }
    return request;
}

void look_for_twin(Library& library, SideB& side, const Request& a, bool wanted) {
    const Request& b = side.request.value();
    if (b.setup.spec == b.source->model.spec) return;
    const ModelPtr twin = find_twin(library, *b.source, b.setup.spec);
    side.has_twin = twin && twin != b.source;
    side.uses_twin = side.has_twin && wanted;
    if (!side.uses_twin) return;
    for (const Setting& setting : all_settings()) {
        if (setting.group >= Group::Wiring && setting.group <= Group::Parts) side.scene.set({setting.key, ""});
    }
    side.scene.set(setting::model.to(twin->name));
    side.request = prepare_beside(library, side.scene, a);
}

bool runs_beside(Library& library, const Scene& b, const Fix& fix, const Request& a) {
    try {
        prepare_beside(library, b.with({fix}), a);
        return belongs_to_one_side(fix.key);
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace

std::string b_changes_text(const Changes& changes) {
    std::vector<std::string> pieces;
    for (const Change& change : changes) pieces.push_back(change.key + "=" + change.value);
    return joined(pieces, "; ");
}

bool belongs_to_one_side(std::string_view key) {
    const Setting& setting = setting_named(key);
    return setting.key == setting::model.key || (setting.write && setting.key != setting::backward.key);
}

Changes parse_b_changes(std::string_view text) {
    Changes changes;
    for (const std::string_view piece : split(text, ";")) {
        const std::size_t equals = piece.find('=');
        const std::string_view key = trimmed(piece.substr(0, equals));
        // Lists of edits and gains have semicolons of their own, and no setting is named as a tensor is.
        const bool names_tensor = key.find_first_of(".[") != std::string_view::npos || key == "final_norm";
        if (!changes.empty() && names_tensor) {
            changes.back().value.append("; ").append(piece);
            continue;
        }
        if (equals == std::string_view::npos) {
            throw InputError(fmt::format("\"{}\" in compare cannot be read: write key=value, such as block=parallel.",
                                         excerpt(piece, 80)));
        }
        const Setting& setting = setting_named(key);
        if (!belongs_to_one_side(setting.key))
            throw InputError(fmt::format("compare sets {}, which A and B always share.", setting.key));
        const std::string_view value = trimmed(piece.substr(equals + 1));
        changes.push_back({setting.key, value.empty() ? "" : setting.canonical(value)});
    }
    return changes;
}

Scene with_b_changes(const Scene& scene) {
    return scene.with(parse_b_changes(scene.get(setting::compare)));
}

std::shared_ptr<const SideB> prepare_side_b(Library& library, const Scene& scene, const Request& a) {
    const auto side = std::make_shared<SideB>();
    side->scene = with_b_changes(scene).with({setting::compare.reset()});
    try {
        side->request = prepare_beside(library, side->scene, a);
        look_for_twin(library, *side, a, scene.is(setting::compare_weights, CompareWeights::Twin));
    } catch (const InputError& error) {
        side->request.reset();
        side->problem = error.what();
        for (const Fix& fix : error.fixes()) {
            if (runs_beside(library, side->scene, fix, a)) side->fixes.push_back(fix);
        }
    }
    return side;
}

Changes change_b(const Scene& scene, const Changes& changes) {
    Changes shared;
    Scene b = with_b_changes(scene);
    bool sided = false;
    for (const Change& change : changes) {
        if (belongs_to_one_side(change.key)) {
            b.set(change);
            sided = true;
        } else {
            shared.push_back(change);
        }
    }
    if (sided) shared.push_back(setting::compare.to(b_changes_text(sided_changes(scene, b))));
    return shared;
}

Changes change_a(const View& view, const Changes& changes) {
    if (std::none_of(changes.begin(), changes.end(), [](const Change& one) { return belongs_to_one_side(one.key); }))
        return changes;
    const Scene b = with_b_changes(view.scene);
    Changes all = changes;
    all.push_back(setting::compare.to(b_changes_text(sided_changes(view.scene.with(changes), b))));
    return all;
}

Changes swap_sides(const View& view) {
    if (!view.run.with_b) return {};
    const Scene& b = view.run.request.side_b->scene;
    Changes changes = sided_changes(view.scene, b);
    changes.insert(changes.end(), {setting::compare.to(b_changes_text(sided_changes(b, view.scene))),
                                   setting::compare_weights.reset()});
    const NamedModel& model = view.run.with_b->other->source();
    if (view.scene.has(setting::ids) || model.prompt != view.run.source().prompt)
        changes.push_back(shared_prompt(view.run.request, model));
    return changes;
}

Changes share_weights(const View& view) {
    Changes changes;
    for (const SettingDifference& each : setting_differences(view.run.request, view.run.with_b->other->request)) {
        if (each.key != setting::model.key) changes.push_back({each.key, each.b});
    }
    return {setting::compare.to(b_changes_text(changes)), setting::compare_weights.reset()};
}

std::vector<SettingDifference> setting_differences(const Request& a, const Request& b) {
    std::vector<SettingDifference> found;
    const auto note = [&](const std::string& key, std::string ours, std::string theirs) {
        if (ours != theirs) found.push_back({key, std::move(ours), std::move(theirs)});
    };
    for (const Setting& setting : all_settings()) {
        if (setting.read) note(setting.key, setting.read(a.setup), setting.read(b.setup));
    }
    note(setting::mistake_variant.row().key, a.setup.plan.mistake_variant, b.setup.plan.mistake_variant);
    note(setting::mute.row().key, joined(a.setup.plan.mute, ", "), joined(b.setup.plan.mute, ", "));
    note(setting::edits.row().key, edits_text(a.setup.edits), edits_text(b.setup.edits));
    note(setting::gains.row().key, gains_text(a.setup.gains), gains_text(b.setup.gains));
    note(setting::patch.row().key, joined(a.setup.patches, ", "), joined(b.setup.patches, ", "));
    note(setting::model.row().key, a.source->name, b.source->name);
    return found;
}

LinkedView::LinkedView(const View& a)
    : run_(a.run.with_b ? *a.run.with_b->other : a.run), scene_(a.scene), scheduler_(a.scheduler) {
    if (!a.run.with_b) {
        focus_ = a.focus;
        return;
    }
    scene_.apply(sided_changes(a.scene, a.run.request.side_b->scene));
    scene_.set(setting::compare.reset());
    const Graph& graph = run_.graph();
    const Index call = a.focus.call;
    if (scene_.has(setting::step) && !graph.find(call, scene_.get(setting::step)))
        scene_.set(setting::step.to(graph[matching_step(a.graph(), a.focus.cursor, graph, call)].name));
    scene_.set(setting::head.to(a.focus.head + 1));

    std::vector<CellRef> trail;
    for (const std::string_view address : split(a.scene.get(setting::cell), ">")) {
        std::optional<CellRef> ref = cell_at(graph, call, address);
        if (const std::optional<CellRef> ours = cell_at(a.graph(), call, address); !ref && ours)
            ref = counterpart(a.run.with_b->forward, *ours);
        if (ref) trail.push_back(*ref);
    }
    scene_.set(setting::cell.to(trail_text(graph, trail)));
    focus_ = focus_of(run_, scene_);
}

std::shared_ptr<const LinkedView> linked_view(const View& a) {
    struct Latest {
        mutable Scene scene;
        mutable std::shared_ptr<const LinkedView> view;
    };
    const auto latest = a.run.remember("linked view", [] { return Latest{}; });
    if (!latest->view || latest->scene != a.scene || latest->view->view().scheduler != a.scheduler) {
        latest->view = std::make_shared<LinkedView>(a);
        latest->scene = a.scene;
    }
    return latest->view;
}

}  // namespace blockscope
