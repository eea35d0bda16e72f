//! What an agent serves, read from the workspace's database with no flow compiled.

use std::collections::HashMap;

use cauce_agent::{Agent, Bundle, Document, Skill};
use cauce_json::read_file;

use crate::definitions::{Blob, FileKind};
use crate::{Result, Store};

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
        let knowledge = self.documents(self.document_tags(&agent)?)?;
        Ok(Bundle { knowledge, ..self.bundle_without_documents(agent)? })
    }

    pub(super) fn served_agent(&self, id: &str) -> Result<Agent> {
        Ok(read_file(&self.text(FileKind::Agent, id)?)?)
    }

    pub(super) fn bundle_without_documents(&self, agent: Agent) -> Result<Bundle> {
        let flows = self.published(agent.flows.iter().map(String::as_str))?;
        let delegated: Vec<String> = self.all(
            "SELECT DISTINCT target FROM links WHERE target_kind = 'skill' AND published
             AND id IN (SELECT value FROM json_each(?))",
            &[&serde_json::to_string(&Vec::from_iter(flows.keys()))?],
        )?;
        let cauce_agent::Workspace { tools, mut skills, .. } = self.tools_and_skills()?;
        skills.retain(|id, _| agent.skills.contains(id) || delegated.contains(id));
        let skills = skills.into_values().collect();
        Ok(Bundle { format: 1, agent, flows, tools, skills, knowledge: Vec::new() })
    }

    /// Differs whenever the secrets, or the bundle but for its documents, may.
    pub(super) fn definition_tags(&self, agent: &Agent) -> Result<Vec<(String, String, String)>> {
        self.all(
            "SELECT kind, id, etag FROM files
             WHERE kind IN ('tool', 'skill', 'secret') OR kind = 'agent' AND id = ?
             UNION ALL SELECT 'flow', flow, version || published_at
             FROM live JOIN versions USING (flow, version) ORDER BY 1, 2",
            &[&agent.id],
        )
    }

    /// The id and etag of each of an agent's documents.
    pub(super) fn document_tags(&self, agent: &Agent) -> Result<Vec<(String, String)>> {
        let all: Vec<(String, String)> =
            self.all("SELECT id, etag FROM files WHERE kind = 'knowledge' ORDER BY id", &[])?;
        let tags: HashMap<_, _> = all.iter().map(|(id, tag)| (id.as_str(), tag.as_str())).collect();
        let linked = Document::linked(all.iter().map(|(id, _)| id.as_str()), &agent.knowledge);
        Ok(linked.filter_map(|id| Some((id.to_owned(), (*tags.get(id)?).to_owned()))).collect())
    }

    pub(super) fn documents(&self, tags: Vec<(String, String)>) -> Result<Vec<Document>> {
        let read = |(id, _): (String, String)| {
            Ok(Document { text: Blob::extracted(FileKind::Knowledge, &id).text(self)?, id })
        };
        tags.into_iter().map(read).collect()
    }
}
