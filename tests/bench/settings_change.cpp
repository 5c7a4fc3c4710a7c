// Measures the CPU time from a change of settings to the marks of the next frame, for each starter model: checking the
// scene, building and running the graph, and laying out all six panels at 1600 × 900. Painting is left out.
#include <fmt/core.h>

#include "app/draw/canvas/motion.h"
#include "app/figures/registry/figure.h"
#include "app/session/session.h"
#include "bench/timing.h"

using namespace blockscope;
using namespace blockscope::bench;

namespace {

void lay_out_panels(const Session& session, const Fonts& fonts, Motion& motion) {
    const std::vector<std::pair<std::string, Point>> panels{{"output", {385, 295}},   {"cache", {385, 365}},
                                                            {"dataflow", {635, 515}}, {"inspector", {635, 145}},
                                                            {"heads", {480, 295}},    {"residual", {480, 365}}};
    for (const auto& [id, size] : panels) {
        Canvas canvas(fonts, palette_of(Theme::Light), {0, 0, size.x, size.y}, &motion);
        figure_named(id).draw(canvas, canvas.clip(), session.view());
    }
}

}  // namespace

int main() {
    constexpr double target = 5;
    constexpr std::size_t rounds = 100;
    const Changes changes{{"block", "parallel-two-norms"}, {"loops", "4"},    {"head_mode", "loop"},
                          {"projection", "fused"},         {"cache", "mean"}, {"seed", "2"}};
    const Fonts fonts;
    Motion motion;
    bool met = true;
    fmt::print("{:<10} {:>10} {:>16}   (ms of CPU; the target is {})\n", "model", "median", "99th percentile", target);
    for (const std::string model : {"six", "serial", "parallel", "looped", "cups-4"}) {
        Session session(Scene(Changes{{"model", model}}));
        std::vector<double> times;
        for (std::size_t round = 0; round < rounds; ++round) {
            for (const Change& change : changes) {
                for (const Change& each : {change, Change{change.key, ""}}) {
                    const double start = cpu_milliseconds();
                    session.apply({each});
                    lay_out_panels(session, fonts, motion);
                    times.push_back(cpu_milliseconds() - start);
                }
            }
        }
        const double slow = percentile(times, 99);
        fmt::print("{:<10} {:>10.2f} {:>16.2f}\n", model, percentile(times, 50), slow);
        met = met && slow < target;
    }
    return met ? 0 : 1;
}
