#include "engine/formats/file_set.h"

#include "engine/formats/safetensors.h"
#include "engine/text/plain_text.h"

namespace blockscope {

JsonValue read_json(const ByteSource& file, Index max_bytes) {
    refuse_other_formats(file);
    return JsonValue::parse(read_text(file, max_bytes), file.name);
}

}  // namespace blockscope
