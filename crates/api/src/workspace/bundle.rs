//! What an agent serves, read from the workspace's database with no flow compiled.
//!
//! `cauce_agent::Workspace::bundle` picks the same flows and skills by compiling each. Here the links
//! that were noted on publishing say which, so that loading a release never holds up the workspace.

use cauce_agent::{Agent, Bundle, Document, Published, Skill};
use cauce_json::read_file;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::definitions::{Blob, FileKind};
use crate::{Result, Store, token};

/// They differ whenever an agent's bundle, or a secret, may.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tags {
    /// Each one's version, and when that was published.
    flows: IndexMap<String, (u32, String)>,
    pub(super) documents: DocumentTags,
    /// Of the agent's own file, and the tools, skills and secrets.
    others: String,
}

/// They are seldom what changed, so they are kept in a form that is quick to compare.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct DocumentTags {
    /// A line for each of the workspace's documents: its id, then a tab and its etag.
    all: String,
    /// What the agent's file calls its own.
    links: Vec<String>,
}

impl DocumentTags {
    fn linked(&self) -> IndexMap<&str, &str> {
        let all: IndexMap<_, _> = self.all.lines().filter_map(|it| it.split_once('\t')).collect();
        let linked = Document::linked(all.keys().copied(), &self.links);
        linked.filter_map(|id| Some((id, *all.get(id)?))).collect()
    }
}

impl Store {
    pub(crate) fn tools_and_skills(&self) -> Result<cauce_agent::Workspace> {
        let skills = self.texts(FileKind::Skill)?.into_iter();
        Ok(cauce_agent::Workspace {
            tools: self.files(FileKind::Tool)?,
            skills: skills.map(|(id, text)| (id.clone(), Skill::parse(&id, &text))).collect(),
            ..cauce_agent::Workspace::default()
        })
    }

    /// Everything that an agent serves, but for secrets.
    pub(crate) fn bundle(&self, agent: &str) -> Result<Bundle> {
        let agent = self.served_agent(agent)?;
        self.bundle_since(&Tags::default(), &self.tags(&agent)?, agent)
    }

    pub(super) fn served_agent(&self, id: &str) -> Result<Agent> {
        Ok(read_file(&self.text(FileKind::Agent, id)?)?)
    }

    /// A flow or a document that has its `known` tag comes with no text. If all the documents' tags
    /// are the known ones, none comes.
    pub(super) fn bundle_since(&self, known: &Tags, tags: &Tags, agent: Agent) -> Result<Bundle> {
        let mut flows = IndexMap::new();
        for (id, tag @ (version, _)) in &tags.flows {
            let is_known = known.flows.get(id) == Some(tag);
            let text = if is_known { String::new() } else { self.version_text(id, *version)? };
            flows.insert(id.clone(), Published::new(*version, text));
        }
        let knowledge = match known.documents == tags.documents {
            true => Vec::new(),
            false => self.documents_since(&known.documents, &tags.documents)?,
        };
        let delegated: Vec<String> = self.all(
            "SELECT DISTINCT target FROM links WHERE target_kind = 'skill' AND published
             AND id IN (SELECT value FROM json_each(?))",
            &[&serde_json::to_string(&Vec::from_iter(flows.keys()))?],
        )?;
        let cauce_agent::Workspace { tools, mut skills, .. } = self.tools_and_skills()?;
        skills.retain(|id, _| agent.skills.contains(id) || delegated.contains(id));
        let skills = skills.into_values().collect();
        Ok(Bundle { format: 1, agent, flows, tools, skills, knowledge })
    }

    pub(super) fn tags(&self, agent: &Agent) -> Result<Tags> {
        let others: Vec<(String, String, String)> = self.all(
            "SELECT kind, id, etag FROM files
             WHERE kind IN ('tool', 'skill', 'secret') OR kind = 'agent' AND id = ? ORDER BY 1, 2",
            &[&agent.id],
        )?;
        let documents: Option<String> = self.one(
            "SELECT group_concat(id || char(9) || etag, char(10))
             FROM (SELECT id, etag FROM files WHERE kind = 'knowledge' ORDER BY id)",
            &[],
        )?;
        let flows = self.reached(agent.flows.iter().map(String::as_str))?.into_iter();
        Ok(Tags {
            flows: flows.map(|(id, version, published_at)| (id, (version, published_at))).collect(),
            documents: DocumentTags {
                all: documents.unwrap_or_default(),
                links: agent.knowledge.clone(),
            },
            others: token::hash(serde_json::to_vec(&others)?),
        })
    }

    fn documents_since(&self, known: &DocumentTags, tags: &DocumentTags) -> Result<Vec<Document>> {
        let known = known.linked();
        let read = |(id, tag): (&str, &str)| {
            let text = match known.get(id) == Some(&tag) {
                true => String::new(),
                false => Blob::extracted(FileKind::Knowledge, id).text(self)?,
            };
            Ok(Document { id: id.to_owned(), text })
        };
        tags.linked().into_iter().map(read).collect()
    }
}
