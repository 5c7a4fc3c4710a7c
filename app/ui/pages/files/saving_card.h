#pragma once

#include <list>

#include "app/platform/path.h"
#include "app/ui/frame/errands.h"
#include "app/ui/frame/panel.h"
#include "app/ui/widgets/file_dialog.h"
#include "app/ui/widgets/receipt.h"

namespace blockscope {

/// An item of the File menu whose card saves files. They are made and written in the background; closing the window
/// waits for them.
class SavingCard : public Background {
public:
    void update(Ui& ui) final;

protected:
    /// Work for the scheduler, so it must own all that it uses.
    using Writing = std::function<Steps<>()>;

    /// `key` opens the card with Ctrl.
    SavingCard(std::string heading, std::string tip, char key);

    /// What is to be done before the card opens. An InputError keeps it shut.
    virtual Errand prepare(const Scene& scene) = 0;
    virtual void draw_inside(Ui& ui) = 0;

    /// Closes the card and asks for a path with the ending of `suggestion`. With `returns`, the card then opens again.
    void ask_to_save(std::string question, const std::string& suggestion, std::function<Writing(Ui&, const Path&)> plan,
                     bool returns = false);

private:
    struct Save {
        Path path;
        Future<> writing;
    };

    void show(Ui& ui);
    void draw_card(Ui& ui);
    void follow_saves(Ui& ui);

    std::string heading_;
    std::string tip_;
    char key_;
    bool open_ = false;
    Errands errands_;
    FileDialog dialog_;
    Receipt receipt_;
    std::list<Save> saves_;
};

}  // namespace blockscope
