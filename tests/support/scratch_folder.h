#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

namespace blockscope {

/// An empty folder that lasts as long as the test. Its name has an accent and a space, as users' folders do.
class ScratchFolder {
public:
    ScratchFolder() { std::filesystem::create_directory(path); }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path write(std::string_view name, std::string_view bytes) const {
        std::ofstream(path / name, std::ios::binary) << bytes;
        return path / name;
    }

    std::string read(std::string_view name) const {
        std::ostringstream bytes;
        bytes << std::ifstream(path / name, std::ios::binary).rdbuf();
        return bytes.str();
    }

    std::filesystem::path operator/(std::string_view name) const { return path / name; }

    auto entries() const { return std::distance(std::filesystem::directory_iterator(path), {}); }

    const std::filesystem::path path = std::filesystem::temp_directory_path() / u8"blockscope modèle " +=
        std::to_string(std::random_device{}());
};

}  // namespace blockscope
