// The engine's side of check_real_models.py. It reads a request as JSON, and prints what the engine makes of it.

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/model_files/model_folder.h"
#include "app/platform/files.h"
#include "app/session/hub/cache.h"
#include "app/session/hub/download.h"
#include "engine/graph/inference.h"
#include "engine/interpret/head_scores.h"

namespace blockscope {
namespace {

using nlohmann::json;

Path cached_or_downloaded(const std::string& name) {
    const HubSettings settings = hub_settings();
    if (!settings.forbidden_by.empty()) return cache_folder(settings, name);
    const DownloadPlan plan = plan_download(settings, name).finish();
    std::cerr << name << ": fetching " << plan.bytes - plan.bytes_present << " of " << plan.bytes << " bytes\n";
    return download_model(settings, plan).finish();
}

template <class Work>
double seconds_for(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Not from getrusage(), whose peak starts at that of the process that started this one.
Index peak_resident_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (Index kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
    }
    throw InputError("/proc/self/status does not give the peak of memory.");
}

/// Runs 64 tokens with every value kept. It comes first, so that the peak is that of loading and this run.
void measure_full_trace(const Model& model, json& report) {
    Inference run(model.spec, {}, model.weights);
    report["trace_seconds"] = seconds_for([&] { run.feed(std::vector<Index>(64, 100)).finish(); });
    report["peak_bytes"] = peak_resident_bytes();
}

/// The logits before each new token go to a file, as float32 [tokens, vocabulary].
void decode_greedily(const Model& model, const json& request, json& report) {
    Inference run(model.spec, {}, model.weights);
    std::vector<Index> next = model.vocabulary.encode(request.at("prompt").get<std::string>());
    std::string logits;
    for (Index count = 0; count < request.at("new_tokens").get<Index>(); ++count) {
        run.feed(next).finish();
        logits.append(reinterpret_cast<const char*>(run.logits().data()), run.logits().size_bytes());
        next = {choose_token(run.logits(), {}, count)};
    }
    std::vector<Index> ids = run.ids();
    ids.push_back(next.front());
    report["ids"] = ids;
    report["text"] = model.vocabulary.decode(ids);
    write_file_atomically(request.at("logits_file").get<std::string>(), logits);
}

void score_heads_twice_said(const Model& model, json& report) {
    const Inference like(model.spec, {}, model.weights);
    const HeadScores scores =
        score_heads_on_random_tokens(like, probe_period(model.spec, model.spec.max_positions)).finish();
    report["head_scores"] = {{"previous", scores[0]}, {"duplicate", scores[1]}, {"induction", scores[2]}};
}

json probe(const json& request) {
    const Path folder = cached_or_downloaded(request.at("name"));
    json report;
    Model model;
    report["load_seconds"] = seconds_for([&] { model = load_model(folder).finish(); });
    if (!model.vocabulary.why_ids.empty()) throw InputError(model.vocabulary.why_ids);
    measure_full_trace(model, report);
    report["search_seconds"] = seconds_for([&] { model.vocabulary.search("e", model.spec.vocabulary, 50); });
    decode_greedily(model, request, report);
    score_heads_twice_said(model, report);
    for (const json& text : request.at("texts"))
        report["cuts"].push_back(model.vocabulary.encode(text.get<std::string>()));
    return report;
}

}  // namespace
}  // namespace blockscope

int main() {
    try {
        std::cout << blockscope::probe(nlohmann::json::parse(std::cin)) << '\n';
        return 0;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
