#include <unistd.h>

#include "app/platform/file_size_limit.h"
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
        const std::string message = refusal_of([&] {
            const FileSizeLimit limit(5000);
            hub.download();
        });
        CHECK_THAT(message, Contains("cannot be written"));
        hub.download();
        CHECK(hub.has_whole_model());
    }
}

}  // namespace blockscope
