//! Small named texts that a host keeps in the workspace, encrypted.

use serde::{Deserialize, Serialize};

use crate::errand::Errand;
use crate::{Problem, Result, Store, Vault, Workspace};

impl Store {
    pub fn setting(&self, name: &str) -> Result<Option<String>> {
        let sealed = self.bytes("SELECT sealed FROM settings WHERE name = ?", &[&name])?;
        (!sealed.is_empty()).then(|| self.open(&sealed)).transpose()
    }

    pub fn set_setting(&self, name: &str, text: &str) -> Result<()> {
        self.run("REPLACE INTO settings VALUES (?, ?)", &[&name, &self.seal(text)?.as_slice()])
    }

    pub(crate) fn seal(&self, text: &str) -> Result<Vec<u8>> {
        Vault::new(self.host.settings(), &self.workspace).seal(&*self.host, text.as_bytes())
    }

    pub(crate) fn open(&self, sealed: &[u8]) -> Result<String> {
        let bytes = Vault::new(self.host.settings(), &self.workspace).open(sealed)?;
        String::from_utf8(bytes).map_err(Problem::internal)
    }
}

impl Workspace {
    pub async fn setting(&self, name: &str) -> Result<Option<String>> {
        self.ask(&ReadSetting(name.to_owned())).await
    }
}

#[derive(Serialize, Deserialize)]
pub struct ReadSetting(String);

impl Errand for ReadSetting {
    type Answer = Option<String>;

    fn run(self, store: &Store) -> Result<Option<String>> {
        store.setting(&self.0)
    }
}
