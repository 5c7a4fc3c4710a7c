#pragma once

#include <cstdint>

/// Requests past these are refused before any work starts.
namespace blockscope::limits {

constexpr std::int64_t trace_bytes = std::int64_t{2} << 30;
constexpr std::int64_t loops = 64;
constexpr std::int64_t experts = 2048;
constexpr std::int64_t layers = 128;
constexpr std::int64_t tokens = 2048;
/// A model's parameters, and those of them that may be held in float32.
constexpr std::int64_t half_parameters = 1'500'000'000;
constexpr std::int64_t float_parameters = 600'000'000;
constexpr std::int64_t text_file_bytes = std::int64_t{4} << 20;
constexpr std::int64_t header_bytes = std::int64_t{64} << 20;
constexpr int nesting = 64;

}  // namespace blockscope::limits
