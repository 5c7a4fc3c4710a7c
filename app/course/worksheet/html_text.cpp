#include "app/course/worksheet/html_text.h"

#include <fmt/core.h>

#include "app/course/answers/typed_text.h"
#include "app/course/format/course_images.h"
#include "app/course/worksheet/mathml.h"
#include "app/session/scene/base64.h"
#include "engine/text/markup.h"

namespace blockscope {
namespace {

std::string run_html(const TextRun& run, bool on_own_line) {
    std::string html =
        run.formula ? formula_mathml(*run.formula, on_own_line) : with_replaced(escape_markup(run.text), "\n", "<br>");
    const auto wrap = [&](std::string_view tag) { html = fmt::format("<{0}>{1}</{0}>", tag, html); };
    if (run.code) wrap("code");
    if (run.strong) wrap("b");
    if (run.struck) wrap("s");
    return html;
}

/// Paper cannot be clicked, so the address is printed too.
std::string link_html(const std::string& inside, const std::string& address) {
    const std::string escaped = escape_markup(address);
    return fmt::format(R"(<a href="{}" rel="noreferrer">{}</a>{})", escaped, inside,
                       inside == escaped ? "" : " <small>(" + escaped + ")</small>");
}

std::string table_html(const TextBlock& table) {
    std::string html = "<table>";
    for (std::size_t i = 0; i < table.lines.size(); ++i) {
        const char side = table.alignment_of(i % table.columns);
        html +=
            fmt::format("{0}<{1}{3}>{2}</{1}>", i % table.columns == 0 ? "<tr>" : "", i < table.columns ? "th" : "td",
                        line_html(table.lines[i]), side == ' ' ? "" : fmt::format(R"( class="{}")", side));
    }
    return html + "</table>";
}

std::string image_html(const TextBlock& block, const Path& lesson) {
    const CourseImage image = lesson.empty() ? CourseImage{} : read_course_image(lesson.parent_path(), block.image);
    if (!image.bytes)
        return fmt::format("<p><code>{}</code> {}</p>", escape_markup(image_source(block)),
                           escape_markup(image.problem));
    const TextRun& description = block.lines[0][0];
    const std::string picture = fmt::format(R"(<img alt="{}" src="data:{};base64,{}">)",
                                            escape_markup(description.text), image.media_type, to_base64(*image.bytes));
    return fmt::format("<figure>{}<figcaption>{}</figcaption></figure>", picture, line_html(block.lines[0]));
}

std::string block_html(const TextBlock& block, const Path& lesson) {
    if (block.kind == TextBlock::Kind::Table) return table_html(block);
    if (block.kind == TextBlock::Kind::Image) return image_html(block, lesson);
    std::string lines;
    for (const TextLine& line : block.lines) {
        lines += block.kind == TextBlock::Kind::Formula ? "<div>" + run_html(line[0], true) + "</div>"
                                                        : (&line == block.lines.data() ? "" : "\n") + line_html(line);
    }
    switch (block.kind) {
        case TextBlock::Kind::Heading: return "<h4>" + lines + "</h4>";
        case TextBlock::Kind::Quote: return "<blockquote>" + lines + "</blockquote>";
        case TextBlock::Kind::Formula: return R"(<div class="formula">)" + lines + "</div>";
        case TextBlock::Kind::Listing: return "<pre>" + lines + "</pre>";
        case TextBlock::Kind::Rule: return "<hr>";
        case TextBlock::Kind::Item:
            return fmt::format(R"(<p class="item"><span>{}</span>{}</p>)", escape_markup(block.marker), lines);
        default: return "<p>" + lines + "</p>";
    }
}

}  // namespace

std::string line_html(const TextLine& line) {
    std::string html;
    for (std::size_t i = 0; i < line.size();) {
        const std::string& address = line[i].link;
        std::string stretch;
        for (; i < line.size() && line[i].link == address; ++i) stretch += run_html(line[i], false);
        html += address.empty() ? stretch : link_html(stretch, address);
    }
    return html;
}

std::string text_html(const RichText& text, const Path& lesson) {
    std::string html;
    for (const TextBlock& block : text) {
        const std::string inside = block_html(block, lesson);
        html += block.depth == 0 ? inside
                                 : fmt::format(R"(<div style="margin-left:{}mm">{}</div>)", 6 * block.indent(), inside);
        html += '\n';
    }
    return html;
}

}  // namespace blockscope
