#include "app/ui/pages/files/files.h"

namespace blockscope {

void add_files(Contents& contents) {
    contents.panels.push_back(scene_menu());
    contents.panels.push_back(export_menu());
}

}  // namespace blockscope
