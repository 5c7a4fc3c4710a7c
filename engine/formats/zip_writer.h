#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace blockscope {

/// Makes a zip file in memory. Entries are stored as they are, and have no date.
class ZipWriter {
public:
    ZipWriter();
    ZipWriter(const ZipWriter&) = delete;
    ZipWriter& operator=(const ZipWriter&) = delete;

    /// Throws an InputError for 4 GiB or more.
    void add(const std::string& name, std::string_view bytes);
    std::string finish() &&;

private:
    struct Output {
        std::string bytes;
        std::size_t at = 0;
    };

    Output output_;
    std::unique_ptr<void, int (*)(void*)> zip_;
};

}  // namespace blockscope
