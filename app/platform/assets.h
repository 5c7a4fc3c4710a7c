#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace blockscope {

/// A file compiled into the program.
struct Asset {
    std::string_view name;
    std::string_view bytes;
};

/// Everything under assets/, named by its path there.
std::span<const Asset> bundled_assets();

/// Empty if there is no such asset.
inline std::string_view find_asset(std::span<const Asset> assets, std::string_view name) {
    const auto found =
        std::find_if(assets.begin(), assets.end(), [&](const Asset& asset) { return asset.name == name; });
    return found == assets.end() ? std::string_view{} : found->bytes;
}

}  // namespace blockscope
