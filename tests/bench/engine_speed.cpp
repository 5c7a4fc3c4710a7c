// Prints the median milliseconds of one kind of work, for against_pytorch.py:
//     bench_engine_speed pass FOLDER TOKENS REPEATS     a traced forward call, building its graph included
//     bench_engine_speed decode FOLDER TOKENS REPEATS   one token through the cache, after a prompt of TOKENS
//     bench_engine_speed sweep FOLDER TOKENS REPEATS    two prompts, and every head patched from one into the other
//     bench_engine_speed train - 0 REPEATS              one step of the cup shuffle with 4 loops and a batch of 64
#include <fmt/core.h>

#include <numeric>

#include "app/model_files/model_folder.h"
#include "app/platform/thread_pool.h"
#include "bench/timing.h"
#include "engine/base/text.h"
#include "engine/graph/inference.h"
#include "engine/interpret/sweep.h"
#include "engine/train/trainer.h"

using namespace blockscope;

namespace {

template <class Work>
double median_milliseconds(Index repeats, const Work& work) {
    work();
    std::vector<double> times;
    for (Index i = 0; i < repeats; ++i) {
        const auto start = bench::wall_milliseconds();
        work();
        times.push_back(bench::wall_milliseconds() - start);
    }
    return bench::percentile(times, 50);
}

/// A layer at a time, as the window asks for them.
Steps<> sweep_heads(const Model& model, const std::vector<Index>& ids) {
    const std::vector<Index> reversed(ids.rbegin(), ids.rend());
    Inference run(model.spec, {}, model.weights);
    Inference source(model.spec, {}, model.weights);
    co_await run.feed(ids);
    co_await source.feed(reversed);
    const Metric metric{0, 1};
    for (Index block = 0; block < model.spec.executed_layers(); ++block) {
        std::vector<Site> sites(model.spec.heads, {Site::Kind::Head, block});
        for (Index head = 0; head < model.spec.heads; ++head) sites[head].number = head;
        co_await sweep(run, &source, sites, metric);
    }
}

double time_work(std::string_view work, const char* folder, Index tokens, Index repeats) {
    if (work == "train") {
        TrainingSetup setup(task_named("cups"));
        setup.recipe.batch = 64;
        Trainer trainer(setup);
        return median_milliseconds(repeats, [&] { finish_on_all_cores(trainer.step()); });
    }
    const Model model = load_model(folder).finish();
    std::vector<Index> ids(tokens);
    std::iota(ids.begin(), ids.end(), 0);
    if (work == "sweep") return median_milliseconds(repeats, [&] { finish_on_all_cores(sweep_heads(model, ids)); });
    if (work == "pass")
        return median_milliseconds(repeats,
                                   [&] { finish_on_all_cores(Inference(model.spec, {}, model.weights).feed(ids)); });
    Inference run(model.spec, {}, model.weights);
    run.feed(ids).finish();
    return median_milliseconds(repeats, [&] { finish_on_all_cores(run.feed(std::span(ids).last(1))); });
}

}  // namespace

int main(int count, char** words) try {
    if (count != 5) throw InputError("Give the work, a model folder, the tokens and the repeats.");
    fmt::print("{}\n", time_work(words[1], words[2], parse_integer(words[3]).value(), parse_integer(words[4]).value()));
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
