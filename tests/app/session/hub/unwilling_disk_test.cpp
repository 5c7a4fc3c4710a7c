#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "app/session/hub/pretend_hub.h"
#include "support/catch.h"

namespace blockscope {

TEST_CASE("A download that the disk will not take is refused with its cause", "[hub]") {
    namespace fs = std::filesystem;
    using Catch::Contains;
    const PretendHub hub;
    SECTION("a read-only folder, which does not stop root") {
        fs::permissions(hub.folder.path, fs::perms::owner_read | fs::perms::owner_exec);
        CHECK_THAT(hub.refusal(), Contains(::geteuid() == 0 ? "(not refused)" : "Permission denied"));
    }
    SECTION("a disk that fills up on the way") {
        rlimit usual{};
        ::getrlimit(RLIMIT_FSIZE, &usual);
        const rlimit small{5000, usual.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        ::setrlimit(RLIMIT_FSIZE, &small);
        const std::string message = hub.refusal();
        ::setrlimit(RLIMIT_FSIZE, &usual);
        std::signal(SIGXFSZ, handler);
        CHECK_THAT(message, Contains("cannot be written"));
        hub.download();
        CHECK(hub.has_whole_model());
    }
}

}  // namespace blockscope
