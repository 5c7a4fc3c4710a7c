#pragma once

#include <fmt/core.h>

#include <atomic>

#include "app/session/hub/cache.h"
#include "app/session/hub/download.h"
#include "app/session/hub/hash.h"
#include "app/session/hub/loopback_server.h"
#include "support/fixtures.h"
#include "support/scratch_folder.h"

namespace blockscope {

enum class HubFault {
    None,
    CutOff,
    ShortAnswer,
    IgnoresRange,
    WrongRange,
    TooLong,
    Silent,
    Huge,
    OddTag,
    DamagedWeights,
    DamagedConfig,
    Busy,
    Circle
};

inline const std::string git_kind(40, '0');
inline const std::string sha256_kind(64, '0');
inline const std::string served_commit(40, 'c');

inline std::string hash_of(const std::string& kind, const std::string& bytes) {
    return hub_hash_like(kind,
                         {"bytes", std::ssize(bytes), [&](Range part) { return bytes.substr(part.first, part.size); }})
        .finish();
}

inline std::string with_a_bit_flipped(std::string bytes) {
    bytes.back() = static_cast<char>(bytes.back() ^ 1);
    return bytes;
}

/// Serves the tiny GPT-2 as "tiny/gpt2". Like the hub, it describes the weights and the `small_files` in a redirect to
/// where they are, the latter without their size. The storage there answers no HEAD.
class PretendHub {
public:
    static std::string file(std::string_view name) {
        const ByteSource source = open_file(reference_checkpoint("gpt2") / name);
        return source.read({0, source.size});
    }

    Path download(const DownloadProgress& progress = {}) const {
        return download_model(settings, plan(), progress).finish();
    }
    DownloadPlan plan() const { return plan_download(settings, "tiny/gpt2").finish(); }
    std::string refusal() const {
        return refusal_of([this] { download(); });
    }
    bool has_whole_model() const {
        return list_cached_models(settings).size() == 1 && folder.read(snapshot + "model.safetensors") == weights;
    }
    Path weights_blob() const { return folder.path / "models--tiny--gpt2/blobs" / hash_of(sha256_kind, weights); }

    const std::string config = file("config.json");
    const std::string weights = file("model.safetensors");
    const std::string snapshot = "models--tiny--gpt2/snapshots/" + served_commit + "/";
    std::map<std::string, std::string> small_files;
    std::atomic<HubFault> fault = HubFault::None;
    std::atomic<bool> cancelled = false;
    ScratchFolder folder;
    LoopbackServer server{[this](const std::string& request) { return answer(request); }};
    HubSettings settings{folder.path, server.url()};

private:
    static std::string reply(int status, std::string_view headers, std::string_view body) {
        return fmt::format("HTTP/1.1 {} X\r\nConnection: close\r\n{}Content-Length: {}\r\n\r\n{}", status, headers,
                           body.size(), body);
    }

    std::string listing() const {
        return fmt::format(R"([{{"path": "config.json", "oid": "{}", "size": {}}},
                              {{"path": "model.safetensors", "oid": "{}", "lfs": {{"oid": "{}", "size": {}}}}}])",
                           fault == HubFault::OddTag ? "../c0" : hash_of(git_kind, config), config.size(), git_kind,
                           hash_of(sha256_kind, weights), weights.size());
    }

    std::string answer(const std::string& request) {
        const auto asks = [&](std::string_view text) { return request.find(text) != std::string::npos; };
        if (fault == HubFault::Busy) return reply(503, "", "");
        if (fault == HubFault::Circle) return reply(302, "Location: /again\r\n", "");
        if (asks("GET /api/models/tiny/gpt2 ")) return reply(200, "", fmt::format(R"({{"sha": "{}"}})", served_commit));
        if (asks("GET /api/models/tiny/gpt2/tree/" + served_commit)) return reply(200, "", listing());
        const std::string revision = "/tiny/gpt2/resolve/" + served_commit + "/";
        if (asks("/tiny/gpt2/resolve/main/config.json") || asks(revision + "config.json")) {
            const std::string tag = fault == HubFault::OddTag ? "../c0" : hash_of(git_kind, config);
            return reply(200, fmt::format("X-Repo-Commit: {}\r\nETag: W/\"{}\"\r\n", served_commit, tag),
                         fault == HubFault::DamagedConfig ? with_a_bit_flipped(config) : config);
        }
        if (asks(revision + "model.safetensors")) {
            const Index size = fault == HubFault::Huge ? Index{1} << 60U : std::ssize(weights);
            return reply(302,
                         fmt::format("Location: /store\r\nX-Linked-ETag: \"{}\"\r\nX-Linked-Size: {}\r\n",
                                     hash_of(sha256_kind, weights), size),
                         "Moved");
        }
        for (const auto& [name, bytes] : small_files) {
            if (asks("GET /store/" + name)) return reply(200, "", bytes);
            if (!asks(revision + name)) continue;
            return reply(
                307, fmt::format("Location: /store/{}\r\nX-Linked-ETag: \"{}\"\r\n", name, hash_of(git_kind, bytes)),
                "Moved");
        }
        if (asks("HEAD /store")) return reply(403, "", "");
        return asks("GET /store") ? weights_answer(request) : reply(404, "", "Not found");
    }

    std::string weights_answer(const std::string& request) {
        std::string whole = reply(200, "", weights);
        if (fault == HubFault::Silent) {
            cancelled = true;
            return "";
        }
        if (fault == HubFault::CutOff) return whole.substr(0, whole.size() - 1000);
        if (fault == HubFault::ShortAnswer) return reply(200, "", weights.substr(0, weights.size() - 1000));
        if (fault == HubFault::DamagedWeights) return reply(200, "", with_a_bit_flipped(weights));
        if (fault == HubFault::TooLong) return reply(200, "", weights + "more");
        const std::size_t range = request.find("Range: bytes=");
        if (range == std::string::npos || fault == HubFault::IgnoresRange) return whole;
        const std::size_t from = std::stoul(request.substr(range + 13)) - (fault == HubFault::WrongRange ? 1 : 0);
        return reply(206, fmt::format("Content-Range: bytes {}-{}/{}\r\n", from, weights.size() - 1, weights.size()),
                     weights.substr(from));
    }
};

}  // namespace blockscope
