#pragma once

#include <deque>

#include "app/ui/frame/ui.h"

namespace blockscope {

/// What a frame does once an errand is back.
using Sequel = std::function<void(Ui&)>;
/// Short work on the user's files, done away from the frame. It must own all that it uses, but its sequel need not.
using Errand = std::function<Sequel()>;

/// `then` is given the frame, and what `work` has returned.
template <class Work, class Then>
Errand errand(Work work, Then then) {
    return [work = std::move(work), then = std::move(then)]() -> Sequel {
        if constexpr (std::is_void_v<ResultOf<Work>>) {
            work();
            return then;
        } else {
            return [then, result = work()](Ui& ui) mutable { then(ui, std::move(result)); };
        }
    };
}

/// The errands of one owner. They are done even if it has gone by then; only their sequels are not.
class Errands {
public:
    using Failed = std::function<void(Ui&, const std::string& message)>;

    /// An InputError from the errand or its sequel goes to `failed`, or else becomes the session's problem.
    void send(Ui& ui, Errand work, Failed failed = {});
    /// Call it every frame.
    void follow(Ui& ui);
    bool busy() const { return !sent_.empty(); }

private:
    struct Sent {
        Future<Sequel> sequel;
        Failed failed;
    };

    static void finish(Ui& ui, Sent sent);

    std::deque<Sent> sent_;
};

/// Makes this the session's problem once the frame is done.
void report_later(Ui& ui, std::string message);
/// Runs `action` between frames; an InputError becomes the session's problem.
void reporting_errors(Ui& ui, std::function<void(Session&)> action);

}  // namespace blockscope
