//! The memory of an instance that has loaded a workspace. Every call starts from it, so a
//! workspace is compiled once, and a call pays only for the pages that it changes.

use anyhow::Result;

#[cfg(target_os = "linux")]
pub struct Snapshot {
    file: std::fs::File,
    pub length: usize,
}

#[cfg(target_os = "linux")]
impl Snapshot {
    pub fn of(memory: &[u8]) -> Result<Self> {
        use rustix::fs::{MemfdFlags, memfd_create};
        let mut file = std::fs::File::from(memfd_create("cauce-workspace", MemfdFlags::CLOEXEC)?);
        std::io::Write::write_all(&mut file, memory)?;
        Ok(Self { file, length: memory.len() })
    }

    /// `memory` is an instance's whole linear memory.
    #[expect(unsafe_code, reason = "wasmtime has copy-on-write only for a module's own data")]
    pub fn restore(&self, memory: &mut [u8]) -> Result<()> {
        use rustix::mm::{MapFlags, ProtFlags, mmap};
        anyhow::ensure!(memory.len() == self.length, "the snapshot is of another size");
        let (access, flags) =
            (ProtFlags::READ | ProtFlags::WRITE, MapFlags::PRIVATE | MapFlags::FIXED);
        // SAFETY: only the contents of whole pages that we borrow exclusively are replaced. The
        // file never changes, and wasmtime unmaps the range when the instance is dropped.
        unsafe { mmap(memory.as_mut_ptr().cast(), self.length, access, flags, &self.file, 0) }?;
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
pub struct Snapshot {
    bytes: Vec<u8>,
    pub length: usize,
}

#[cfg(not(target_os = "linux"))]
impl Snapshot {
    pub fn of(memory: &[u8]) -> Result<Self> {
        Ok(Self { bytes: memory.to_vec(), length: memory.len() })
    }

    pub fn restore(&self, memory: &mut [u8]) -> Result<()> {
        Ok(std::io::Write::write_all(&mut &mut *memory, &self.bytes)?)
    }
}
