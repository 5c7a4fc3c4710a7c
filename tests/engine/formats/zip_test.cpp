#include "engine/formats/zip_archive.h"
#include "engine/formats/zip_writer.h"
#include "support/catch.h"

using namespace blockscope;

TEST_CASE("A zip file gives back what was put in it") {
    const std::vector<std::pair<std::string, std::string>> files{
        {"empty", ""}, {"a.py", "print(1)"}, {"large", std::string(200'000, '\0')}};
    ZipWriter writer;
    for (const auto& [name, bytes] : files) writer.add(name, bytes);
    const std::string whole = std::move(writer).finish();

    ZipArchive archive("test.zip", whole, 3);
    std::vector<std::pair<std::string, std::string>> read;
    for (const ZipArchive::Entry& entry : archive.entries())
        read.emplace_back(entry.name, archive.unpack(entry).finish());
    CHECK(read == files);
}
