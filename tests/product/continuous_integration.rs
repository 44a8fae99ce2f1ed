//! What code scanning and pre-commit need of us.

use std::path::Path;

use regex::Regex;
use serde_json::Value;
use tsunagari::prose::Format;

use crate::support::{ENGLISH, Folder, JAPANESE, in_repository};

fn sarif(folder: &Folder, path: &Path) -> Value {
    let output = folder.command("check --format sarif").arg(path).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn sarif_names_a_file_by_a_valid_reference() {
    let folder = Folder::new();
    let absolute = folder.write("drafts/a #1.md", JAPANESE);
    let reference = |path: &Path| {
        let place = &sarif(&folder, path)["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        place["artifactLocation"]["uri"].as_str().unwrap().to_owned()
    };
    for path in ["drafts/a #1.md", "././drafts//a #1.md", "."] {
        assert_eq!(reference(Path::new(path)), "drafts/a%20%231.md");
    }
    let file_uri = reference(&absolute);
    assert!(
        file_uri.starts_with("file:///") && file_uri.ends_with("/folder/drafts/a%20%231.md"),
        "{file_uri}"
    );
    let named =
        file_uri.parse::<tower_lsp_server::ls_types::Uri>().unwrap().to_file_path().unwrap().into_owned();
    assert!(same_file::is_same_file(named, &absolute).unwrap(), "{file_uri}");
    assert_eq!(reference(Path::new("../folder/drafts/a #1.md")), file_uri);
}

#[test]
fn a_writers_braces_and_brackets_are_neither_placeholders_nor_links() {
    let folder = Folder::new();
    // The overlong paragraph gets a break, whose message quotes a sentence's opening.
    let log = sarif(&folder, &folder.write("a.txt", ENGLISH.replace(". ", r". Type {0}\[a](1), ")));
    let results = log["runs"][0]["results"].as_array().unwrap();
    let texts: Vec<&str> = results.iter().map(|result| result["message"]["text"].as_str().unwrap()).collect();
    assert!(texts.iter().any(|text| text.contains(r"Type {{0}}\\\[a\](1)")), "{texts:?}");
}

#[test]
fn sarif_describes_every_rule_as_github_requires() {
    let folder = Folder::new();
    let log = sarif(&folder, &folder.write("a.md", JAPANESE));
    assert!(log["$schema"].as_str().unwrap().ends_with("sarif-schema-2.1.0.json"));
    let rules = log["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(rules.iter().any(|rule| rule["id"] == log["runs"][0]["results"][0]["ruleId"]));
    for rule in rules {
        let [short, full, help] =
            ["shortDescription", "fullDescription", "help"].map(|key| rule[key]["text"].as_str().unwrap());
        assert!([short, full].iter().all(|text| (1..=1024).contains(&text.chars().count())), "{rule}");
        assert!(help.starts_with(full) && help.len() > full.len() && !help.contains("]("), "{rule}");
        let page = in_repository(&format!("docs/rules/{}.md", rule["id"].as_str().unwrap()));
        let markdown = rule["help"]["markdown"].as_str().unwrap().replace("{{", "{").replace("}}", "}");
        assert!(std::fs::read_to_string(page).unwrap().ends_with(&markdown), "{rule}");
    }
}

#[test]
fn the_hook_takes_the_files_that_a_folder_would_give() {
    let hooks = include_str!("../../.pre-commit-hooks.yaml");
    let pattern = Regex::new(hooks.lines().find_map(|line| line.strip_prefix("  files: ")).unwrap()).unwrap();
    let source = include_str!("../../src/prose/mod.rs");
    let table = source.split_once("fn of_path").unwrap().1.split_once("return None").unwrap().0;
    let extensions: Vec<&str> = table.split('"').skip(1).step_by(2).collect();
    assert!(extensions.contains(&"md"));
    for extension in extensions.into_iter().chain(["Rmd", "TXT", "rs", "html", "md.bak"]) {
        let name = format!("drafts/essay.{extension}");
        assert_eq!(pattern.is_match(&name), Format::of_path(Path::new(&name)).is_some(), "{name}");
    }
}
