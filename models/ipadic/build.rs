use std::{env, error::Error, fs, path::PathBuf};

use liblzma::read::XzDecoder;
use lindera_dictionary::builder::DictionaryBuilder;
use lindera_dictionary::dictionary::{metadata::Metadata, schema::Schema};

const COLUMNS_WITHOUT_READINGS: usize = 11;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=ipadic.tar.xz");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let source = out.join("source");
    tar::Archive::new(XzDecoder::new(fs::File::open("ipadic.tar.xz")?)).unpack(&source)?;

    let columns = Schema::default().get_all_fields()[..COLUMNS_WITHOUT_READINGS].to_vec();
    let metadata = Metadata { dictionary_schema: Schema::new(columns), ..Metadata::default() };
    DictionaryBuilder::new(metadata).build_dictionary(&source, &out.join("ipadic"))?;
    fs::remove_dir_all(source)?;
    println!("cargo::rustc-env=LINDERA_WORK_DIR={}", out.display());
    Ok(())
}
