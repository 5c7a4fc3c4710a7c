#pragma once

#include <nlohmann/json.hpp>

#include "support/catch.h"
#include "support/program.h"

namespace blockscope::testing {

/// What the command prints with --json. It must succeed.
inline nlohmann::json printed_json(const std::string& command, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {command, "--json"});
    const Outcome outcome = run_blockscope(arguments);
    INFO(outcome.errors);
    REQUIRE(outcome.status == 0);
    return nlohmann::json::parse(outcome.out);
}

}  // namespace blockscope::testing
