#pragma once

#include <atomic>
#include <string>

#include "app/platform/job.h"
#include "app/session/models/library.h"

namespace blockscope {

/// Reads a model from the disk on a thread of its own.
class ModelLoad {
public:
    explicit ModelLoad(std::string path);

    const std::string& path() const { return path_; }
    std::string title() const;
    /// Of the parameters, from 0 to 1.
    double share_read() const { return share_; }
    void cancel() { job_.cancel(); }
    bool done() const { return job_.done(); }
    /// Once only; it waits for the work. Throws an InputError if the model cannot be read or held, or after a cancel().
    NamedModel take();

private:
    std::string path_;
    std::atomic<double> share_ = 0;
    Job<Model> job_;
};

/// Whether opening this model means reading enough from the disk to hold up the window.
bool is_slow_to_open(const Library& library, const std::string& name);

/// A model's path as a short name: its folder's or, in the Hugging Face cache, its repository's.
std::string title_of_model_path(const std::string& path);

}  // namespace blockscope
