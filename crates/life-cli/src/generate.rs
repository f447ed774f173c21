//! The `--generate` flag: a tool's manual page and shell completions, made from the definition of its flags.

use std::io::{self, Write};

use clap::{Arg, ArgMatches, Command, ValueEnum, value_parser};
use clap_complete::Shell;
use clap_mangen::Man;

const FLAG: &str = "generate";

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

    pub(crate) fn asked_for(matches: &ArgMatches) -> Option<Self> {
        matches.get_one(FLAG).copied()
    }

    pub(crate) fn print(self, mut command: Command) -> io::Result<()> {
        let (name, mut text) = (command.get_name().to_owned(), Vec::new());
        let mut complete = |shell| clap_complete::generate(shell, &mut command, &name, &mut text);
        match self {
            Self::Bash => complete(Shell::Bash),
            Self::Zsh => complete(Shell::Zsh),
            Self::Fish => complete(Shell::Fish),
            Self::Man => {
                let examples = command.get_before_help().map(ToString::to_string).unwrap_or_default();
                Man::new(command).render(&mut text)?;
                let lines =
                    examples.lines().skip(1).map(|line| line.trim().replace('\\', "\\e").replace('-', "\\-"));
                writeln!(text, ".SH EXAMPLES\n.nf\n{}\n.fi", lines.collect::<Vec<_>>().join("\n"))?;
            }
        }
        io::stdout().write_all(&text)
    }
}
