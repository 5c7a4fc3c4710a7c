#pragma once

#include <string>
#include <vector>

#include "support/x_server.h"

namespace blockscope::testing {

struct Picture {
    /// From the bytes of a PNG file. Throws if they are none.
    explicit Picture(std::string file);

    std::string png;
    int width = 0;
    int height = 0;
    /// Red, green and blue, row by row.
    std::vector<unsigned char> channels;
};

/// The settled window, by `--screenshot`.
Picture screenshot(const XServer& server, const std::string& size, const std::vector<std::string>& arguments);

/// How many pixels of these rows differ by more than `levels` of 255 in some channel.
int pixels_apart(const Picture& a, const Picture& b, int levels, int first_row, int end_row);

}  // namespace blockscope::testing
