#include "app/draw/export/png.h"

#include <fmt/core.h>
#include <spng.h>

#include <memory>

namespace blockscope {

Steps<std::string> to_png(std::span<const Colour> pixels, int columns, int rows) {
    const auto check = [](int status) {
        if (status != SPNG_OK && status != SPNG_EOI)
            throw InputError(fmt::format("The picture cannot be encoded: {}.", spng_strerror(status)));
    };
    const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> encoder(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
    spng_ihdr header{static_cast<std::uint32_t>(columns), static_cast<std::uint32_t>(rows), 8,
                     SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    check(spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1));
    check(spng_set_ihdr(encoder.get(), &header));
    check(spng_encode_image(encoder.get(), nullptr, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
    for (Index row = 0; row < rows; ++row) {
        check(spng_encode_row(encoder.get(), &pixels[row * columns], columns * sizeof(Colour)));
        co_await Pause();
    }
    std::size_t size = 0;
    int status = SPNG_OK;
    const std::unique_ptr<void, void (*)(void*)> bytes(spng_get_png_buffer(encoder.get(), &size, &status), std::free);
    check(status);
    co_return std::string(static_cast<const char*>(bytes.get()), size);
}

}  // namespace blockscope
