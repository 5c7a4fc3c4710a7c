#include "app/model_files/model_folder.h"
#include "app/platform/environment.h"
#include "app/session/hub/pretend_hub.h"
#include "support/catch.h"

namespace blockscope {
namespace {

namespace fs = std::filesystem;
using Catch::Contains;

HubSettings settings_from(const std::map<std::string, std::string>& variables) {
    return hub_settings([&](const std::string& name) {
        return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
    });
}

}  // namespace

TEST_CASE("The environment chooses the cache and the hub", "[hub]") {
    CHECK(settings_from({{home_variable(), "/h"}, {"HF_HOME", ""}}).cache == "/h/.cache/huggingface/hub");
    CHECK(settings_from({{home_variable(), "/h"}, {"XDG_CACHE_HOME", "/x"}}).cache == "/x/huggingface/hub");
    CHECK(settings_from({{home_variable(), "/h"}, {"XDG_CACHE_HOME", "/x"}, {"HF_HOME", "~/hf"}}).cache == "/h/hf/hub");
    CHECK(settings_from({{"HF_HOME", "/hf"}, {"HF_HUB_CACHE", "/c"}}).cache == "/c");
    CHECK(settings_from({{"HF_ENDPOINT", "https://mirror.example/"}}).endpoint == "https://mirror.example");
    CHECK(settings_from({{"HF_HOME", "/hf"}, {"HUGGINGFACE_HUB_CACHE", "/old"}}).cache == "/old");
    CHECK(settings_from({{"HF_HUB_CACHE", "/c"}, {"HUGGINGFACE_HUB_CACHE", "/old"}}).cache == "/c");
    CHECK(settings_from({{"A", "/a"}, {"HF_HUB_CACHE", "$A/x${A}y/$B/$"}}).cache == "/a/x/ay/$B/$");
    CHECK(settings_from({{home_variable(), "/h"}, {"HF_HOME", "~other/hf"}}).cache.empty());

    CHECK(settings_from({{"HF_HUB_OFFLINE", "True"}}).forbidden_by == "HF_HUB_OFFLINE");
    CHECK(settings_from({{"HF_HUB_OFFLINE", ""}, {"TRANSFORMERS_OFFLINE", "1"}}).forbidden_by ==
          "TRANSFORMERS_OFFLINE");
    CHECK(settings_from({{"HF_HUB_OFFLINE", "0"}, {"TRANSFORMERS_OFFLINE", "1"}}).forbidden_by.empty());
    CHECK(settings_from({{"HUGGINGFACE_CO_STAGING", "1"}}).forbidden_by == "HUGGINGFACE_CO_STAGING");

    CHECK_FALSE(settings_from({{"HF_HUB_DISABLE_SYMLINKS", "1"}}).uses_links);
    CHECK(settings_from({{"HF_HUB_DOWNLOAD_TIMEOUT", "300"}}).http.silent_seconds == 300);
    CHECK(settings_from({{"SSL_CERT_FILE", "/school.pem"}}).http.certificate_file == "/school.pem");
}

TEST_CASE("Hashes are those of sha256sum and git hash-object", "[hub]") {
    CHECK(hash_of(sha256_kind, "abc") == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    CHECK(hash_of(git_kind, "abc") == "f2ba8f84ab5c1bce84a7b441cb1959cfc7093b7f");
    CHECK(hash_of(git_kind, "") == "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391");
    const std::string several_pieces(2'500'000, 'a');
    CHECK(hash_of(sha256_kind, several_pieces) == "38a637965059125eeb67f54c30e7f48a61859a467a800ba09740ba48a924f2b9");
    CHECK(hash_of(git_kind, several_pieces) == "0133eb953a759f0a8560a91fd303737d59e0625d");
}

TEST_CASE("The hub's list of files serves where its redirects cannot be seen", "[hub]") {
    PretendHub hub;
    hub.settings.reads_listing = true;
    hub.fault = HubFault::OddTag;
    CHECK_THAT(hub.refusal(), Catch::Contains("must be a hash"));
    hub.fault = HubFault::None;
    CHECK(hub.plan().bytes == std::ssize(hub.config + hub.weights));
    hub.download();
    CHECK(hub.has_whole_model());
}

TEST_CASE("A model that was cached by commit or by branch is listed with its revision", "[hub]") {
    const ScratchFolder cache;
    const fs::path folder = cache.path / "models--a--b";
    make_folder(folder / "snapshots");
    fs::copy(reference_checkpoint("gpt2"), folder / "snapshots/0123456789");
    CHECK(load_model(folder).finish().family == "gpt2");

    fs::copy(reference_checkpoint("llama"), folder / "snapshots/abcdef0123");
    make_folder(folder / "refs");
    cache.write("models--a--b/refs/step1000", "abcdef0123");
    CHECK_THAT(refusal_of([&] { load_model(folder).finish(); }), Contains("2 revisions and no refs/main"));
    const std::vector<CachedModel> models = list_cached_models({cache.path});
    REQUIRE(models.size() == 2);
    CHECK(models[0].revision == "0123456");
    CHECK(load_model(models[0].folder).finish().family == "gpt2");
    CHECK(models[1].revision == "step1000");
    CHECK(load_model(models[1].folder).finish().family == "llama");
}

TEST_CASE("The listing has only checkpoints that Blockscope reads", "[hub]") {
    const ScratchFolder folder;
    const auto add = [&](const std::string& entry, std::string_view checkpoint) {
        make_folder(folder.path / entry / "snapshots");
        make_folder(folder.path / entry / "refs");
        folder.write(entry + "/refs/main", "1");
        fs::copy(reference_checkpoint(checkpoint), folder.path / entry / "snapshots/1");
        fs::remove(folder.path / entry / "snapshots/1/expected.safetensors");
        return folder.path / entry / "snapshots/1";
    };
    add("models--gpt2", "gpt2");
    add("models--a--sharded", "llama-sharded");
    add("datasets--a--b", "gpt2");
    fs::remove(add("models--a--config-only", "gpt2") / "model.safetensors");
    const fs::path pickled = add("models--a--pickled", "gpt2");
    fs::rename(pickled / "model.safetensors", pickled / "pytorch_model.bin");
    write_file_atomically(add("models--a--bert", "gpt2") / "config.json", R"({"model_type": "bert"})");

    const std::vector<CachedModel> models = list_cached_models({folder.path});
    REQUIRE(models.size() == 2);
    CHECK(models[0].name == "a/sharded");
    CHECK(models[0].family == "llama");
    CHECK(models[1].name == "gpt2");
    CHECK(models[1].parameters == reference_facts("gpt2").at("parameters").integer());
    CHECK(list_cached_models({folder.path / "absent"}).empty());
}

TEST_CASE("A download knows its size first, follows redirects and is found again", "[hub]") {
    const PretendHub hub;
    const DownloadPlan plan = hub.plan();
    CHECK(plan.bytes == std::ssize(hub.config) + std::ssize(hub.weights));
    CHECK(plan.bytes_present == 0);
    CHECK(hub.folder.entries() == 0);

    std::vector<Index> steps;
    const Path folder = hub.download([&](Index present, Index /*bytes*/) { steps.push_back(present); });
    CHECK(std::ranges::is_sorted(steps));
    CHECK(steps.back() == plan.bytes);
    REQUIRE(hub.has_whole_model());
    CHECK(list_cached_models(hub.settings)[0].folder == folder);
    CHECK(same_numbers(load_model(folder).finish().weights, load_model(reference_checkpoint("gpt2")).finish().weights));

    const std::size_t requests = hub.server.requests().size();
    CHECK(download_model(hub.settings, plan).finish() == folder);
    CHECK(hub.server.requests().size() == requests);
}

TEST_CASE("A download brings every file that decides the tokens, though the hub gives no size for them", "[hub]") {
    PretendHub hub;
    hub.small_files = {{"generation_config.json", R"({"eos_token_id": 3})"},
                       {"vocab.json", R"({"a": 0, "b": 1, "ab": 2, "Ġ": 3})"},
                       {"merges.txt", "a b"},
                       {"tokenizer_config.json", R"({"add_prefix_space": true})"},
                       {"special_tokens_map.json", R"({"pad_token": "b"})"},
                       {"added_tokens.json", R"({"<x>": 4})"}};
    hub.settings.uses_links = GENERATE(true, false);
    const Path folder = hub.download();
    for (const auto& [name, bytes] : hub.small_files) CHECK(hub.folder.read(hub.snapshot + name) == bytes);
    CHECK(load_model(folder).finish().vocabulary.encode("ab<x>") == std::vector<Index>{3, 0, 1, 4});
    CHECK(is_same_file(hub.folder.path / hub.snapshot / "model.safetensors", hub.weights_blob()) ==
          hub.settings.uses_links);
    for (const std::string& request : hub.server.requests()) CHECK_FALSE(request.starts_with("HEAD /store"));
}

TEST_CASE("A damaged file of the right length never enters the cache", "[hub]") {
    PretendHub hub;
    hub.fault = GENERATE(HubFault::DamagedWeights, HubFault::DamagedConfig);
    CHECK_THAT(hub.refusal(), Contains("arrived damaged"));
    CHECK_FALSE(exists(hub.weights_blob()));
    CHECK(hub.plan().bytes_present == (hub.fault == HubFault::DamagedConfig ? 0 : std::ssize(hub.config)));
    CHECK(list_cached_models(hub.settings).empty());
    hub.fault = HubFault::None;
    hub.download();
    CHECK(hub.has_whole_model());
}

TEST_CASE("Damage that the cache already holds is mended by a download", "[hub]") {
    const PretendHub hub;
    make_folder(hub.weights_blob().parent_path());
    SECTION("in a whole file") {
        write_file_atomically(hub.weights_blob(), with_a_bit_flipped(hub.weights));
    }
    SECTION("in the part that a download resumes from") {
        write_file_atomically(hub.weights_blob().string() + ".blockscope-part",
                              with_a_bit_flipped(hub.weights.substr(0, 99)));
        CHECK_THAT(hub.refusal(), Contains("arrived damaged"));
    }
    hub.download();
    CHECK(hub.has_whole_model());
}

TEST_CASE("A download that broke off resumes", "[hub]") {
    PretendHub hub;
    hub.fault = GENERATE(HubFault::CutOff, HubFault::ShortAnswer);
    CHECK_THAT(hub.refusal(), Contains("broke off"));
    CHECK(list_cached_models(hub.settings).empty());
    CHECK(hub.plan().bytes_present == hub.plan().bytes - 1000);

    hub.fault = GENERATE(HubFault::None, HubFault::IgnoresRange, HubFault::WrongRange);
    if (hub.fault == HubFault::WrongRange) CHECK_THAT(hub.refusal(), Contains("other bytes"));
    hub.download();
    CHECK(hub.has_whole_model());
    if (hub.fault != HubFault::WrongRange) {
        CHECK_THAT(hub.server.requests().back(), Contains(fmt::format("Range: bytes={}-", hub.weights.size() - 1000)));
    }
}

TEST_CASE("A download can be cancelled and carried on", "[hub]") {
    PretendHub hub;
    hub.fault = GENERATE(HubFault::None, HubFault::Silent);
    const DownloadProgress stop_in_weights = [&](Index present, Index /*bytes*/) {
        if (present > std::ssize(hub.config)) hub.cancelled = true;
    };
    CHECK_FALSE(download_model(hub.settings, hub.plan(), stop_in_weights).advance({[&](double) {
        return hub.cancelled.load();
    }}));
    CHECK(list_cached_models(hub.settings).empty());
    hub.fault = HubFault::None;
    hub.download();
    CHECK(hub.has_whole_model());
}

TEST_CASE("Each fault of the server has its message", "[hub]") {
    const auto [fault, message] = GENERATE(table<HubFault, std::string>({{HubFault::Busy, "Try again later (HTTP 503)"},
                                                                         {HubFault::Circle, "cannot be reached"},
                                                                         {HubFault::OddTag, "Check HF_ENDPOINT"},
                                                                         {HubFault::TooLong, "other bytes"},
                                                                         {HubFault::Huge, "has room for"}}));
    PretendHub hub;
    hub.fault = fault;
    CHECK_THAT(hub.refusal(), Contains(message));
    CHECK(list_cached_models(hub.settings).empty());
}

TEST_CASE("A download is refused with its cause", "[hub]") {
    PretendHub hub;
    SECTION("an unknown or malformed name") {
        CHECK_THAT(refusal_of([&] { plan_download(hub.settings, "tiny/other").finish(); }),
                   Contains("not exist (HTTP 404)"));
        CHECK_THAT(refusal_of([&] { plan_download(hub.settings, "../up").finish(); }), Contains("not a model's name"));
    }
    SECTION("offline") {
        hub.settings.forbidden_by = "HF_HUB_OFFLINE";
        CHECK_THAT(hub.refusal(), Contains("HF_HUB_OFFLINE"));
        CHECK(hub.server.requests().empty());
    }
    SECTION("a file where the cache should be") {
        hub.settings.cache = hub.folder.write("file", "");
        CHECK_THAT(hub.refusal(), Contains("cannot be made"));
    }
    SECTION("the same download in another window") {
        make_folder(hub.folder.path / "models--tiny--gpt2/blobs");
        const GrowingFile other(hub.weights_blob().string() + ".blockscope-part");
        CHECK_THAT(hub.refusal(), Contains("already being written"));
    }
}

}  // namespace blockscope
