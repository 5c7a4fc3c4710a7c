#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace blockscope {

struct Setup;

/// Groups before `Cursor` change what is computed; the rest, only what is looked at.
enum class Group { Source, Wiring, Shape, Parts, Work, Decoding, Interventions, Cursor, View, Appearance };
std::string_view title_of(Group group);

/// One row of the table that the settings form, scene files, the command line and the docs all follow.
struct Setting {
    enum class Kind { Choice, Integer, Real, Text };

    std::string key;
    std::string label;
    std::string help;
    Group group = Group::View;
    Kind kind = Kind::Text;
    /// A switch is a choice of "off" and "on".
    std::vector<std::string> choices;
    double min = 0;
    double max = 0;
    /// The default; empty where it comes from the model or the run.
    std::string fallback;
    /// For settings that reach the engine.
    std::function<void(Setup&, const std::string&)> write;
    std::function<std::string(const Setup&)> read;

    bool computes() const { return group < Group::Cursor; }
    bool is_switch() const { return choices.size() == 2 && choices[0] == "off" && choices[1] == "on"; }
    /// The value as a scene stores it. Throws an InputError that says what the setting takes.
    std::string canonical(std::string_view typed) const;
};

// Rows for the table.
Setting choice_setting(Group group, std::string key, std::string label, std::string help,
                       std::vector<std::string> choices, std::string fallback);
Setting switch_setting(Group group, std::string key, std::string label, std::string help, std::string fallback);
Setting number_setting(Group group, std::string key, std::string label, std::string help, Setting::Kind kind,
                       double min, double max, std::string fallback);
Setting text_setting(Group group, std::string key, std::string label, std::string help, std::string fallback = "");
/// As `max`, for whole numbers whose limit depends on what is done with them.
constexpr double unbounded = 0x1p63;

std::vector<Setting> model_settings();
std::vector<Setting> view_settings();
std::vector<Setting> compare_settings();
std::vector<Setting> training_settings();
std::vector<Setting> hardware_settings();
std::vector<Setting> cost_settings();
std::vector<Setting> course_settings();

const std::vector<Setting>& all_settings();
/// Ignores letter case, and takes "-" for "_". Throws an InputError that suggests the key that was meant.
const Setting& setting_named(std::string_view key);

}  // namespace blockscope
