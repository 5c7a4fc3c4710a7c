#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/base/error.h"

namespace blockscope {

struct Setup;

/// One setting's new value, as text. An empty value puts the setting back to its default. Code makes one from the
/// setting's declaration; files, `--set` and lessons, from what they read.
using Change = Fix;
using Changes = std::vector<Change>;

/// Groups before `Cursor` change what is computed; the rest, only what is looked at.
enum class Group { Source, Wiring, Shape, Parts, Work, Decoding, Interventions, Learning, Cursor, View, Appearance };
std::string_view title_of(Group group);

/// A setting without its type: one row of the table that forms, scene files, the command line and the docs follow.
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

const std::vector<Setting>& all_settings();
/// Ignores letter case, and takes "-" for "_". Throws an InputError that suggests the key that was meant.
const Setting& setting_named(std::string_view key);

}  // namespace blockscope
