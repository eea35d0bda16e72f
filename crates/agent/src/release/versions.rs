//! A run keeps the versions that it started on, whatever is published later.

use std::sync::{Arc, PoisonError};

use cauce_flow::{Flow, Library, family};
use cauce_locale::phrase;
use indexmap::IndexMap;

use super::Release;
use crate::{Failure, Host};

/// Past this many, the compiled older versions are dropped, to be fetched again if needed.
const MAX_OLDER: usize = 256;

/// By flow.
pub(crate) type Versions = IndexMap<String, u32>;

/// The release's flows, under the older versions that one run keeps.
pub(crate) struct Pinned<'a> {
    release: &'a Release,
    older: Vec<Arc<Flow>>,
}

impl Library for Pinned<'_> {
    fn flow(&self, id: &str) -> Option<&Flow> {
        let older = self.older.iter().find(|flow| flow.id == id);
        older.map(Arc::as_ref).or_else(|| self.release.flow(id))
    }

    fn writes(&self, tool: &str) -> bool {
        self.release.writes(tool)
    }
}

impl Library for Release {
    fn flow(&self, id: &str) -> Option<&Flow> {
        self.flows.get(id).map(|(_, flow)| &**flow)
    }

    fn writes(&self, tool: &str) -> bool {
        self.toolbox.writes(tool)
    }
}

impl Release {
    pub fn version(&self, flow: &str) -> Option<u32> {
        self.flows.get(flow).map(|(version, _)| *version)
    }

    /// What a run that starts now must keep.
    pub(crate) fn versions(&self, flow: &str) -> Versions {
        let pin = |flow: &Flow| Some((flow.id.clone(), self.version(&flow.id)?));
        family(self, flow).into_iter().filter_map(pin).collect()
    }

    pub(crate) async fn pinned(
        &self,
        host: &dyn Host,
        versions: &Versions,
    ) -> Result<Pinned<'_>, Failure> {
        let mut older = Vec::new();
        for (id, &version) in versions {
            if self.version(id) != Some(version) {
                let flow = self.older(host, id, version).await;
                older.push(flow.map_err(|cause| {
                    phrase!(
                        "version {version} of `{id}`: {cause}",
                        "versión {version} de `{id}`: {cause}"
                    )
                })?);
            }
        }
        Ok(Pinned { release: self, older })
    }

    async fn older(&self, host: &dyn Host, id: &str, version: u32) -> Result<Arc<Flow>, Failure> {
        let cache = || self.older.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (id.to_owned(), version);
        if let Some(flow) = cache().get(&key) {
            return Ok(flow.clone());
        }
        let flow = Arc::new(Flow::read(&host.flow(id, version).await?).map_err(Failure::new)?);
        let mut cache = cache();
        if cache.len() >= MAX_OLDER {
            cache.clear();
        }
        cache.insert(key, flow.clone());
        Ok(flow)
    }
}
