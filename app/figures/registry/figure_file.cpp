#include "app/figures/registry/figure_file.h"

#include <fmt/core.h>

#include "app/draw/export/png.h"
#include "app/draw/export/raster.h"
#include "app/draw/export/svg.h"
#include "app/platform/files.h"
#include "app/session/settings/view_settings.h"
#include "engine/base/text.h"

namespace blockscope {

void write_figure(const Figure& figure, const View& view, const Fonts& fonts, const Path& path, Point size,
                  float scale) {
    write_plate(draw_plate(figure, view, fonts, size), palette_of(view.scene.get(setting::theme)).card, fonts, path,
                scale)
        .finish();
}

Steps<> write_plate(const Plate& plate, Colour paper, const Fonts& fonts, const Path& path, float scale) {
    const std::string ending = lower_case(path.extension().string());
    if (ending != ".svg" && ending != ".png")
        throw InputError(fmt::format("\"{}\" must end in .svg or .png.", path.string()));
    if (ending == ".svg") co_return write_file_atomically(path, to_svg(plate.drawing, plate.size, paper, fonts));
    Raster raster(plate.size, scale, paper, fonts);
    co_await raster.paint(plate.drawing);
    const std::string png = co_await to_png(raster.pixels, raster.width, raster.height);
    write_file_atomically(path, png);
}

}  // namespace blockscope
