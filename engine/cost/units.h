#pragma once

#include <string>

/// Amounts to three significant figures, without trailing zeros. Each unit is in one system and is written as such.
namespace blockscope {

/// In powers of 1,024: "512 B", "1.5 KiB", "12 GiB". Every amount of memory is written this way.
std::string format_bytes(double bytes);
/// In powers of 1,000: "12.9 GB". For rates, and for a conversion shown beside the other.
std::string format_decimal_bytes(double bytes);
/// "640 FLOP", "32.8 GFLOP"
std::string format_flops(double flops);
/// "950", "70.4M", "2.67B", "1.2T"
std::string format_count(double count);
/// "250 ns", "1.5 µs", "20 ms", "3 s"
std::string format_seconds(double seconds);

}  // namespace blockscope
