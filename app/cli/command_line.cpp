#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <system_error>

#include "app/cli/command.h"
#include "app/platform/process.h"
#include "app/session/settings/model_settings.h"
#include "app/shell/packaged.h"
#include "engine/base/error.h"
#include "engine/base/text.h"

namespace blockscope {
namespace {

std::vector<std::unique_ptr<Command>> all_commands() {
    std::vector<std::unique_ptr<Command>> commands;
    for (const auto make :
         {window_command, eval_command, explain_command, rewire_command, check_command, figure_command, export_command,
          cost_command, train_command, lessons_list_command, lessons_check_command, lessons_show_command,
          lessons_new_command, exercise_command, worksheet_command, pack_command, mark_command})
        commands.push_back(make());
    return commands;
}

/// The parser for a command, made along with its family's if need be.
CLI::App& parser_for(CLI::App& root, const Command& command) {
    CLI::App* parser = &root;
    for (const std::string_view word : split(command.name, " ")) {
        const auto known = parser->get_subcommands([&](const CLI::App* each) { return each->get_name() == word; });
        if (parser != &root) parser->require_subcommand(1);
        parser = known.empty() ? parser->add_subcommand(std::string(word), command.summary) : known.front();
        parser->footer("Example:\n  " + command.example);
    }
    return *parser;
}

void print_licences() {
    fmt::print("{}", find_asset(packaged_files(), "licences"));
    throw CLI::Success();
}

int refuse(std::string_view message, const std::vector<Fix>& fixes = {}) {
    std::vector<std::string> options;
    for (const Fix& fix : fixes) options.push_back(fmt::format("{}={}", fix.key, fix.value));
    const std::string advice = options.empty() ? "" : fmt::format(" Try {}.", listed(options));
    show_failure(std::string(message) + advice);
    return 2;
}

int parse_and_run(const std::vector<std::string>& words) {
    const std::vector<std::unique_ptr<Command>> commands = all_commands();
    CLI::App root(commands.front()->summary, "blockscope");
    root.set_version_flag("--version", "blockscope " BLOCKSCOPE_VERSION);
    root.add_flag_callback("--licences", print_licences, "Prints the licences of the program, its fonts and libraries");
    root.require_subcommand(0, 1);
    // A word that starts with / is a path.
    root.allow_windows_style_options(false);
    root.footer("Example:\n  " + commands.front()->example);

    std::vector<CLI::App*> parsers;
    for (const auto& command : commands) {
        Arguments arguments(*parsers.emplace_back(&parser_for(root, *command)));
        command->declare(arguments);
    }
    try {
        root.parse(std::vector(words.rbegin(), words.rend()));
        std::size_t chosen = 0;
        for (std::size_t i = 1; i < commands.size(); ++i) chosen = parsers[i]->parsed() ? i : chosen;
        if (chosen > 0 && !commands[chosen]->name.starts_with(words.front())) {
            return refuse(fmt::format("Put \"{}\" first, and its options after it.", commands[chosen]->name));
        }
        return commands[chosen]->run();
    } catch (const CLI::Success& done) {
        return root.exit(done);
    } catch (const CLI::ParseError& error) {
        return refuse(fmt::format("{}. See --help.", error.what()));
    } catch (const InputError& error) {
        return refuse(error.what(), error.fixes());
    } catch (const std::bad_alloc&) {
        return refuse("There is not enough memory for this.");
    }
}

}  // namespace

void Arguments::each(const std::string& name, const std::string& placeholder, const std::string& help,
                     const std::function<void(const std::string&)>& take, bool required) {
    app_.add_option_function<std::string>(name, take, help)
        ->type_name(placeholder)
        ->required(required)
        ->trigger_on_parse();
}

void Arguments::flag(const std::string& name, bool& into, const std::string& help) {
    app_.add_flag(name, into, help);
}

void Arguments::text(const std::string& name, std::string& into, const std::string& help, bool required) {
    app_.add_option(name, into, help)
        ->required(required)
        ->multi_option_policy(name.starts_with("--") ? CLI::MultiOptionPolicy::TakeLast
                                                     : CLI::MultiOptionPolicy::Throw);
}

void Arguments::list(const std::string& name, std::vector<std::string>& into, const std::string& help, bool several) {
    app_.add_option(name, into, help)->allow_extra_args(several || !name.starts_with("--"));
}

void Arguments::integer(const std::string& name, std::optional<Index>& into, Index min, const std::string& help,
                        bool required) {
    each(
        name, "N", help,
        [&into, name, min](const std::string& text) {
            into = parse_integer(text);
            if (!into || *into < min)
                throw InputError(
                    fmt::format("{} is \"{}\", but must be a whole number from {} to about 9.2e18.", name, text, min));
        },
        required);
}

void Arguments::size(Point& into, const std::string& help) {
    each("--size", "WxH", help, [&into](const std::string& text) {
        const std::vector<std::string_view> sides = split(text, "xX×");
        const auto side = [&](std::size_t i) { return sides.size() == 2 ? parse_integer(sides[i]).value_or(0) : 0; };
        if (std::min(side(0), side(1)) < 240 || std::max(side(0), side(1)) > 8192) {
            throw InputError(
                fmt::format("--size is \"{}\", but must be like 1280x720, with each side from 240 to 8192.", text));
        }
        into = {static_cast<float>(side(0)), static_cast<float>(side(1))};
    });
}

void Arguments::settings(Changes& into) {
    each("--set", "KEY=VALUE", "Changes one setting, such as block=parallel or loops=4",
         [&into](const std::string& text) {
             const std::size_t equals = text.find('=');
             if (equals == std::string::npos)
                 throw InputError(fmt::format("--set takes KEY=VALUE, and \"{}\" has no \"=\".", text));
             into.push_back({text.substr(0, equals), text.substr(equals + 1)});
         });
}

void Arguments::scene(SceneArguments& into) {
    text("file", into.file, "A scene file (TOML) or a model folder");
    const auto option = [&](const Setting& setting, const std::string& placeholder, const std::string& help) {
        const std::string& key = setting.key;
        each("--" + key, placeholder, help, [&into, key](const std::string& text) {
            if (text.empty()) throw InputError(fmt::format("--{} is empty.", key));
            into.changes.push_back({key, text});
        });
    };
    option(setting::model, "NAME", "A built-in model, a model folder or a config.json");
    settings(into.changes);
    option(setting::prompt, "TEXT", "The prompt");
    option(setting::ids, "5,31,7", "The prompt as token ids");
}

int run_command_line(int count, const char* const* words) {
    const auto refuse_output = [](int error) {
        return refuse(fmt::format("Standard output cannot be written: {}.", std::generic_category().message(error)));
    };
    try {
        const int status = parse_and_run(start_process(count, words));
        return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? status : refuse_output(errno);
    } catch (const std::system_error& error) {
        return std::ferror(stdout) != 0 ? refuse_output(error.code().value())
                                        : refuse(fmt::format("{}.", error.what()));
    }
}

}  // namespace blockscope
