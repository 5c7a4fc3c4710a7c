#pragma once

#include "app/session/runs/focus.h"

namespace blockscope {

/// Whether the two compute the same function of their weights. With one loop, what lies between passes does not count.
bool same_wiring(Spec a, Spec b);

/// A model that was trained with the `wanted` spec, on the same task as `model` and for as many steps. It is `model`
/// itself if that fits, and null if there is none.
ModelPtr find_twin(const Library& library, const NamedModel& model, const Spec& wanted);

/// Opens a twin as it was trained. The prompt, the cursor, the plan and the mutes stay; edits by hand, which were made
/// to other weights, do not.
Changes changes_to_twin(const View& view, const NamedModel& twin);

/// Runs the weights of `model` with this spec, keeping the same things.
Changes changes_to_rewire(const View& view, const NamedModel& model, const Spec& spec);

/// The settings that turn `from` into `to`.
Changes spec_changes(const Spec& from, const Spec& to);

/// "a parallel block and 2 loops": what `spec` has that `other` has not.
std::string wiring_difference(const Spec& spec, const Spec& other, std::string_view if_many = "other settings");

}  // namespace blockscope
