#pragma once

#include <string>
#include <string_view>

#include "app/session/scene/scene.h"

// A scene as the fragment of the page's address: blockscope.html#model=six&block=parallel. It names no file.
namespace blockscope {

/// Every browser takes an address of this length.
constexpr Index max_link_characters = 1'000'000;

/// The address of the page that links open: its own, or BLOCKSCOPE_PAGE, or else just the page's file name.
std::string page_address();

/// Trained runs must be carried already. Throws an InputError if the scene needs a file, or is too long.
std::string scene_link(const Scene& scene, std::string_view address);

/// Whether a pasted text is a link, sound or not, rather than a scene file's text.
bool is_scene_link(std::string_view text);

/// Throws an InputError that names the setting at fault.
Scene scene_of_link(std::string_view link);

}  // namespace blockscope
