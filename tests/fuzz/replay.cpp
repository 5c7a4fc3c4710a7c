#include <filesystem>

#include "app/platform/storage.h"
#include "fuzz/targets.h"
#include "support/catch.h"

namespace blockscope {

TEST_CASE("Each kept fuzzing input is read or refused, as its name says") {
    namespace fs = std::filesystem;
    for (const fs::path& folder : fs::directory_iterator(BLOCKSCOPE_FUZZ_INPUTS)) {
        for (const fs::path& input : fs::directory_iterator(folder)) {
            INFO(input.string());
            const ByteSource file = open_file(input);
            CHECK(run_fuzz_target(folder.filename().string(), file.read({0, file.size})) ==
                  input.filename().string().starts_with("read-"));
        }
    }
}

}  // namespace blockscope
