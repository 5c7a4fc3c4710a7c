#include <fmt/core.h>

#include <array>
#include <cmath>

#include "app/draw/text/prose.h"
#include "app/figures/hardware/hardware_figures.h"
#include "app/figures/hardware/pieces.h"
#include "app/session/cost/real_models.h"
#include "app/session/hardware/simulation.h"
#include "app/session/runs/narration.h"
#include "app/session/runs/part_traits.h"
#include "app/session/settings/hardware_settings.h"
#include "engine/base/text.h"
#include "engine/cost/units.h"

namespace blockscope {
namespace {

constexpr float lane_label_width = 74;

/// The setting's least value, and then 0.1, 0.2, 0.5, 1 and so on up to `max`.
std::vector<double> round_steps(double min, double max) {
    std::vector<double> steps{min};
    for (Index decade = 1; static_cast<double>(decade) <= 10 * max; decade *= 10) {
        for (const Index digit : {1, 2, 5}) {
            const double step = static_cast<double>(digit * decade) / 10;
            if (step > min && step <= max) steps.push_back(step);
        }
    }
    return steps;
}

ChipGroup dial_chips(const MachineDial& dial, const Hardware& hardware) {
    const Setting& setting = dial.declared.row();
    const double value = hardware.*dial.field / dial.scale;
    Changes lower;
    Changes higher;
    for (const double step : round_steps(setting.min, setting.max)) {
        const Changes change{dial.declared.to(step)};
        if (step < value * 0.999) lower = change;
        if (step > value * 1.001 && higher.empty()) higher = change;
    }
    return {setting.label,
            {{"−", lower, false, setting.help},
             {fmt::format("{:g} {}", value, dial.unit), {}, true, setting.help},
             {"+", higher, false, setting.help}}};
}

void cut_simulation_controls(Canvas& canvas, Rect& area, const Scene& scene, const SimulatedCase& chosen) {
    ChipGroup presets{"Case"};
    for (const SchedulePreset& preset : schedule_presets()) {
        presets.chips.push_back({std::string(preset.name), changes_to_preset(preset),
                                 preset.name == chosen.preset.name && !chosen.altered(),
                                 std::string(preset.description)});
    }
    const bool open = scene.get(setting::sim_controls);
    cut_chip_groups(canvas, area,
                    {presets,
                     {"",
                      {{open ? "Machine settings ▴" : "Machine settings ▾",
                        {setting::sim_controls.to(!open)},
                        false,
                        setting::sim_controls.row().help}}}});
    if (!open || !canvas.interactive()) return;
    std::vector<std::pair<Index, std::string>> counts;
    for (const std::string& count : setting::sim_devices.row().choices)
        counts.emplace_back(setting_value<Index>(count), count);
    std::vector<ChipGroup> dials{{"Devices", setting_chips(setting::sim_devices, chosen.hardware.devices, counts)}};
    for (const MachineDial& dial : machine_dials) dials.push_back(dial_chips(dial, chosen.hardware));
    cut_chip_groups(canvas, area, dials);
}

/// The part of a lane that an interval takes, if the whole lane is `seconds` long.
Rect span_of_time(Rect lane, Interval time, double seconds) {
    return {lane.x + static_cast<float>(time.start / seconds) * lane.w, lane.y,
            static_cast<float>(time.seconds() / seconds) * lane.w, lane.h};
}

Colour scheduled_colour(const Palette& palette, Role role) {
    return role == Role::Shared ? palette.stream : palette.role(role);
}

void cut_schedule_key(Canvas& canvas, Rect& area) {
    Rect row = area.cut_top(16, 6);
    row.cut_left(lane_label_width);
    const std::array<std::pair<Role, std::string_view>, 5> roles{{{Role::Norm, "norm"},
                                                                  {Role::Attention, "attention"},
                                                                  {Role::Ffn, "FFN"},
                                                                  {Role::Shared, "both, or an add"},
                                                                  {Role::Link, "all-reduce"}}};
    for (const auto& [role, name] : roles) {
        canvas.fill(row.cut_left(10, 4).inset(0, 3), scheduled_colour(canvas.palette, role), 2);
        row.cut_left(canvas.text(row, name, canvas.tick()), 10);
    }
}

void draw_scheduled_op(Canvas& canvas, Rect box, const ScheduledOp& op) {
    const Colour colour = scheduled_colour(canvas.palette, op.role);
    const auto [full, brief] = traits_of(op.part, op.role).schedule_names;
    const std::string title = full.empty() ? op.name : std::string(full);
    const std::string time = format_seconds(op.time.seconds());
    canvas.fill(box.inset(box.w > 3 ? 0.5F : 0, 0), colour, box.w > 8 ? 3 : 0);
    write_fitting(canvas, box.inset(1, 0), {title + "  " + time, title, std::string(brief)},
                  canvas.tick().in(Palette::ink_on(colour)).centred());
    const std::string work = op.lane == Lane::Link ? format_bytes(op.bytes_sent) + " sent by each device"
                             : op.flops > 0        ? format_flops(static_cast<double>(op.flops)) + " on each device"
                                                   : "only its launch is counted";
    canvas.hit(box, Hit{{},
                        fmt::format("{} ({})\n{}: {}{}", title, op.name, time, work,
                                    op.critical ? "\nOn the critical path" : ""),
                        box});
}

void draw_schedule_lane(Canvas& canvas, Rect row, const Schedule& schedule, Lane lane, double seconds) {
    const Rect label = row.cut_left(lane_label_width);
    canvas.text(label, lane == Lane::Compute ? "Compute" : "Link", canvas.note());
    canvas.tip(label, fmt::format("{} Busy for {}, idle for {}.",
                                  lane == Lane::Compute ? "One device's arithmetic; all work in step."
                                                        : "One device's link to its neighbour.",
                                  format_seconds(schedule.busy_seconds(lane)),
                                  format_seconds(std::max(0.0, schedule.idle_seconds(lane)))));
    for (const Interval gap : schedule.idle(lane)) {
        const Rect box = span_of_time(row, gap, seconds);
        const std::string text = "idle " + format_seconds(gap.seconds());
        canvas.fill(box, canvas.palette.well);
        write_fitting(canvas, box, {text, "idle"}, canvas.tick().centred());
        canvas.tip(box, text);
    }
    for (const ScheduledOp& op : schedule.ops) {
        if (op.lane == lane) draw_scheduled_op(canvas, span_of_time(row, op.time, seconds), op);
    }
}

void cut_block_timeline(Canvas& canvas, Rect& area, std::string_view title, const Schedule& schedule, double seconds,
                        float lane_height) {
    const double idle = std::max(0.0, schedule.idle_seconds(Lane::Compute));
    Rect heading = area.cut_top(20, 2);
    canvas.text(heading.cut_left(lane_label_width), title, canvas.body().bold());
    heading.cut_left(canvas.text(heading, format_seconds(schedule.seconds), canvas.body().bold()), 12);
    canvas.text(heading,
                fmt::format("compute idle {:.0f}% · critical path {}", 100 * idle / schedule.seconds,
                            format_seconds(schedule.critical_seconds)),
                canvas.note());
    const Rect lanes{area.x + lane_label_width, area.y, area.w - lane_label_width, 2 * lane_height + 3};
    for (const Lane lane : {Lane::Compute, Lane::Link})
        draw_schedule_lane(canvas, area.cut_top(lane_height, 3), schedule, lane, seconds);

    const Rect saved = span_of_time(lanes, {schedule.seconds, seconds}, seconds);
    if (saved.w > 24) {
        const float y = saved.centre().y + 8;
        canvas.line({{saved.x + 6, y}, {saved.right() - 4, y}}, canvas.palette.good, 1.4F);
        canvas.arrow_head({saved.right(), y}, {saved.x + 2, y}, canvas.palette.good);
        canvas.arrow_head({saved.x, y}, {saved.right(), y}, canvas.palette.good);
        const std::string time = format_seconds(seconds - schedule.seconds);
        write_fitting(canvas, {saved.x, y - 22, saved.w, 16}, {time + " sooner", time},
                      canvas.note().in(canvas.palette.good).bold().centred());
    }

    Rect path = area.cut_top(12, 10);
    canvas.tip(path,
               "The longest chain of ops that each need the one before. An op off it could run beside the chain "
               "if the device had room.");
    canvas.text(path.cut_left(lane_label_width), "Critical path", canvas.tick());
    for (const ScheduledOp& op : schedule.ops) {
        if (op.critical) canvas.fill(span_of_time(path.inset(0, 4), op.time, seconds), canvas.palette.ink);
    }
}

void cut_time_axis(Canvas& canvas, Rect& area, double seconds) {
    Rect axis = area.cut_top(20, 2);
    canvas.text(axis.cut_left(lane_label_width).inset(0, 2), "Time →", canvas.tick());
    const double min = seconds * 70 / axis.w;
    const double decade = std::pow(10.0, std::floor(std::log10(min)));
    const double step = decade * (min <= 2 * decade ? 2 : min <= 5 * decade ? 5 : 10);
    canvas.line({{axis.x, axis.y}, {axis.right(), axis.y}}, canvas.palette.faint_ink);
    for (int tick = 0; tick * step <= seconds; ++tick) {
        const float x = span_of_time(axis, {tick * step, seconds}, seconds).x;
        const std::string text = tick == 0 ? "0" : format_seconds(tick * step);
        canvas.line({{x, axis.y}, {x, axis.y + 4}}, canvas.palette.faint_ink);
        canvas.text(Point{std::min(x, axis.right() - canvas.width(text, canvas.tick()) / 2), axis.y + 12}, text,
                    canvas.tick().centred());
    }
}

std::string machine_text(const SimulatedCase& chosen) {
    const Hardware& machine = chosen.hardware;
    const Range tokens = chosen.preset.tokens;
    return fmt::format(
        "One block of {} over {}, on a made-up machine: {} at {}/s, links of {}/s, {} a hop and {} a launch. Time to "
        "read memory is left out.",
        built_in_catalogue().at(chosen.preset.model).title,
        tokens.first == 0 ? counted(tokens.size, "token") : "token " + grouped(tokens.end()),
        counted(machine.devices, "device"), format_flops(machine.flops_per_second),
        format_decimal_bytes(machine.bytes_per_second), format_seconds(machine.latency_seconds),
        format_seconds(machine.launch_seconds));
}

}  // namespace

float draw_schedule(Canvas& canvas, Rect area, const View& view) {
    const SimulatedCase chosen = simulated_case(view.scene);
    const Hardware& machine = chosen.hardware;
    const auto both = view.run.remember(
        fmt::format("schedule {} {} {} {} {} {}", chosen.preset.name, machine.devices, machine.flops_per_second,
                    machine.bytes_per_second, machine.latency_seconds, machine.launch_seconds),
        [&] {
            return compare_schedules(built_in_catalogue().at(chosen.preset.model).spec, chosen.preset.tokens, machine);
        });

    cut_simulation_controls(canvas, area, view.scene, chosen);
    cut_paragraph(canvas, area,
                  {{fmt::format("Simulated serial ÷ parallel = {:.2f}. ", both->speed_up()), canvas.body().bold()},
                   {chosen.altered() ? "Both blocks do the same arithmetic; they differ in all-reduces and launches."
                                     : std::string(chosen.preset.description),
                    canvas.body()}},
                  8);

    const std::vector<Span> caveat{{"A simulation, and no evidence for the 15% speed-up reported for parallel blocks. ",
                                    canvas.note().in(canvas.palette.warning).bold()},
                                   {machine_text(chosen), canvas.note()}};
    const float lane_height = std::clamp((area.h - prose_height(canvas, area.w, caveat) - 150) / 4, 22.0F, 110.0F);
    const double seconds = std::max(both->serial.seconds, both->parallel.seconds);
    cut_block_timeline(canvas, area, "Serial", both->serial, seconds, lane_height);
    cut_block_timeline(canvas, area, "Parallel", both->parallel, seconds, lane_height);
    cut_time_axis(canvas, area, seconds);
    cut_schedule_key(canvas, area);
    cut_paragraph(canvas, area, caveat, 0);
    return area.y;
}

}  // namespace blockscope
