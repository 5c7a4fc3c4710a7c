#pragma once

#include "app/session/runs/stepping.h"
#include "app/session/session.h"
#include "engine/base/random.h"

namespace blockscope::testing {

/// A starter or a trained model with some settings drawn at random, and the cursor anywhere.
inline Session shaken_session(Random& random) {
    const std::vector<std::string> models{"six",    "serial",         "parallel",      "looped",
                                          "cups-4", "reverse-serial", "english-serial"};
    Session session(Scene(Changes{{"model", models[random.below(std::ssize(models))]}}));
    for (const Setting& setting : all_settings()) {
        const bool explores = setting.computes() || setting.key == "fold" || setting.key == "heads_view" ||
                              setting.key == "residual_heads";
        if (!explores || random.below(4) != 0) continue;
        if (setting.kind == Setting::Kind::Text && setting.key.ends_with("_layers"))
            session.apply({{setting.key, std::array{"1", "2", "1-2"}.at(random.below(3))}});
        if (setting.kind == Setting::Kind::Choice)
            session.apply({{setting.key, setting.choices[random.below(std::ssize(setting.choices))]}});
        if (setting.kind == Setting::Kind::Integer && !setting.key.ends_with("width"))
            session.apply({{setting.key, std::to_string(1 + random.below(3))}});
    }
    if (random.below(3) == 0) session.apply({{"temperature", "1.25"}, {"top_p", "0.95"}});
    session.wait();
    session.apply(move_to(session.view(), random.below(std::ssize(session.view().graph().steps))));
    return session;
}

inline std::string scene_summary(const Scene& scene) {
    std::string text;
    for (const auto& [key, value] : scene.values()) text.append(" --set ").append(key).append("=").append(value);
    return text;
}

}  // namespace blockscope::testing
