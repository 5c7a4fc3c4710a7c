#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/draw/canvas/geometry.h"
#include "app/session/scene/scene.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace blockscope {

/// `[FILE.toml] [--model M] [--set KEY=VALUE]… [--prompt TEXT or --ids 5,31,7]`
struct SceneArguments {
    std::string file;
    Changes changes;

    /// The file, and then the options in their order.
    Scene scene() const;
    /// Throws an InputError if `output` is the scene's file or any file that the scene names.
    void refuse_to_replace(const std::string& output) const;
};

/// Declares a command's arguments. Only this class includes CLI11, which is slow to compile.
/// A name that does not begin with "--" is positional.
class Arguments {
public:
    explicit Arguments(CLI::App& app) : app_(app) {}

    void flag(const std::string& name, bool& into, const std::string& help);
    void text(const std::string& name, std::string& into, const std::string& help, bool required = false);
    void list(const std::string& name, std::vector<std::string>& into, const std::string& help, bool several = false);
    void integer(const std::string& name, std::optional<Index>& into, Index min, const std::string& help,
                 bool required = false);
    void json(bool& into) { flag("--json", into, "Prints one JSON object"); }
    /// "--size 1280x720"
    void size(Point& into, const std::string& help);
    /// `--set` alone.
    void settings(Changes& into);
    void scene(SceneArguments& into);

private:
    void each(const std::string& name, const std::string& placeholder, const std::string& help,
              const std::function<void(const std::string&)>& take, bool required = false);

    CLI::App& app_;
};

class Command {
public:
    virtual ~Command() = default;
    virtual void declare(Arguments& arguments) = 0;
    /// Returns the exit status: 0, or 1 if a check failed. Bad input throws an InputError.
    virtual int run() = 0;

    /// "eval", or "lessons check" for one of a family. The window's is empty.
    std::string name;
    std::string summary;
    std::string example;
};

std::unique_ptr<Command> window_command();
std::unique_ptr<Command> eval_command();
std::unique_ptr<Command> explain_command();
std::unique_ptr<Command> rewire_command();
std::unique_ptr<Command> check_command();
std::unique_ptr<Command> figure_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> cost_command();
std::unique_ptr<Command> train_command();
std::unique_ptr<Command> lessons_list_command();
std::unique_ptr<Command> lessons_check_command();
std::unique_ptr<Command> lessons_show_command();
std::unique_ptr<Command> lessons_new_command();
std::unique_ptr<Command> exercise_command();
std::unique_ptr<Command> worksheet_command();
std::unique_ptr<Command> pack_command();
std::unique_ptr<Command> mark_command();

/// The whole program.
int run_command_line(int count, const char* const* words);

}  // namespace blockscope
