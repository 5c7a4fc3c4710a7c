#include "app/platform/dialogs.h"

namespace blockscope {

/// Each desktop has its own, and none of them is sure to be installed.
SystemDialog system_dialog() {
    return nullptr;
}

}  // namespace blockscope
