#include "app/platform/browser.h"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <system_error>
#include <thread>

#include "engine/base/error.h"

namespace blockscope {

void open_in_browser(const std::string& address) {
    std::string program = "xdg-open";
    std::string argument = address;
    const std::array<char*, 3> words{program.data(), argument.data(), nullptr};
    pid_t child = 0;
    if (const int error = posix_spawnp(&child, words[0], nullptr, nullptr, words.data(), environ); error != 0) {
        throw InputError(fmt::format("{} could not be opened, since xdg-open did not start: {}.", address,
                                     std::generic_category().message(error)));
    }
    // It may last as long as the browser does.
    std::thread([child] { waitpid(child, nullptr, 0); }).detach();
}

}  // namespace blockscope
