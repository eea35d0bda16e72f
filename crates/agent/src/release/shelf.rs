//! An agent's documents, and the search over them.

use std::{
    collections::{HashMap, HashSet},
    sync::OnceLock,
};

use cauce_language::{Hit, Knowledge};

use crate::Document;

/// The first search builds the index, which then passes from each shelf to the next.
pub struct Shelf {
    pub documents: Vec<Document>,
    knowledge: OnceLock<Knowledge>,
}

impl Shelf {
    pub fn new(documents: Vec<Document>) -> Self {
        Self { documents, knowledge: OnceLock::new() }
    }

    /// Indexes only the documents that are not the same here.
    pub fn restocked(&self, documents: Vec<Document>) -> Self {
        let Some(old) = self.knowledge.get().filter(|_| !documents.is_empty()) else {
            return Self::new(documents);
        };
        let texts: HashMap<_, _> = self.documents.iter().map(|it| (&it.id, &it.text)).collect();
        let changes = documents.iter().map(|Document { id, text }| {
            (id.as_str(), (texts.get(id) != Some(&text)).then_some(text.as_str()))
        });
        Self { knowledge: old.updated(changes).into(), documents }
    }

    pub fn knowledge(&self) -> &Knowledge {
        let documents = self.documents.iter().map(|it| (it.id.as_str(), it.text.as_str()));
        self.knowledge.get_or_init(|| Knowledge::new(documents))
    }

    /// The best passages of all documents, or of those that `only` names.
    pub fn search(&self, question: &str, only: Option<&[String]>, limit: usize) -> Vec<Hit<'_>> {
        let links: Option<HashSet<&str>> =
            only.map(|links| links.iter().map(String::as_str).collect());
        self.knowledge().search(question, limit, |id| {
            links.as_ref().is_none_or(|links| Document::names(id).any(|name| links.contains(name)))
        })
    }
}
