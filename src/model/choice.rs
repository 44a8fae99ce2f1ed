//! The models in the binary, and the choice between them and a file.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError, Weak};
use std::time::SystemTime;

use anyhow::Result;

use super::paper::Paper;
use super::{Method, Model, Scorer};
use crate::language::Language;

#[derive(Clone, Default)]
pub enum Models {
    #[default]
    Default,
    Paper,
    /// Serves its own language. The other keeps the default model.
    File(Arc<Model>),
    #[cfg(test)]
    Supplied(Arc<dyn Scorer>),
}

impl PartialEq for Models {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::File(first), Self::File(second)) => Arc::ptr_eq(first, second),
            #[cfg(test)]
            (Self::Supplied(first), Self::Supplied(second)) => Arc::ptr_eq(first, second),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}

static EMBEDDED: [[&[u8]; 2]; 2] = [
    [include_bytes!("../../models/ja/default.model"), include_bytes!("../../models/ja/paper.model")],
    [include_bytes!("../../models/en/default.model"), include_bytes!("../../models/en/paper.model")],
];

/// Documents share a file's model for as long as the file is unchanged.
fn load_shared(path: &Path) -> Result<Arc<Model>> {
    type Loaded = (PathBuf, Option<SystemTime>, Weak<Model>);
    static LOADED: LazyLock<Mutex<Vec<Loaded>>> = LazyLock::new(Mutex::default);
    let modified = std::fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    loaded.retain(|(_, _, model)| model.strong_count() > 0);
    let same = loaded.iter().find(|(known, stamp, _)| known == path && *stamp == modified);
    if let Some(model) = same.and_then(|(_, _, model)| model.upgrade()) {
        return Ok(model);
    }
    let model = Arc::new(Model::load(path)?);
    loaded.push((path.to_owned(), modified, Arc::downgrade(&model)));
    Ok(model)
}

impl Models {
    /// `name` is `default`, `paper`, or a path from `folder`.
    pub fn named(name: &str, folder: &Path) -> Result<Self> {
        Ok(match name {
            "default" => Self::Default,
            "paper" => Self::Paper,
            path => Self::File(load_shared(&folder.join(path))?),
        })
    }

    /// The papers' models, if they are the ones that serve this language.
    pub fn paper(&self, language: Language) -> Option<&Paper> {
        let model = match self {
            Self::File(model) if model.language == language => model,
            Self::Paper => self.model(language),
            _ => return None,
        };
        match &model.method {
            Method::Paper(paper) => Some(paper),
            Method::Network { .. } => None,
        }
    }

    pub fn get(&self, language: Language) -> &dyn Scorer {
        #[cfg(test)]
        if let Self::Supplied(scorer) = self {
            return &**scorer;
        }
        self.model(language)
    }

    pub fn model(&self, language: Language) -> &Model {
        static BUILT_IN: [[OnceLock<Model>; 2]; 2] = [const { [const { OnceLock::new() }; 2] }; 2];
        match self {
            Self::File(model) if model.language == language => model,
            _ => {
                let (language, kind) = (language as usize, usize::from(*self == Self::Paper));
                BUILT_IN[language][kind].get_or_init(|| {
                    Model::from_bytes(EMBEDDED[language][kind]).expect("embedded models are valid")
                })
            }
        }
    }
}
