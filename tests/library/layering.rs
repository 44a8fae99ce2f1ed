//! The tables in docs/architecture.md are the floor plan: each row imports only rows above it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use regex::Regex;

use super::common::in_repository;

/// The names in the first column of the table under a heading, from the top.
fn floor_plan(heading: &str) -> Vec<String> {
    let page = std::fs::read_to_string(in_repository("docs/architecture.md")).unwrap();
    let section = page.split_once(heading).unwrap().1.split("\n#").next().unwrap();
    section.lines().filter_map(|row| Some(row.strip_prefix("| `")?.split_once('`')?.0.to_owned())).collect()
}

/// The first name after `parent::`, or the first of each path in a group there.
fn names_under(parent: &str, code: &str) -> Vec<String> {
    let path = Regex::new(&format!(r"(?:^|[^\w:]){parent}::(\w+|\{{[^;]*)")).unwrap();
    let mut names = Vec::new();
    for found in path.captures_iter(code) {
        let (mut depth, mut outer) = (0, String::new());
        for character in found[1].chars() {
            depth += i32::from(character == '{') - i32::from(character == '}');
            outer.extend((depth <= 1 && !"{}".contains(character)).then_some(character));
        }
        names.extend(
            outer.split(',').filter_map(|item| item.trim().split([':', ' ']).next()).map(String::from),
        );
    }
    names.retain(|name| !name.is_empty());
    names
}

/// What a file takes from `folder`, which the crate knows as `module`. Its own tests may take anything.
fn imports(file: &Path, folder: &Path, module: &str) -> Vec<String> {
    let source = std::fs::read_to_string(file).unwrap();
    let code = source.split("#[cfg(test)]\nmod tests").next().unwrap();
    let depth =
        file.strip_prefix(folder).unwrap().components().count() - usize::from(file.ends_with("mod.rs"));
    [names_under(module, code), names_under(&vec!["super"; depth].join("::"), code)].concat()
}

fn assert_layered(folder: &str, module: &str, heading: &str) {
    let (folder, plan) = (in_repository(folder), floor_plan(heading));
    let files: Vec<PathBuf> = ignore::Walk::new(&folder).map(|entry| entry.unwrap().into_path()).collect();
    let (mut found, mut upward, mut downward) = (BTreeSet::new(), Vec::new(), 0);
    for file in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let name = file
            .strip_prefix(&folder)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        if matches!(name, "lib" | "main" | "mod") {
            continue;
        }
        found.insert(name.to_owned());
        let own_row = plan.iter().position(|row| row == name).map_or(0, |row| row + 1);
        for import in imports(file, &folder, module) {
            match plan[..own_row].contains(&import) {
                true => downward += 1,
                false => upward.push(format!("{} uses {import}", file.display())),
            }
        }
    }
    assert_eq!(found, BTreeSet::from_iter(plan.clone()));
    assert_eq!(upward, [] as [String; 0]);
    assert!(downward > plan.len());
}

#[test]
fn modules_import_only_those_above_them() {
    assert_layered("src", "crate", "## Modules");
}

#[test]
fn the_servers_files_import_only_those_above_them() {
    assert_layered("src/server", "crate::server", "## The server's files");
}

#[test]
fn imports_are_found_in_every_spelling() {
    let code =
        "use crate::{a, b::{c, d},\n e as f};\nuse crate::g::H;\nfn f() { crate::i::j(super::crate::k); }";
    assert_eq!(names_under("crate", code), ["a", "b", "e", "g", "i"]);
}
