//! Skills: procedures in prose, which the model follows.

use cauce_agent::Skill;
use cauce_locale::phrase;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FileKind, Kind, Link, Routes, crud};
use crate::{Operation, Problem, Result, Shape};

pub fn operations() -> Vec<Operation> {
    let [list, get, save, delete] = crud::<Skills>([
        "Lists the skills, which a flow's `delegate` node can hand a conversation to.",
        "Gives a skill's Markdown.",
        "Saves a skill. Its name and description come from its front matter, or else from its first heading and paragraph.",
        "Deletes a skill that no published flow uses.",
    ]);
    vec![list.tool(), get, save, delete]
}

struct Skills;

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Skill")]
struct Summary {
    name: String,
    description: String,
}

impl Kind for Skills {
    const KIND: FileKind = FileKind::Skill;
    const ROUTES: Routes = routes!("skills", "skill", "skills");
    const SHAPE: Shape = Shape::Raw("text/markdown; charset=utf-8");
    const LARGEST: usize = 64 << 10;

    type Summary = Summary;

    fn inspect(id: &str, markdown: &str) -> Result<(Summary, Vec<Link>)> {
        let Skill { name, description, text, .. } = Skill::parse(id, markdown);
        match text.is_empty() {
            true => {
                Err(Problem::invalid(phrase!("the skill has no text", "la skill no tiene texto")))
            }
            false => Ok((Summary { name, description }, Vec::new())),
        }
    }
}
