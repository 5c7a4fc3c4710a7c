#include "app/session/settings/model_settings.h"

#include "app/session/compare/gains.h"
#include "app/session/scene/cell_address.h"

namespace blockscope {

void write_mute(Setup& setup, const std::string& text) {
    for (const std::string_view part : split(text, ", ")) setup.plan.mute.push_back(lower_case(part));
}

void write_edits(Setup& setup, const std::string& text) {
    setup.edits = parse_edits(text);
}

void write_gains(Setup& setup, const std::string& text) {
    setup.gains = parse_gains(text);
}

void write_patch(Setup& setup, const std::string& text) {
    for (const std::string_view site : split(text, ", ")) setup.patches.push_back(lower_case(site));
}

}  // namespace blockscope
