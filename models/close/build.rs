//! Damaged weights would still load, and then find nothing. So they stop the build.

use std::process::ExitCode;

fn main() -> ExitCode {
    for (checksum, name) in include_str!("checksums.txt").lines().filter_map(|line| line.split_once(' ')) {
        println!("cargo::rerun-if-changed={name}");
        if !std::fs::read(name).is_ok_and(|bytes| format!("{:08x}", crc32fast::hash(&bytes)) == checksum) {
            eprintln!("models/close/{name} is missing or damaged; `git restore models/close` brings it back");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
