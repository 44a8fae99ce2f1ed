//! Replaces a file's content, and nothing else about it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::NamedTempFile;

/// Whoever reads the file sees the old one or the new one, whole. A link keeps its target. A file
/// that a new one cannot stand in for, such as one with hard links, is rewritten in place.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_quoting(path, bytes, &[])
}

/// The same, for a file that quotes documents: nobody may read it who may not read each of them.
pub fn write_quoting(path: &Path, bytes: &[u8], documents: &[&Path]) -> Result<()> {
    let documents: Vec<_> = documents.iter().filter_map(|document| fs::metadata(document).ok()).collect();
    let restrict = |file: &File| documents.iter().try_for_each(|document| system::restrict(file, document));
    let write = || -> Result<()> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = target.exists().then(|| open_to_write(&target)).transpose()?;
        let folder = target.parent().context("it is not a file")?;
        let create = |path: &Path| system::create(path, existing.as_ref(), &documents);
        let mut temporary = tempfile::Builder::new().prefix(".tsunagari-").make_in(folder, create)?;
        let in_place = existing.filter(|old| system::stand_in(temporary.as_file(), old).is_err());
        restrict(temporary.as_file())?;
        temporary.write_all(bytes)?;
        temporary.as_file().sync_all()?;
        match in_place {
            Some(file) => {
                restrict(&file)?;
                overwrite(&file, bytes, temporary)
            }
            None => Ok(temporary.persist(target).map(drop)?),
        }
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// With any missing parents. Nobody may list a new one who may not list `like`.
pub fn create_folder(path: &Path, like: &Path) -> Result<()> {
    Ok(system::folder_builder(&fs::metadata(like)?).recursive(true).create(path)?)
}

/// Renaming needs only the folder's permission, so the file's own is asked for here.
fn open_to_write(path: &Path) -> Result<File> {
    let metadata = fs::metadata(path)?;
    ensure!(metadata.is_file(), "it is not a regular file");
    ensure!(!metadata.permissions().readonly(), "it is read-only");
    Ok(File::options().write(true).open(path)?)
}

/// `copy` holds the same bytes, and outlives a crash or a failure half-way.
fn overwrite(mut file: &File, bytes: &[u8], copy: NamedTempFile) -> Result<()> {
    let written = file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64));
    written.and_then(|()| file.sync_all()).or_else(|error| {
        let (_, path) = copy.keep()?;
        Err(error)
            .with_context(|| format!("it may be incomplete, and its whole text is in {}", path.display()))
    })
}

#[cfg(unix)]
mod system {
    use std::fs::{DirBuilder, Metadata, Permissions};
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    use xattr::FileExt;

    use super::{File, Path, io};

    const OWNER_ONLY: u32 = 0o600;
    const GROUP: u32 = 0o070;
    const OTHERS: u32 = 0o007;
    const GROUP_READS: u32 = 0o040;
    const OTHERS_READ: u32 = 0o004;

    /// The permissions that would show a document to more people, on a file of this group.
    fn too_open(document: &Metadata, same_group: bool) -> u32 {
        match document.mode() {
            mode if mode & OTHERS_READ != 0 => 0,
            mode if mode & GROUP_READS != 0 && same_group => OTHERS,
            _ => GROUP | OTHERS,
        }
    }

    /// Private from the start, since whoever opens a file keeps it open after its mode has changed.
    pub fn create(path: &Path, replaced: Option<&File>, documents: &[Metadata]) -> io::Result<File> {
        let usual = documents.iter().fold(0o666, |mode, document| mode & !too_open(document, true));
        File::options().write(true).create_new(true).mode(replaced.map_or(usual, |_| OWNER_ONLY)).open(path)
    }

    pub fn folder_builder(like: &Metadata) -> DirBuilder {
        let mut builder = DirBuilder::new();
        builder.mode(0o777 & !too_open(like, false));
        builder
    }

    pub fn restrict(file: &File, document: &Metadata) -> io::Result<()> {
        let own = file.metadata()?;
        let mode = own.mode() & !too_open(document, own.gid() == document.gid());
        if mode == own.mode() { Ok(()) } else { file.set_permissions(Permissions::from_mode(mode)) }
    }

    /// Gives `new` the owner, extended attributes and permissions of `old`.
    pub fn stand_in(new: &File, old: &File) -> io::Result<()> {
        let metadata = old.metadata()?;
        if metadata.nlink() > 1 {
            return Err(io::ErrorKind::TooManyLinks.into());
        }
        fchown(new, Some(metadata.uid()), Some(metadata.gid()))?;
        // Where a file system has no attributes, there are none to lose.
        for name in [old, new].into_iter().flat_map(|file| file.list_xattr().into_iter().flatten()) {
            match old.get_xattr(&name)? {
                value if value == new.get_xattr(&name)? => {}
                Some(value) => new.set_xattr(&name, &value)?,
                None => new.remove_xattr(&name)?,
            }
        }
        new.set_permissions(metadata.permissions())
    }
}

#[cfg(not(unix))]
mod system {
    use std::fs::{DirBuilder, Metadata};

    use super::{File, Path, io};

    pub fn create(path: &Path, _: Option<&File>, _: &[Metadata]) -> io::Result<File> {
        File::create_new(path)
    }

    pub fn folder_builder(_: &Metadata) -> DirBuilder {
        DirBuilder::new()
    }

    pub fn restrict(_: &File, _: &Metadata) -> io::Result<()> {
        Ok(())
    }

    /// The standard library cannot see hard links or access lists here, so it cannot copy them.
    pub fn stand_in(_: &File, _: &File) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
