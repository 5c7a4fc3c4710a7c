#include "app/session/hub/download.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/model_files/model_files.h"
#include "app/platform/files.h"
#include "app/platform/http.h"
#include "app/platform/storage.h"
#include "app/session/hub/cache.h"
#include "app/session/hub/hash.h"
#include "engine/base/text.h"
#include "engine/formats/end_tokens.h"
#include "engine/formats/json_value.h"
#include "engine/formats/tokenizer_config.h"

namespace blockscope {
namespace {

void check_may_download(const HubSettings& settings, std::string_view name) {
    constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_./";
    if (name.empty() || lower_case(name).find_first_not_of(allowed) != std::string::npos ||
        std::ranges::count(name, '/') > 1 || name.find("..") != std::string_view::npos) {
        throw InputError(fmt::format("\"{}\" is not a model's name, such as {}.", name, offered_models[0].name));
    }
    if (!settings.forbidden_by.empty()) {
        throw InputError(fmt::format("{} was not downloaded, because {} is set.", name, settings.forbidden_by));
    }
    if (settings.cache.empty()) {
        throw InputError("There is no folder to download into. Set HF_HUB_CACHE to the full path of one.");
    }
}

std::string file_url(const HubSettings& settings, const DownloadPlan& plan, std::string_view file) {
    return fmt::format("{}/{}/resolve/{}/{}", settings.endpoint, plan.name,
                       plan.revision.empty() ? "main" : plan.revision, file);
}

void check_status(const HttpReply& reply, const std::string& url) {
    if (reply.status / 100 == 2) return;
    std::string_view meaning = "could not be fetched. Try again later";
    if (reply.status == 404) meaning = "does not exist";
    if (reply.status == 401 || reply.status == 403)
        meaning = "does not exist, or needs an access token, and Blockscope does not send HF_TOKEN";
    throw InputError(fmt::format("{} {} (HTTP {}).", url, meaning, reply.status));
}

/// Tags and revisions become file names, so nothing but a hash will do.
std::string hash_in(std::string_view header, const std::string& url) {
    if (header.starts_with("W/")) header.remove_prefix(2);
    const std::vector<std::string_view> parts = split(header, "\"");
    if (parts.size() != 1 || parts[0].find_first_not_of("0123456789abcdef") != std::string_view::npos) {
        throw InputError(fmt::format("{} does not answer as a Hugging Face hub does. Check HF_ENDPOINT.", url));
    }
    return std::string(parts[0]);
}

/// The hub describes a file in its redirect to the server that holds it. That server may refuse to be asked for
/// headers alone, and its tags are not the hub's.
constexpr const char* linked_tag_header = "x-linked-etag";

RemoteFile remote_file(std::string_view name, const HttpReply& reply, const std::string& url) {
    std::optional<Index> size = parse_integer(reply.header("x-linked-size"));
    // A redirect's own length says nothing of the file.
    if (!size && reply.status / 100 == 2) size = parse_integer(reply.header("content-length"));
    if (size.value_or(0) < (name == weights_file ? 1 : 0)) {
        throw InputError(fmt::format("The server gives no size for {}.", url));
    }
    const bool linked = reply.headers.contains(linked_tag_header);
    const std::string tag = hash_in(reply.header(linked ? linked_tag_header : "etag"), url);
    if (!is_hub_hash(tag)) {
        throw InputError(fmt::format("The server gives no hash to check {} by. Check HF_ENDPOINT.", url));
    }
    return {std::string(name), tag, size};
}

constexpr std::array wanted_files{config_file, generation_config_file, tokenizer_file,      vocab_file,
                                  merges_file, tokenizer_config_file,  special_tokens_file, added_tokens_file,
                                  weights_file};

bool is_needless(const DownloadPlan& plan, std::string_view file) {
    return (file == vocab_file || file == merges_file) &&
           std::ranges::count(plan.files, tokenizer_file, &RemoteFile::name) > 0;
}

bool is_required(std::string_view file) {
    return file == config_file || file == weights_file;
}

Steps<> plan_from_headers(const HubSettings& settings, DownloadPlan& plan) {
    for (const std::string_view file : wanted_files) {
        if (is_needless(plan, file)) continue;
        const std::string url = file_url(settings, plan, file);
        const HttpRequest request{.url = url, .final_header = linked_tag_header};
        const HttpReply reply = co_await http_fetch(settings.http, request);
        if (reply.status == 404 && !is_required(file)) continue;
        if (reply.status / 100 != 3) check_status(reply, url);
        if (plan.revision.empty()) plan.revision = hash_in(reply.header("x-repo-commit"), url);
        plan.files.push_back(remote_file(file, reply, url));
    }
}

Steps<JsonValue> fetch_json(const HubSettings& settings, std::string url) {
    std::string text;
    const auto receive = [&](const HttpReply& /*reply*/, std::string_view bytes) {
        text += bytes;
        refuse_large_text(url, std::ssize(text));
    };
    const HttpRequest request{url, 0, receive};
    const HttpReply reply = co_await http_fetch(settings.http, request);
    check_status(reply, url);
    co_return JsonValue::parse(text, url);
}

std::string listed_hash(const JsonValue& hash) {
    if (!is_hub_hash(hash.text())) hash.refuse("must be a hash.");
    return hash.text();
}

Steps<> plan_from_listing(const HubSettings& settings, DownloadPlan& plan) {
    const std::string model_url = fmt::format("{}/api/models/{}", settings.endpoint, plan.name);
    const JsonValue model = co_await fetch_json(settings, model_url);
    plan.revision = listed_hash(model.at("sha"));
    const std::string tree_url = fmt::format("{}/tree/{}", model_url, plan.revision);
    const JsonValue tree = co_await fetch_json(settings, tree_url);
    const std::vector<JsonValue> entries = tree.items();
    for (const std::string_view file : wanted_files) {
        const auto entry =
            std::ranges::find(entries, file, [](const JsonValue& each) { return each.at("path").text(); });
        if (entry == entries.end() && is_required(file))
            throw InputError(fmt::format("{} has no {}.", plan.name, file));
        if (entry == entries.end() || is_needless(plan, file)) continue;
        // Git holds only a pointer to a large file.
        const JsonValue contents = entry->has("lfs") ? entry->at("lfs") : *entry;
        if (contents.at("size").integer() < 0) contents.at("size").refuse("cannot be negative.");
        plan.files.push_back({std::string(file), listed_hash(contents.at("oid")), contents.at("size").integer()});
    }
}

/// One file's contents in the cache. A part is named by its tag, so it is never continued with another revision.
struct Blob {
    Blob(const Path& folder, const RemoteFile& remote)
        : file(remote), path(folder / "blobs" / file.tag), part(path.string() + ".blockscope-part") {}

    bool has_full_length() const { return exists(path) && (!file.size || stamp_of(path).size == *file.size); }
    /// What counts towards the plan's bytes.
    Index counted_part(Index bytes) const { return std::min(bytes, file.size.value_or(0)); }
    Index bytes_present() const { return counted_part(stamp_of(has_full_length() ? path : part).size); }

    const RemoteFile& file;
    Path path;
    Path part;
};

Index bytes_in_cache(const Path& folder, const DownloadPlan& plan) {
    Index bytes = 0;
    for (const RemoteFile& file : plan.files) bytes += Blob(folder, file).bytes_present();
    return bytes;
}

Steps<bool> has_right_hash(const Path& path, const RemoteFile& file) {
    const ByteSource source = open_file(path);
    const std::string hash = co_await hub_hash_like(file.tag, source);
    co_return hash == file.tag;
}

void check_room(const Path& folder, Index needed) {
    const Index free = free_space(folder).value_or(needed);
    if (free >= needed) return;
    throw InputError(fmt::format("The download needs {} more, but the disk of {} has room for {}.",
                                 counted(needed, "byte"), folder.string(), grouped(free)));
}

Steps<> fetch_blob(const HttpSettings& http, const std::string& url, const Blob& blob,
                   const std::function<void(Index)>& report) {
    const std::optional<Index> size = blob.file.size;
    // No larger config or tokenizer would be read.
    const Index max_size = size.value_or(limits::header_bytes);
    GrowingFile part(blob.part);
    if (!size || part.size() > max_size) part.clear();
    const Index from = part.size();
    bool started = false;
    const auto receive = [&](const HttpReply& reply, std::string_view bytes) {
        // A server that ignores the range sends the whole file.
        if (!started && reply.status != 206) part.clear();
        const bool misplaced = !started && reply.status == 206 &&
                               !reply.header("content-range").starts_with(fmt::format("bytes {}-", from));
        if (misplaced || part.size() + std::ssize(bytes) > max_size) {
            part.clear();
            throw InputError(fmt::format("{} sent other bytes than those asked for. Try again.", url));
        }
        started = true;
        part.append(bytes);
        report(blob.counted_part(part.size()));
    };
    if (from < max_size) {
        const HttpRequest request{url, from, receive};
        const HttpReply reply = co_await http_fetch(http, request);
        // The server refuses the range, and would refuse it again.
        if (reply.status == 416) part.clear();
        check_status(reply, url);
    }
    if (size && part.size() != *size) {
        throw InputError(fmt::format("The download of {} broke off after {} of {}. Try again to resume it.", url,
                                     grouped(part.size()), counted(*size, "byte")));
    }
    const bool sound = co_await has_right_hash(blob.part, blob.file);
    if (!sound) {
        part.clear();
        throw InputError(
            fmt::format("{} arrived damaged: its hash is not the hub's. It was not kept. Try again.", url));
    }
    part.finish_as(blob.path);
}

void link_into_snapshot(const Path& link, const RemoteFile& file, bool uses_links) {
    const Path blob = Path("../../blobs") / file.tag;
    if (is_same_file(link, link.parent_path() / blob)) return;
    const Path part = link.string() + ".blockscope-part";
    remove_file(part);
    std::error_code error;
    if (uses_links) error = make_link(part, blob);
    // Some file systems have no links.
    if (!uses_links || error) error = copy_file(link.parent_path() / blob, part);
    if (!error) return replace_file(part, link);
    remove_file(part);
    throw InputError(fmt::format("{} cannot be written: {}.", link.string(), error.message()));
}

}  // namespace

Steps<DownloadPlan> plan_download(const HubSettings& settings, std::string_view name) {
    check_may_download(settings, name);
    DownloadPlan plan{std::string(name)};
    Steps<> asking = settings.reads_listing ? plan_from_listing(settings, plan) : plan_from_headers(settings, plan);
    co_await asking;
    for (const RemoteFile& file : plan.files) plan.bytes = checked_sum(plan.bytes, file.size.value_or(0));
    plan.bytes_present = bytes_in_cache(cache_folder(settings, name), plan);
    co_return plan;
}

Steps<Path> download_model(const HubSettings& settings, const DownloadPlan& plan, const DownloadProgress& progress) {
    check_may_download(settings, plan.name);
    const Path folder = cache_folder(settings, plan.name);
    make_folder(folder / "blobs");
    check_room(folder, plan.bytes - bytes_in_cache(folder, plan));
    for (const RemoteFile& file : plan.files) {
        const Blob blob(folder, file);
        const Index others = bytes_in_cache(folder, plan) - blob.bytes_present();
        const std::function<void(Index)> report = [&](Index bytes) {
            if (progress) progress(others + bytes, plan.bytes);
        };
        report(blob.bytes_present());
        // Other programs fill the cache too, and not all of them check what they fetch.
        if (blob.has_full_length()) {
            const bool sound = co_await has_right_hash(blob.path, file);
            if (sound) continue;
        }
        const std::string url = file_url(settings, plan, file.name);
        co_await fetch_blob(settings.http, url, blob, report);
    }
    // Only now does the model appear, or replace an earlier revision.
    const Path snapshot = folder / "snapshots" / plan.revision;
    make_folder(snapshot);
    for (const RemoteFile& file : plan.files) link_into_snapshot(snapshot / file.name, file, settings.uses_links);
    make_folder(folder / "refs");
    write_file_atomically(folder / "refs/main", plan.revision);
    co_return folder;
}

}  // namespace blockscope
