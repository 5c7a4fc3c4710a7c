#include <fmt/core.h>

#include "app/figures/common/captions.h"
#include "app/figures/common/enlarged.h"
#include "app/figures/why/why_figures.h"
#include "app/figures/why/why_parts.h"
#include "app/session/runs/prompts.h"
#include "app/session/settings/model_settings.h"
#include "app/session/settings/why_settings.h"
#include "engine/base/text.h"
#include "engine/text/spelling.h"
#include "engine/text/tokenizer.h"

namespace blockscope {
namespace {

struct ShownPiece {
    std::string text;
    std::optional<Index> id;
    bool is_new = false;
};

/// In lines, each over its id.
void cut_pieces(Canvas& canvas, Rect& area, const std::vector<ShownPiece>& pieces) {
    const Palette& palette = canvas.palette;
    const TextStyle style = canvas.body().sized(pieces.size() > 90 ? 14 : 20).centred();
    Rect line{};
    for (const ShownPiece& piece : pieces) {
        const std::string id = piece.id ? std::to_string(*piece.id) : "";
        const float width =
            std::min(area.w, std::max(canvas.width(piece.text, style), canvas.width(id, canvas.tick())) + 12);
        if (width > line.w) line = area.cut_top(style.size * 1.8F + 16, 8);
        Rect box = line.cut_left(width, 4);
        canvas.text(box.cut_bottom(16), id, canvas.tick().centred());
        canvas.fill(box, piece.is_new ? palette.ink : palette.well, 5);
        canvas.text(box, piece.text, piece.is_new ? style.in(palette.card) : style);
        if (piece.is_new) canvas.drawing.followed = box;
    }
}

float draw_whole_tokens(Canvas& canvas, Rect area, const View& view) {
    const Vocabulary& vocabulary = view.run.source().model.vocabulary;
    const std::string_view finding = vocabulary.tokenization == Tokenization::Words
                                         ? "In this model each word is one token, so there are no merges."
                                     : vocabulary.tokenization == Tokenization::Characters
                                         ? "In this model each character is one token, so there are no merges."
                                         : "This model takes token ids, so there are no merges.";
    cut_caption(canvas, area, canvas.plain ? "The tokens, each over its id" : std::string(finding),
                "Under each token is its id. GPT-2 builds its tokens from bytes: get it with “Open a model…” in the "
                "File menu.");
    std::vector<ShownPiece> pieces;
    for (const Index id : view.run.request.prompt) pieces.push_back({view.run.word(id), id});
    cut_pieces(canvas, area, pieces);
    return area.y;
}

/// The prompt's pieces after at most `limit` merges.
std::pair<std::vector<Piece>, MergeLog> cut_until(const Tokenizer& tokenizer, const std::string& text, Index limit) {
    MergeLog log{limit};
    std::vector<Piece> pieces = tokenizer.cut(text, log);
    return {std::move(pieces), std::move(log)};
}

std::string merging_rule(const Tokenizer& tokenizer) {
    const bool falls_back = tokenizer.falls_back_on_bytes && !tokenizer.is_byte_level();
    return fmt::format(
        "{}, the pair of neighbours that comes first in the list is joined, until none is listed. {}Under each piece "
        "is its id; ␣ is a space.",
        tokenizer.cuts_words() ? "Within each word" : "Anywhere in the prompt",
        falls_back ? "A character that has no token is spelt in bytes. " : "");
}

float draw_merges(Canvas& canvas, Rect area, const View& view) {
    const Run& run = view.run;
    const std::shared_ptr<const Tokenizer>& tokenizer = run.source().model.vocabulary.tokenizer;
    if (!tokenizer) return draw_whole_tokens(canvas, area, view);
    const std::string text = prompt_text(view);
    const auto cut_after = [&](Index limit) {
        return run.remember(fmt::format("merges {}", limit), [&] { return cut_until(*tokenizer, text, limit); });
    };
    const Index all = std::ssize(cut_after(MergeLog{}.limit)->second.made);
    const Index made = std::min(view.scene.get(setting::merges).value_or(all), all);
    const auto now = cut_after(made);

    const auto go_to = [&](const char* label, Index count) {
        return Chip{label,
                    count != made && count >= 0 && count <= all ? Changes{setting::merges.to(count)} : Changes{}};
    };
    cut_chip_groups(canvas, area,
                    {{"",
                      {go_to(tokenizer->is_byte_level() ? "Bytes" : "Characters", 0), go_to("‹ Back", made - 1),
                       go_to("Next merge ›", made + 1), go_to("Tokens", all)}}});
    const MergeLog::Entry* const last =
        made > 0 && view.scene.has(setting::merges) ? &now->second.made.back() : nullptr;
    std::string finding =
        made == all ? fmt::format("{} turn the prompt into {}.", counted(all, "merge"),
                                  counted(std::ssize(now->first), "token"))
                    : fmt::format("Before any merge, the prompt is {}.", counted(std::ssize(now->first), "piece"));
    if (last != nullptr) {
        finding =
            fmt::format("Merge {} of {} joins {} and {}. That pair is number {} in the tokenizer's list.", made, all,
                        quoted_word(run, last->left), quoted_word(run, last->right), grouped(last->merge.rank + 1));
    }
    cut_caption(canvas, area, finding, merging_rule(*tokenizer));
    std::vector<ShownPiece> pieces;
    for (const Piece& piece : now->first) {
        pieces.push_back({piece.id ? run.word(*piece.id)
                                   : visible_bytes(std::string_view(text).substr(piece.bytes.first, piece.bytes.size)),
                          piece.id, last != nullptr && piece.id == last->merge.id && piece.bytes == last->bytes});
    }
    cut_pieces(canvas, area, pieces);
    return area.y;
}

}  // namespace

Figure merges_figure() {
    return {"merges", "Tokens", "How byte-pair encoding cuts the prompt into tokens, one merge at a time.",
            fixed_subtitle("How does text become tokens?"), magnified_figure<draw_merges>};
}

}  // namespace blockscope
