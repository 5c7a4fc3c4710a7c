#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "app/session/settings/settings.h"
#include "engine/base/enum_names.h"
#include "engine/base/text.h"

namespace blockscope {

using Choices = std::vector<std::string>;

/// As `max`, for integers whose limit depends on what is done with them.
constexpr double unbounded = 0x1p63;

template <class Value>
struct WithoutOptional {
    using Type = Value;
};
template <class Value>
struct WithoutOptional<std::optional<Value>> {
    using Type = Value;
};

std::string real_setting_text(double value);

/// A value as a scene stores it.
template <class Value>
std::string setting_text(Value value) {
    if constexpr (std::is_enum_v<Value>) {
        return std::string(name_of(value));
    } else if constexpr (std::is_same_v<Value, bool>) {
        return value ? "on" : "off";
    } else if constexpr (std::is_integral_v<Value>) {
        return std::to_string(value);
    } else if constexpr (std::is_floating_point_v<Value>) {
        return real_setting_text(value);
    } else {
        return std::string(value);
    }
}

/// The reverse. A scene checks text as it stores it, so text of the wrong type here is a bug, and throws.
template <class Value>
Value setting_value(const std::string& text) {
    if constexpr (std::is_enum_v<Value>) {
        return from_name<Value>(text).value();
    } else if constexpr (std::is_same_v<Value, bool>) {
        return text == "on";
    } else if constexpr (std::is_integral_v<Value>) {
        return parse_integer(text).value();
    } else {
        return parse_real(text).value();
    }
}

/// A setting with its type: bool, an enum with names, Index, double or std::string_view. It is optional where the
/// default comes from the model or the run. Each one is in a *_settings.h, and is listed in table.cpp.
template <class Value>
struct Declared {
    using Plain = typename WithoutOptional<Value>::Type;

    Group group = Group::View;
    std::string_view key;
    std::string_view label;
    std::string_view help;
    Value fallback{};
    double min = 1;
    double max = unbounded;
    /// For text or an integer that takes only some values.
    Choices (*choices)() = nullptr;

    Change to(Plain value) const { return {std::string(key), setting_text(value)}; }
    Change reset() const { return {std::string(key), ""}; }
    /// For what a user typed, which the scene will check.
    Change typed(std::string text) const { return {std::string(key), std::move(text)}; }

    const Setting& row() const { return setting_named(key); }
    // NOLINTNEXTLINE(google-explicit-constructor): code that serves every setting takes rows.
    operator const Setting&() const { return row(); }
};

/// A choice among names that are data: panels, tasks, presets.
constexpr Declared<std::string_view> one_of(Group group, std::string_view key, std::string_view label,
                                            std::string_view help, std::string_view fallback, Choices (*choices)()) {
    return {.group = group, .key = key, .label = label, .help = help, .fallback = fallback, .choices = choices};
}

}  // namespace blockscope
