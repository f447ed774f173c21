//! The `--generate` flag: a tool's manual page and shell completions, made from the definition of its flags.

use std::io::{self, Write};

use clap::{Arg, ArgMatches, Command, ValueEnum, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

const FLAG: &str = "generate";

const TOOLS: [&str; 11] = [
    "life-parse",
    "life-soup",
    "life-search",
    "life-edit",
    "life-play",
    "life-step",
    "life-classify",
    "life-stats",
    "life-census",
    "life-render",
    "life-diff",
];

/// What a tool means by the exit codes 0, 1 and 2.
pub(crate) type ExitMeanings = [&'static str; 3];

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Document {
    Man,
    Bash,
    Zsh,
    Fish,
}

impl Document {
    pub(crate) fn flag() -> Arg {
        Arg::new(FLAG)
            .long(FLAG)
            .value_name("WHAT")
            .value_parser(value_parser!(Self))
            .exclusive(true)
            .hide_short_help(true)
            .help("Print this tool's manual page, or its completions for a shell")
    }

    pub(crate) fn requested(matches: &ArgMatches) -> Option<Self> {
        matches.get_one(FLAG).copied()
    }

    pub(crate) fn print(self, mut command: Command, exits: ExitMeanings) -> io::Result<()> {
        let name = command.get_name().to_owned();
        let mut text = Vec::new();
        match self {
            Self::Bash => clap_complete::generate(Shell::Bash, &mut command, name, &mut text),
            Self::Zsh => clap_complete::generate(Shell::Zsh, &mut command, name, &mut text),
            Self::Fish => clap_complete::generate(Shell::Fish, &mut command, name, &mut text),
            Self::Man => {
                let closing_sections = closing_sections(&command, exits);
                Man::new(command.arg(Self::flag())).render(&mut text)?;
                closing_sections.to_writer(&mut text)?;
            }
        }
        io::stdout().write_all(&text)
    }
}

/// The sections of a manual page that clap_mangen does not write.
fn closing_sections(command: &Command, exits: ExitMeanings) -> Roff {
    let mut page = Roff::new();
    page.control("SH", ["EXAMPLES"]).control("nf", []);
    let examples = command.get_before_help().map(ToString::to_string).unwrap_or_default();
    // The first line is the heading that --help shows.
    for example in examples.lines().skip(1) {
        page.text([roman(example.trim())]);
    }
    page.control("fi", []).control("SH", ["EXIT STATUS"]);
    for (status, meaning) in
        ["0", "1", "2"].into_iter().zip(exits).chain([("130", "Interrupted by a signal.")])
    {
        page.control("TP", []).text([bold(status)]).text([roman(meaning)]);
    }
    page.control("SH", ["ENVIRONMENT"]).control("TP", []).text([bold("LIFE_PATH")]);
    page.text([roman("Folders to search for patterns and .rule files, separated by colons.")]);
    let others = TOOLS.iter().filter(|&&tool| tool != command.get_name());
    let others: Vec<_> = others.map(|tool| format!("{tool}(1)")).collect();
    page.control("SH", ["SEE ALSO"]).text([roman(others.join(", "))]);
    page
}
