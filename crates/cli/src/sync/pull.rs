//! `cauce pull`

use std::path::Path;

use anyhow::Result;

use super::{Direction, Ends, Session, Verdict};
use crate::output;

#[derive(clap::Args)]
pub struct Pull {
    #[command(flatten)]
    ends: Ends,
}

impl Pull {
    pub fn run(self) -> Result<()> {
        let mut session = self.ends.compare(Direction::Pull)?;
        let fetched = fetch(&self.ends.folder, &mut session);
        session.ledger.save()?;
        fetched
    }
}

fn fetch(folder: &Path, Session { server, ledger, pairs }: &mut Session) -> Result<()> {
    let mut fetched = 0;
    for (pair, verdict) in &*pairs {
        if *verdict == Verdict::Keep {
            output::line(format!("kept {}, which is newer here", pair.name()))?;
        } else if *verdict == Verdict::Send {
            let bytes = server.send("GET", &[pair.kind.route, &pair.id], None, &[])?;
            let file = pair.kind.write(folder, &pair.id, pair.here.as_ref(), bytes)?;
            ledger.set(pair.name(), &file.tag);
            output::line(format!("wrote {}", file.path.display()))?;
            fetched += 1;
        }
    }
    output::line(format!("{fetched} of {} files pulled", pairs.len()))?;
    Ok(())
}
