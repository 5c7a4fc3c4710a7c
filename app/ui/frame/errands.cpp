#include "app/ui/frame/errands.h"

namespace blockscope {

void Errands::send(Ui& ui, Errand work, Failed failed) {
    Sent sent{ui.session.scheduler().queue(std::move(work)), failed ? std::move(failed) : Failed(report_later)};
    if (ui.is_first_frame) return finish(ui, std::move(sent));
    sent_.push_back(std::move(sent));
}

void Errands::follow(Ui& ui) {
    while (busy() && sent_.front().sequel.ready()) {
        Sent sent = std::move(sent_.front());
        sent_.pop_front();
        finish(ui, std::move(sent));
    }
}

void Errands::finish(Ui& ui, Sent sent) {
    try {
        const Sequel sequel = sent.sequel.take();
        if (!sequel) return;
        sequel(ui);
    } catch (const InputError& error) {
        sent.failed(ui, error.what());
    } catch (const std::bad_alloc&) {
        sent.failed(ui, "There is not enough memory for this file.");
    }
    ui.wake_in(0);
}

void report_later(Ui& ui, std::string message) {
    ui.later([message = std::move(message)](Session& session) { session.report(message); });
}

void reporting_errors(Ui& ui, std::function<void(Session&)> action) {
    ui.later([action = std::move(action)](Session& session) {
        try {
            action(session);
        } catch (const InputError& error) {
            session.report(error.what());
        }
    });
}

}  // namespace blockscope
