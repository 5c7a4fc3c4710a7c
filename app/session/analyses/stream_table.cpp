#include "app/session/analyses/stream_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "app/session/compare/comparison.h"
#include "engine/interpret/logit_lens.h"

namespace blockscope {
namespace {

template <class A, class B>
bool same_writer(const A& a, const B& b) {
    return a.writer == b.writer && a.place == b.place;
}

std::vector<WriterRow> writer_rows(const StreamTable& table) {
    const std::vector<Contribution>& written = *table.written;
    std::vector<WriterRow> rows;
    auto next = written.begin();
    for (std::size_t i = 0; i < table.split->parts.size(); ++i) {
        const Contribution& part = table.split->parts[i];
        const bool folded = part.writer == Contribution::Writer::Head && !table.asked.every_head &&
                            !part.place.same_block(table.asked.unfolded);
        if (!folded || part.place.head == 0) rows.push_back({part.writer, part.place, part.added_at});
        WriterRow& row = rows.back();
        if (folded) row.place.head = -1;
        row.push += table.split->pushes[i];

        if (part.added_at > table.asked.stream) continue;
        const auto same = std::find_if(part.source == no_node ? written.begin() : next, written.end(),
                                       [&](const Contribution& other) { return same_writer(other, part); });
        if (same == written.end()) continue;
        next = same;
        row.vector.resize(same->vector.size());
        for (std::size_t column = 0; column < row.vector.size(); ++column) row.vector[column] += same->vector[column];
    }
    return rows;
}

Steps<std::vector<EarlyAnswer>> early_answers(const Run& run, const StreamQuestion& asked) {
    // Blocks share a reading of the output head, but not all at once: each has a vocabulary's worth of logits.
    constexpr std::size_t blocks_at_once = 16;
    const std::vector<BlockRecord>& blocks = run.graph().calls[asked.call].blocks;
    std::vector<EarlyAnswer> answers;
    for (std::size_t first = 0; first < blocks.size(); first += blocks_at_once) {
        co_await Pause();
        std::vector<NodeId> streams;
        for (std::size_t i = first; i < std::min(blocks.size(), first + blocks_at_once); ++i)
            streams.push_back(blocks[i].stream_out);
        const Tensor logits = co_await logit_lens(run.graph(), run.trace(), streams, asked.row);
        for (Index i = 0; i < std::ssize(streams); ++i) {
            const std::vector<float> chances = sampling_chances(logits.view().row(i), run.request.setup.sampling);
            const auto best = std::max_element(chances.begin(), chances.end());
            answers.push_back({best - chances.begin(), *best});
        }
    }
    co_return answers;
}

bool same_token(const StreamTable* last, const StreamQuestion& asked) {
    return last != nullptr && last->asked.call == asked.call && last->asked.row == asked.row;
}

Steps<StreamTable> table_of_shares(const Run& run, const StreamQuestion& asked, const StreamTable* last) {
    StreamTable table{asked};
    if (same_token(last, asked) && last->asked.logit == asked.logit) {
        table.split = last->split;
    } else {
        LogitSplit split = co_await split_logit(run.inference, asked.call, asked.row, asked.logit, LogitZero::Mean);
        table.split = std::make_shared<LogitSplit>(std::move(split));
    }
    if (same_token(last, asked) && last->asked.stream == asked.stream) {
        table.written = last->written;
    } else {
        std::vector<Contribution> written;
        if (asked.stream != no_node) written = co_await decompose(run.inference, asked.stream, asked.row);
        table.written = std::make_shared<std::vector<Contribution>>(std::move(written));
    }
    table.rows = writer_rows(table);
    co_return table;
}

Steps<> mark_changed_writers(StreamTable& table, const Run& run, const StreamTable* last) {
    const Run& plain = *run.with_baseline->other;
    StreamQuestion asked = table.asked;
    if (asked.stream != no_node)
        asked.stream = plain.graph().find(asked.call, run.graph()[asked.stream].name).value_or(no_node);
    const StreamTable* const earlier = last != nullptr ? last->baseline.get() : nullptr;
    StreamTable untouched = co_await table_of_shares(plain, asked, earlier);
    table.baseline = std::make_shared<StreamTable>(std::move(untouched));
    for (WriterRow& row : table.rows) {
        // Only the edits' own row has no counterpart.
        const auto found =
            std::ranges::find_if(table.baseline->rows, [&](const WriterRow& other) { return same_writer(other, row); });
        const WriterRow none;
        const WriterRow& before = found != table.baseline->rows.end() ? *found : none;
        row.vector_changed = !row.vector.empty() && row.vector != before.vector;
        if (row.push != before.push) row.push_before = before.push;
    }
}

Steps<StreamTable> whole_table(const Run& run, const StreamQuestion& asked, const StreamTable* last) {
    StreamTable table = co_await table_of_shares(run, asked, last);
    if (same_token(last, asked)) {
        table.answers = last->answers;
    } else {
        table.answers = co_await early_answers(run, asked);
    }
    if (run.with_baseline) co_await mark_changed_writers(table, run, last);
    co_return table;
}

}  // namespace

StreamQuestion stream_question(const View& view) {
    StreamQuestion question{view.focus.token_call, view.focus.token_row, view.focus.logit};
    const CallRecord& call = view.graph().calls[question.call];
    for (NodeId id = std::min(view.focus.cursor, call.final_norm - 1); id >= call.embedding; --id) {
        const Part part = view.graph()[id].part;
        if (id != call.embedding && part != Part::ResidualAdd && part != Part::LateNorm && part != Part::PassNorm)
            continue;
        question.stream = id;
        break;
    }
    return question;
}

Finding<StreamTable> stream_table(const View& view, const StreamQuestion& question) {
    const Run& run = view.run;
    const Spec& spec = run.spec();
    // Each head's share goes through the whole output matrix, and then through every later block.
    const bool slow = !run.request.is_quick() || spec.executed_layers() > 24 ||
                      spec.executed_layers() * spec.heads * spec.query_width() * spec.width > 4'000'000;
    const Place& block = question.unfolded;
    const std::string key =
        fmt::format("{} {} {} {} {} {} {} {}", question.call, question.row, question.logit, question.stream,
                    question.every_head, static_cast<int>(block.stage), block.pass, block.layer);
    return run.results.ask<StreamTable>(view.scheduler_if(slow), {"stream table", key},
                                        [held = run.shared_from_this(), question](const StreamTable* last) {
                                            return whole_table(*held, question, last);
                                        });
}

}  // namespace blockscope
