#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/course/answers/reading.h"
#include "engine/base/index.h"

namespace blockscope {

/// What a figure calls the tensor of this name: "RMSNorm", "Stream x′".
struct BoxLabel {
    std::string text;
    std::string name;
    /// The same for all names of one tensor.
    Index tensor = 0;
    /// Where several boxes have the label, those that are on show are meant.
    bool on_show = false;
};

/// One of `names`, such as "pass1.layer2.attn.out", in any case and with spaces or underscores between its words. Words
/// may be left out where only one name fits: "layer 2 attention output". Failing that it is a whole label, with any of
/// the words of its name: "FFN RMSNorm".
Reading<std::string> read_node_name(std::string_view typed, const std::vector<std::string>& names,
                                    const std::vector<BoxLabel>& labels = {});

}  // namespace blockscope
