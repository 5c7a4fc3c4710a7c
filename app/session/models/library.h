#pragma once

#include <memory>
#include <string>
#include <vector>

#include "engine/model/model.h"
#include "engine/train/task.h"

namespace blockscope {

/// A model with what the window says about it.
struct NamedModel {
    enum class Origin { Untrained, Trained, Pretrained, ConfigOnly };

    /// As a scene's `model` gives it.
    std::string name;
    std::string title;
    /// The heading that it is listed under.
    std::string shelf;
    std::string description;
    std::string prompt;
    Origin origin = Origin::Untrained;
    Model model;
    /// Null unless it was trained on a known task.
    TaskPtr task;
    /// Where a run that was trained here is kept. The library knows it by this path too.
    std::string folder;
};
using ModelPtr = std::shared_ptr<const NamedModel>;

/// "serial, 4 loops"
std::string wiring_summary(const Spec& spec);

/// Fills in what can be told from the model itself.
NamedModel describe_model(std::string name, Model model);

/// Finds models by name or path, and keeps those that it has loaded.
class Library {
public:
    Library();

    static bool is_built_in(std::string_view name);

    /// Among those in memory; null if it is not.
    ModelPtr find(const std::string& name) const;
    /// Throws an InputError if there is no such model or its files are bad.
    ModelPtr open(const std::string& name);
    /// The same, but a folder's checkpoint is not read: enough for costing.
    ModelPtr open_without_weights(const std::string& name);
    /// Adds a model made in this run of the program, replacing any of the same name.
    void add(NamedModel model);
    void keep(ModelPtr model);
    void forget(const std::string& name);
    /// Whether open() would read the disk for it.
    bool must_read(const std::string& name) const;

    /// In the order of the model menu.
    const std::vector<ModelPtr>& models() const { return models_; }

private:
    void require_path(const std::string& name) const;

    std::vector<ModelPtr> models_;
    /// Checkpoints that have left the list. One that a run still holds need not be read again.
    std::vector<std::weak_ptr<const NamedModel>> unlisted_;
};

}  // namespace blockscope
