//! `cauce chat`

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
};

use anstream::{eprint, eprintln};
use anyhow::{Context, Result, bail};
use cauce_agent::{Conversation, Customer, Host, Incoming, Input, Release, Reply, Trace};
use cauce_json::Json;
use clap::Args;
use jiff::SignedDuration;
use pollster::block_on;

use crate::{
    agent, files,
    folder::Folder,
    host::Machine,
    output::{self, DIM},
    show,
};

const COMMANDS: &str = "\
/trace          show how the last turn went
/attach FILE    send a file
/wait MINUTES   stay silent that long
/resolve        close the ticket or the skill, and start again
/quit";

#[derive(Args)]
#[command(after_help = format!("In the chat:\n{COMMANDS}"))]
pub struct Chat {
    #[arg(default_value = ".", value_name = "DIR")]
    workspace: PathBuf,
    /// Show every turn's trace
    #[arg(long)]
    trace: bool,
    /// Print each turn's whole result as a line of JSON
    #[arg(long)]
    json: bool,
    /// What the channel knows of the customer, such as phone=+5491155550000
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    identity: Vec<(String, Json)>,
    #[command(flatten)]
    options: agent::Options,
}

fn pair(text: &str) -> Result<(String, Json)> {
    let (key, value) = text.split_once('=').context("write it as KEY=VALUE")?;
    Ok((key.to_owned(), value.into()))
}

impl Chat {
    pub fn run(self) -> Result<()> {
        let bundle = self.options.bundle(&Folder::with_knowledge(&self.workspace)?.workspace)?;
        let identity = self.identity.iter().cloned().collect();
        let mut session = Session {
            release: self.options.release(bundle)?,
            host: self.options.host(&self.workspace)?,
            conversation: Conversation::default(),
            customer: Customer { id: "terminal".into(), identity, ..Customer::default() },
            last: Trace::default(),
            chat: &self,
        };
        let is_typed = io::stdin().is_terminal();
        if is_typed {
            let name = &session.release.agent().name;
            eprint!("{DIM}Write to {name} as a customer. /help lists the commands.{DIM:#}\n> ");
        }
        for line in files::input_lines() {
            let line = line?;
            if line.trim() == "/quit" {
                break;
            }
            match session.obey(&line) {
                Err(error) if is_typed => output::warn(&format!("{error:#}")),
                outcome => outcome?,
            }
            if is_typed {
                eprint!("> ");
            }
        }
        Ok(())
    }
}

struct Session<'a> {
    chat: &'a Chat,
    release: Release,
    host: Machine,
    conversation: Conversation,
    customer: Customer,
    last: Trace,
}

impl Session<'_> {
    fn obey(&mut self, line: &str) -> Result<()> {
        let (command, argument) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
        match command {
            "/help" => eprintln!("{COMMANDS}"),
            "/trace" => show::trace(&self.last)?,
            "/attach" => self.attach(Path::new(argument.trim().trim_matches(['"', '\''])))?,
            "/wait" => self.wait(argument.trim().parse().context("/wait takes whole minutes")?)?,
            "/resolve" => self.conversation.resolve(),
            _ if command.starts_with('/') => {
                bail!("there is no {command}; /help lists the commands")
            }
            _ => self.take(Input::Message(Incoming::text(line)))?,
        }
        Ok(())
    }

    fn attach(&mut self, path: &Path) -> Result<()> {
        let media_type = mime_guess::from_path(path).first_or_octet_stream();
        let name = path.file_name().map(|name| name.to_string_lossy());
        let file = self.host.keep(media_type.as_ref(), name.as_deref(), files::bytes(path)?);
        self.take(Input::Message(Incoming { attachments: vec![file], ..Incoming::default() }))
    }

    fn wait(&mut self, minutes: u32) -> Result<()> {
        let end = self.host.now().checked_add(SignedDuration::from_mins(minutes.into()))?;
        while let Some(deadline) = self.conversation.wake_at().filter(|at| *at <= end) {
            self.host.skip_to(deadline);
            self.take(Input::Wake)?;
        }
        self.host.skip_to(end);
        Ok(())
    }

    fn take(&mut self, input: Input) -> Result<()> {
        let Self { release, host, conversation, customer, .. } = self;
        let reply = block_on(release.turn(host, conversation, customer, input));
        self.last = reply.trace.clone().shown();
        if self.chat.json {
            return output::json(&Reply { trace: self.last.clone(), ..reply });
        }
        self.last.troubles().for_each(output::warn);
        show::reply(&reply)?;
        if self.chat.trace { show::trace(&self.last) } else { Ok(()) }
    }
}
