#pragma once

#include "app/platform/environment.h"
#include "support/catch.h"
#include "support/driver.h"

namespace blockscope::testing {

/// The Windows program, in the Wine folder that .ci/windows has made, with nothing stored in it yet.
class Wine {
public:
    Wine() {
        INFO("Run these tests with .ci/windows.");
        REQUIRE(std::filesystem::is_directory(home));
        stop();
        std::filesystem::remove_all(data);
        // Else Wine would start afresh for each command.
        run_program({"wineserver", "--persistent=10"});
    }
    Wine(const Wine&) = delete;
    Wine& operator=(const Wine&) = delete;
    ~Wine() { stop(); }

    Program program() const { return {{"wine", environment_variable("BLOCKSCOPE_EXE").value_or("")}}; }
    Outcome run(std::vector<std::string> arguments) const {
        const std::vector<std::string> start = program().words;
        arguments.insert(arguments.begin(), start.begin(), start.end());
        return run_program(arguments);
    }

    const std::filesystem::path drive_c = environment_variable("WINEPREFIX").value_or("") + "/drive_c";
    const std::filesystem::path home = drive_c / "users/Zoë 模型";
    const std::filesystem::path data = home / "AppData/Roaming/Blockscope";

private:
    /// Wine's server keeps to the first display that it is given.
    static void stop() {
        for (const char* option : {"--kill", "--wait"}) run_program({"wineserver", option});
    }
};

}  // namespace blockscope::testing
