#pragma once

#include "app/platform/path.h"
#include "app/session/scene/scene.h"

namespace blockscope {

constexpr Index scene_version = 1;

/// A TOML file of settings, which may not be blank. A model's path in it is taken from the file's own folder.
Scene read_scene(const Path& path);

/// The same from text; `name` is for messages.
Scene parse_scene(std::string_view text, const std::string& name, const Path& folder = {});
/// The same for a text that anyone may have written: see other_servers.h.
Scene parse_received_scene(std::string_view text, const std::string& name, const Path& folder = {});

/// For a scene that was read from a file in `folder`: its model's path is taken from there, or from Hugging Face's
/// cache.
Scene with_paths_resolved(Scene scene, const Path& folder);
/// Names a model in that cache by its path from the cache, which is the same on every computer.
Scene with_cache_paths_short(const Scene& scene);

/// The scene's settings as lines of TOML, in the order of the settings table. A model's path is written relative to
/// `folder` if the model lies inside it, and in full otherwise.
std::string settings_toml(const Scene& scene, const Path& folder = {});
/// A whole scene file. The theme and the size are the reader's own, and are left out.
std::string scene_text(const Scene& scene, const Path& folder = {});
/// Any text as a TOML string on one line, quotes included.
std::string toml_string(std::string_view text);
void write_scene(const Scene& scene, const Path& path);

/// The scene for whatever the user opens: a scene file, or a model's folder or one of its files.
Scene scene_for_path(const Path& path);

}  // namespace blockscope
