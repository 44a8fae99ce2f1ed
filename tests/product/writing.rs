//! Which files may be written, and what they keep.

use crate::support::{Folder, JAPANESE};

#[test]
fn fix_writes_only_to_formats_that_are_known_or_named() {
    let folder = Folder::new();
    let wall: String = JAPANESE.lines().skip(1).collect();
    for (name, content) in [
        ("main.rs", format!("// {wall}\n")),
        ("data.yaml", format!("text: {wall}\n")),
        ("data.json", format!("[\"{wall}\"]\n")),
        ("data.csv", format!("1,{wall}\n")),
        ("NOTES", wall.clone()),
    ] {
        folder.write(name, &content);
        folder.run(&format!("check --fix {name}")).fails_with("--input-format");
        folder.run(&format!("check --diff {name}")).fails_with("--input-format");
        assert_eq!(folder.read(name), content.as_bytes());
        assert!(folder.run(&format!("check {name}")).code < 2);
    }
    folder.run("check --fix --input-format text NOTES");
    assert!(folder.read("NOTES").len() > wall.len());
}

#[test]
fn an_output_replaces_only_what_we_wrote() {
    let folder = Folder::new();
    folder.write("essay.md", JAPANESE);
    for (name, content) in
        [("thesis.odt", "PK\x03\x04 a thesis"), ("index.html", "<!DOCTYPE html><p>Mine"), ("a.jsonl", "{}")]
    {
        folder.write(name, content);
        folder.run(&format!("report essay.md -o {name}")).fails_with("will not be overwritten");
        folder.run(&format!("train essay.md -o {name}")).fails_with("will not be overwritten");
        assert_eq!(folder.read(name), content.as_bytes());
    }
    folder.write("house.model", include_bytes!("../../models/ja/paper.model"));
    folder.run("report essay.md -o house.model").fails_with("is a model");
    folder.run("train missing -o house.model").fails_with("missing");

    folder.write("map.html", include_str!("../fixtures/flow-map-0.1.0.html"));
    for _ in 0..2 {
        assert_eq!(folder.run("report essay.md -o map.html").code, 0);
        assert_eq!(folder.read("map.html"), folder.run("report essay.md").out.as_bytes());
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
    use std::os::unix::process::CommandExt;

    use super::*;
    use crate::support::BINARY;

    const NOBODY: u32 = 65534;

    #[test]
    fn fix_keeps_hard_links() {
        let folder = Folder::new();
        fs::hard_link(folder.write("essay.md", JAPANESE), folder.path().join("twin.md")).unwrap();
        folder.run("check --fix essay.md");
        let fixed = folder.pipe("check --fix --input-format markdown", JAPANESE).out;
        assert!(fixed != JAPANESE && folder.read("essay.md") == fixed.as_bytes());
        assert_eq!(folder.read("twin.md"), fixed.as_bytes());
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn fix_keeps_the_owner_and_extended_attributes() {
        let folder = Folder::new();
        let path = folder.write("essay.md", JAPANESE);
        // Only root can give a file away, and not every file system has attributes.
        let _ = (xattr::set(&path, "user.tag", b"draft"), chown(&path, Some(NOBODY), Some(NOBODY)));
        let identity = || {
            let metadata = fs::metadata(&path).unwrap();
            (metadata.uid(), metadata.gid(), xattr::get(&path, "user.tag").ok())
        };
        let before = identity();
        folder.run("check --fix essay.md");
        assert!(folder.read("essay.md").len() > JAPANESE.len());
        assert_eq!(identity(), before);
    }

    #[test]
    fn another_users_file_is_fixed_only_if_it_is_writable_and_stays_theirs() {
        let folder = Folder::new();
        let path = folder.write("essay.md", JAPANESE);
        if fs::metadata(&path).unwrap().uid() != 0 {
            return eprintln!("skipped: only root can act as two users");
        }
        fs::set_permissions(folder.path(), Permissions::from_mode(0o777)).unwrap();
        // The other user may not be able to reach the build folder.
        let binary = folder.path().join("tsunagari");
        assert!(std::process::Command::new("cp").arg(BINARY).arg(&binary).status().unwrap().success());
        for (mode, is_fixed) in [(0o644, false), (0o666, true)] {
            fs::set_permissions(&path, Permissions::from_mode(mode)).unwrap();
            let mut command = std::process::Command::new(&binary);
            let output =
                command.args(["check", "--fix"]).arg(&path).uid(NOBODY).gid(NOBODY).output().unwrap();
            assert_eq!(output.status.code() == Some(2), !is_fixed, "{output:?}");
            assert_eq!(folder.read("essay.md") != JAPANESE.as_bytes(), is_fixed);
            assert_eq!(fs::metadata(&path).unwrap().uid(), 0);
        }
    }

    #[test]
    fn the_report_of_a_private_essay_is_private() {
        let folder = Folder::new();
        fs::set_permissions(folder.write("essay.md", JAPANESE), Permissions::from_mode(0o600)).unwrap();
        folder.run("report essay.md -o map.html");
        assert_eq!(fs::metadata(folder.path().join("map.html")).unwrap().mode() & 0o777, 0o600);
    }
}
