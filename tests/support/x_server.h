#pragma once

#include <chrono>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include "support/program.h"
#include "support/scratch_folder.h"

namespace blockscope::testing {

/// Generous, because the tests share the machine; a passing test never waits this long.
template <class Condition>
void poll_until(const std::string& what, const Condition& condition) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(120);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > end) throw std::runtime_error("Gave up waiting for " + what);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

/// An Xvfb of the test's own, with an empty home folder in `folder`.
class XServer {
public:
    /// `size` is as "1280x720".
    explicit XServer(const std::string& size);

    /// Runs a program on this display.
    Outcome run(const std::vector<std::string>& words) const { return run_program(words, environment); }
    /// Does what a window manager does when the close button of the program's window is clicked.
    void ask_window_to_close() const;
    /// From now on, programs find no system fonts.
    void hide_system_fonts();

    const ScratchFolder folder;
    std::vector<std::string> environment;

private:
    Process server_;
};

}  // namespace blockscope::testing
