//! `efil completions` and `efil man`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Command;
use clap_complete::Shell;
use efil::{Error, Result, file};

use crate::output::is_standard;
use crate::session::Outcome;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

/// Print the man page
#[derive(clap::Args)]
pub struct Man {
    /// Write the page, and one for each command, into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

pub fn completions(args: Completions, mut command: Command) -> Result<Outcome> {
    // clap_complete panics on a failed write, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "efil", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Answered)
}

pub fn man(args: Man, command: Command) -> Result<Outcome> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let Some(folder) = args.output.filter(|path| !is_standard(path)) else {
        clap_mangen::Man::new(command).render(&mut io::stdout())?;
        return Ok(Outcome::Answered);
    };
    std::fs::create_dir_all(&folder).map_err(|error| Error::from(error).in_file(&folder))?;
    let mut commands = vec![command];
    while let Some(command) = commands.pop() {
        commands.extend(command.get_subcommands().cloned());
        let page = clap_mangen::Man::new(command);
        file::write(&folder.join(page.get_filename()), |file| Ok(page.render(file)?))?;
    }
    Ok(Outcome::Answered)
}
