//! A model file is a safetensors archive, with a format version and a JSON header in its metadata.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use safetensors::{Dtype, SafeTensors, tensor::TensorView};
use serde::{Deserialize, Serialize};

use super::architecture::{EMBEDDING_WIDTH, LAYERS};
use super::graph::{Matrix, flat};
use super::network::{Calibration, Network};
use super::paper::Paper;
use super::{Method, Model, Thresholds};
use crate::files;
use crate::language::Language;

/// Covers the file's layout, the features, the lexicons and the network's shape.
const FORMAT_VERSION: u32 = 1;
const LARGEST_FILE_BYTES: usize = 64_000_000;
/// The prefixes of the two networks' tensors.
const SCORER: &str = "scorer.";
const CONNECTOR: &str = "connector.";
const METADATA_KEY: &str = "tsunagari";

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    language: Language,
    thresholds: Thresholds,
    method: Stored,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Stored {
    Networks { scorer: Calibration, connector: Calibration },
    Paper(Paper),
}

fn read_network(bytes: &[u8], prefix: &str, calibration: Calibration) -> Result<Network> {
    let tensors = SafeTensors::deserialize(bytes)?;
    let data = |name: &str, dtype: Dtype, shape: &[usize]| -> Result<&[u8]> {
        let tensor = tensors.tensor(&format!("{prefix}{name}"))?;
        ensure!(
            tensor.dtype() == dtype && tensor.shape() == shape,
            "its tensor `{name}` has the wrong type or shape"
        );
        Ok(tensor.data())
    };
    let count = tensors.tensor(&format!("{prefix}keys"))?.data().len() / size_of::<u32>();
    let layer = |&(name, inputs, outputs): &(&str, usize, usize)| -> Result<Matrix> {
        let values = bytemuck::pod_collect_to_vec(data(name, Dtype::F32, &[inputs + 1, outputs])?);
        Ok(Matrix::from_shape_vec((inputs + 1, outputs), values)?)
    };
    let network = Network {
        keys: bytemuck::pod_collect_to_vec(data("keys", Dtype::U32, &[count])?),
        embeddings: bytemuck::cast_slice(data("embeddings", Dtype::I8, &[count, EMBEDDING_WIDTH])?).to_vec(),
        layers: LAYERS.iter().map(layer).collect::<Result<_>>()?,
        calibration,
    };
    network.validate()?;
    Ok(network)
}

fn network_tensors<'a>(network: &'a Network, prefix: &str) -> Result<Vec<(String, TensorView<'a>)>> {
    let count = network.keys.len();
    let mut tensors = vec![
        ("keys", TensorView::new(Dtype::U32, vec![count], bytemuck::cast_slice(&network.keys))?),
        (
            "embeddings",
            TensorView::new(
                Dtype::I8,
                vec![count, EMBEDDING_WIDTH],
                bytemuck::cast_slice(&network.embeddings),
            )?,
        ),
    ];
    for ((name, ..), layer) in LAYERS.iter().zip(&network.layers) {
        tensors.push((
            name,
            TensorView::new(Dtype::F32, layer.shape().to_vec(), bytemuck::cast_slice(flat(layer)))?,
        ));
    }
    Ok(tensors.into_iter().map(|(name, tensor)| (format!("{prefix}{name}"), tensor)).collect())
}

impl Model {
    pub fn load(path: &Path) -> Result<Self> {
        let load = || Self::from_bytes(&files::read_bytes(path, LARGEST_FILE_BYTES)?);
        load().with_context(|| format!("cannot load the model {}", path.display()))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (_, metadata) =
            SafeTensors::read_metadata(bytes).context("it is not a model file, or it is damaged")?;
        let header = metadata
            .metadata()
            .as_ref()
            .and_then(|all| all.get(METADATA_KEY))
            .context("it is not a Tsunagari model")?;
        let Versioned { version } = serde_json::from_str(header)?;
        if version != FORMAT_VERSION {
            bail!("it has format version {version}, and this release reads version {FORMAT_VERSION}");
        }
        let Header { language, thresholds, method, .. } = serde_json::from_str(header)?;
        let method = match method {
            Stored::Networks { scorer, connector } => Method::Network {
                scorer: read_network(bytes, SCORER, scorer)?,
                connector: read_network(bytes, CONNECTOR, connector)?,
            },
            Stored::Paper(paper) => paper.validate().map(|()| Method::Paper(paper))?,
        };
        Ok(Self { language, thresholds, method })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (method, tensors) = match &self.method {
            Method::Network { scorer, connector } => (
                Stored::Networks {
                    scorer: scorer.calibration.clone(),
                    connector: connector.calibration.clone(),
                },
                [network_tensors(scorer, SCORER)?, network_tensors(connector, CONNECTOR)?].concat(),
            ),
            Method::Paper(paper) => (Stored::Paper(paper.clone()), Vec::new()),
        };
        let header =
            Header { version: FORMAT_VERSION, language: self.language, thresholds: self.thresholds, method };
        let metadata = HashMap::from([(METADATA_KEY.to_owned(), serde_json::to_string(&header)?)]);
        Ok(safetensors::serialize(tensors, Some(metadata))?)
    }
}
