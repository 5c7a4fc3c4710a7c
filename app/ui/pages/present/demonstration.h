#pragma once

#include <string>
#include <vector>

#include "app/platform/path.h"
#include "app/session/scene/scene.h"

namespace blockscope {

/// A scene, and what a teacher typed for it.
struct CollectedScene {
    Scene scene;
    std::vector<std::string> panels;
    std::string title;
    std::string caption;
    std::string notes;

    bool operator==(const CollectedScene&) const = default;
};

/// A demonstration in the making, as it is kept from one start to the next.
struct SceneCollection {
    std::string title = "My demonstration";
    std::vector<CollectedScene> steps;
    /// The lesson file last written from it, if any.
    std::string saved_as;

    // For a KeptDraft.
    std::string text() const;
    /// Throws an InputError that names the file and the place.
    static SceneCollection read(const Path& path);
    static SceneCollection merged(const SceneCollection& base, const SceneCollection& mine,
                                  const SceneCollection& theirs);

    bool operator==(const SceneCollection&) const = default;
};

/// A lesson file with a step for each scene. No title, caption or note is read as Markdown or as an expression.
/// The scenes' values must not hold "{{".
std::string demonstration_text(const std::string& title, const std::vector<CollectedScene>& steps);

}  // namespace blockscope
