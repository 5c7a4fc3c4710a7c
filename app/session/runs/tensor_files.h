#pragma once

#include <string>

#include "app/platform/path.h"
#include "app/session/runs/run.h"

namespace blockscope {

/// Text as one CSV field that a spreadsheet shows as text, never as a formula.
std::string csv_text(std::string_view text);

/// A line per row of each head, with the labels that the panels show, and enough digits to give back each float.
std::string tensor_csv(const Run& run, NodeId id);
/// NumPy's format 1.0: float32, with the tensor's own axes.
std::string tensor_npy(const TensorView& tensor);

/// Chooses the format by the ending, .csv or .npy.
void write_tensor(const Run& run, NodeId id, const Path& path);

}  // namespace blockscope
