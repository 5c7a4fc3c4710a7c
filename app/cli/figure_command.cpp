#include "app/cli/command.h"
#include "app/cli/early_limits.h"
#include "app/figures/registry/figure_file.h"
#include "app/session/cost/costing.h"
#include "app/session/session.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

class FigureCommand final : public Command {
public:
    FigureCommand() {
        name = "figure";
        summary = "Draws one panel as an SVG or PNG file.";
        example = "blockscope figure --model six --panel heads --out heads.svg";
    }

    void declare(Arguments& arguments) override {
        std::vector<std::string> ids;
        for (const Figure& figure : all_figures()) ids.push_back(figure.id);
        arguments.scene(scene_);
        arguments.text("--panel", panel_, listed(ids), true);
        arguments.text("--out", out_, "The file to write, ending in .svg or .png", true);
        arguments.size(size_, "The figure's size in points; it grows taller if it must");
        arguments.integer("--scale", scale_, 1, "A PNG's pixels per point; 1 by default");
    }

    int run() override {
        scene_.refuse_to_replace(out_);
        const Figure& figure = figure_named(panel_);
        const Scene scene = figure.shows_the_run ? scene_.scene() : scene_for_costing(scene_.scene());
        refuse_before_loading(scene);
        const Session session(scene);
        check_references(*session.run(), session.scene());
        if (figure.id == "cost" && !shown_cost(session.view())->problem.empty())
            throw InputError(shown_cost(session.view())->problem);
        write_figure(figure, session.view(), Fonts(), out_, size_, static_cast<float>(scale_.value_or(1)));
        return 0;
    }

private:
    SceneArguments scene_;
    std::string panel_;
    std::string out_;
    Point size_ = default_plate_size;
    std::optional<Index> scale_;
};

}  // namespace

std::unique_ptr<Command> figure_command() {
    return std::make_unique<FigureCommand>();
}

}  // namespace blockscope
