#include <fmt/core.h>

#include "app/cli/command.h"
#include "app/course/package/pack.h"
#include "app/platform/folders.h"

namespace blockscope {
namespace {

class PackCommand final : public Command {
public:
    PackCommand() {
        name = "pack";
        summary = "Puts an assignment or a course, with its lessons, images and small models, in one file.";
        example = "blockscope pack week3.toml --out week3.html";
    }

    void declare(Arguments& arguments) override {
        arguments.text("source", source_,
                       "An assignment, a lesson, a folder of lessons, a package, or built-in for the built-in course",
                       true);
        arguments.text("--out", out_,
                       "The file to write: .blockscope for the program, .html for a browser, .zip for SCORM", true);
        arguments.text("--page", page_, "The blockscope.html to use, in place of the one that came with the program");
    }

    int run() override {
        if (source_.empty()) throw InputError("Name the assignment or the course to pack.");
        fmt::print("{}\n", pack(source_ == "built-in" && !exists(source_) ? "" : source_, out_, page_));
        return 0;
    }

private:
    std::string source_;
    std::string out_;
    std::string page_;
};

}  // namespace

std::unique_ptr<Command> pack_command() {
    return std::make_unique<PackCommand>();
}

}  // namespace blockscope
