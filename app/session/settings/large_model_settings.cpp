#include "app/session/settings/large_model_settings.h"

namespace blockscope {

std::vector<Setting> large_model_settings() {
    return {text_setting(Group::Cursor, "matrix_zoom", "Matrix zoom",
                         "The inspector's magnified matrix and the cell in its middle, as tensor;zoom;row;column."),
            switch_setting(Group::View, "find_token", "Vocabulary search",
                           "Shows the search that chooses a logit by its token.", "off")};
}

}  // namespace blockscope
