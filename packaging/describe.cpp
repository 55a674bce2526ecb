// describe FOLDER VERSION: writes the man page, and the completions for bash and zsh.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "cli/command.hpp"
#include "cli/subcommands.hpp"

namespace tilebound::cli {
namespace {

namespace fs = std::filesystem;

bool is_option(const Option& option) { return option.name.starts_with('-'); }

/// Whole lines, none of which is taken for a request.
std::string roff(const std::string& text) {
    std::string made;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line); made += '\n') {
        made += "\\&";
        for (const char letter : line) made += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
    }
    return made;
}

std::string man_page(const std::vector<Subcommand>& commands, const std::string& version) {
    std::string page =
        ".TH TILEBOUND 1 \"\" \"Tilebound " + version + "\"\n.SH NAME\n" +
        "tilebound \\- cost model and mapper for tensor accelerators\n.SH SYNOPSIS\n.B tilebound\n" +
        ".I COMMAND\n[\\fIOPTIONS\\fR] [\\fIFILES\\fR...]\n.SH DESCRIPTION\n" +
        roff(
            "Tilebound tells what a tensor workload costs on a design, finds the best mapping, and says\n"
            "how far from optimal that can be. It reads the files of Timeloop and Accelergy.\n"
            "The commands model and mapper are also programs of their own.") +
        ".SH COMMANDS\n";
    for (const Subcommand& command : commands) {
        page += ".SS " + command.name + "\n" + roff(command.purpose + ".");
        for (const Option& option : command.options)
            page +=
                ".TP\n.B\n" + roff(option.name + (option.value.empty() ? "" : " " + option.value)) + roff(option.help);
        page += ".PP\n.nf\n" + roff(command.footer.substr(0, command.footer.find("\n\nExit status"))) + ".fi\n";
    }
    return page + ".SH EXIT STATUS\n" + roff(exit_statuses) + ".SH SEE ALSO\n" +
           roff("The manual is in share/doc/tilebound, and the specs and examples in share/tilebound.");
}

/// Shell code that sets `choices` for the command in `name` and the word in `word`, apart from files.
std::string choices(const std::vector<Subcommand>& commands) {
    std::string names;
    std::string cases;
    for (const Subcommand& command : commands) {
        names += command.name + " ";
        cases += "        " + command.name + ":-*) choices='";
        for (const Option& option : command.options) cases += is_option(option) ? option.name + " " : "";
        cases += "--help' ;;\n";
    }
    std::string specs;
    for (const ShippedSpec& spec : shipped_specs()) specs += " " + spec.name;
    return "    case $name:$word in\n        :*) choices='" + names + "--help --version' ;;\n" + cases +
           "        *) choices='" + specs.substr(1) + "' ;;\n    esac\n";
}

std::string for_bash(const std::vector<Subcommand>& commands) {
    return R"sh(_tilebound() {
    local name=${1##*/} word=$2 choices
    if [[ $name == tilebound ]]; then
        if ((COMP_CWORD > 1)); then name=${COMP_WORDS[1]}; else name=; fi
    fi
)sh" + choices(commands) +
           R"sh(    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word"; [[ -z $name ]] || compgen -f -- "$word")
}
complete -o filenames -F _tilebound tilebound model mapper
)sh";
}

std::string for_zsh(const std::vector<Subcommand>& commands) {
    return R"sh(#compdef tilebound model mapper
    local name=${words[1]:t} word=$PREFIX choices
    if [[ $name == tilebound ]]; then
        if ((CURRENT > 2)); then name=${words[2]}; else name=; fi
    fi
)sh" + choices(commands) +
           "    compadd -- ${=choices}\n    [[ -z $name ]] || _files\n";
}

void write(const fs::path& file, const std::string& text) {
    fs::create_directories(file.parent_path());
    std::ofstream out;
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.open(file);
    out << text;
    out.close();
}

void describe(const fs::path& folder, const std::string& version) {
    const std::vector<Subcommand> commands = all_commands();
    for (const std::string program : {"tilebound", "model", "mapper"}) {
        write(folder / "man/man1" / (program + ".1"),
              program == "tilebound" ? man_page(commands, version) : ".so man1/tilebound.1\n");
        write(folder / "bash-completion/completions" / program, for_bash(commands));
    }
    write(folder / "zsh/vendor-completions/_tilebound", for_zsh(commands));
}

}  // namespace
}  // namespace tilebound::cli

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: describe FOLDER VERSION\n";
        return 2;
    }
    tilebound::cli::describe(argv[1], argv[2]);
}
