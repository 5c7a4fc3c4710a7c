#include "ui/picture.h"

#include <stb_image.h>

#include <cstdlib>

namespace blockscope::testing {

Picture::Picture(std::string file) : png(std::move(file)) {
    stbi_uc* pixels = stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(png.data()), static_cast<int>(png.size()),
                                            &width, &height, nullptr, STBI_rgb);
    if (pixels == nullptr) throw std::runtime_error("This is no PNG file.");
    channels.assign(pixels, pixels + std::ptrdiff_t{3} * width * height);
    stbi_image_free(pixels);
}

Picture screenshot(const XServer& server, const std::string& size, const std::vector<std::string>& arguments) {
    std::vector<std::string> words{BLOCKSCOPE_PROGRAM, "--size", size, "--screenshot", server.folder / "shot.png"};
    words.insert(words.end(), arguments.begin(), arguments.end());
    if (const Outcome outcome = server.run(words); outcome.status != 0)
        throw std::runtime_error("No screenshot was made: " + outcome.errors);
    return Picture(server.folder.read("shot.png"));
}

int pixels_apart(const Picture& a, const Picture& b, int levels, int first_row, int end_row) {
    if (a.width != b.width || a.height != b.height) throw std::runtime_error("The pictures differ in size.");
    int count = 0;
    for (int pixel = first_row * a.width; pixel < end_row * a.width; ++pixel) {
        bool apart = false;
        for (int at = 3 * pixel; at < 3 * pixel + 3; ++at)
            apart = apart || std::abs(a.channels[at] - b.channels[at]) > levels;
        count += apart ? 1 : 0;
    }
    return count;
}

}  // namespace blockscope::testing
