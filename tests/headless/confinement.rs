//! Nothing is read from outside a project, or written outside an export's folder.

use std::fs;

use crate::support::{Project, files_in};

const SQUARE: &str = r#"<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"><rect id="r" width="8" height="8"/></svg>"#;

/// A project with a good icon in the folder `outside`, which is beside it.
fn beside_an_icon() -> Project {
    let project = Project::new();
    fs::create_dir(project.path("outside")).unwrap();
    fs::write(project.path("outside/a.svg"), SQUARE).unwrap();
    project
}

fn name_icon(project: &Project, path: &str) {
    project.write(
        "commands/c.ron",
        format!("Command(endless: true, icons: (normal: File({path:?})))"),
    );
}

#[test]
fn an_icon_path_stays_in_the_project() {
    let project = beside_an_icon();
    project.write("icons/a.svg", SQUARE);
    name_icon(&project, "icons/a.svg");
    project.call("check p").exits(0);
    let absolute = project.path("outside/a.svg").display().to_string();
    for path in
        ["../outside/a.svg", "icons/../../outside/a.svg", r"..\outside\a.svg", "C:a.svg", &absolute]
    {
        name_icon(&project, path);
        project.call("export p --out pack").exits(1).says("inside the project");
        assert!(!project.path("pack").exists());
    }
}

#[test]
fn an_id_is_never_a_path() {
    let project = beside_an_icon();
    fs::write(project.path("outside/c.ron"), "Command(endless: true)").unwrap();
    for id in ["../../outside/c".to_owned(), project.path("outside/c").display().to_string()] {
        project.write("commands/c.ron", format!("Command(parent: {id:?})"));
        project.call("check p").exits(1).says("no command");
    }
}

#[test]
fn an_svg_draws_what_it_holds_and_no_other_file() {
    let project = beside_an_icon();
    name_icon(&project, "icons/a.svg");
    project.write("icons/b.svg", SQUARE);
    let is_drawn = |body: &str| {
        project
            .write("icons/a.svg", SQUARE.replace(r#"<rect id="r" width="8" height="8"/>"#, body));
        project.call("export p --out pack").exits(0);
        let icon = image::open(project.path("pack/icons/c.normal.png")).unwrap().into_rgba8();
        icon.pixels().any(|pixel| pixel[3] > 0)
    };
    let image = |href: &str| format!(r#"<image width="8" height="8" href="{href}"/>"#);
    let embedded = |svg: &str| {
        let escaped: String = svg.bytes().map(|byte| format!("%{byte:02X}")).collect();
        image(&format!("data:image/svg+xml,{escaped}"))
    };
    assert!(is_drawn(&embedded(SQUARE)));

    let absolute = project.path("outside/a.svg").display().to_string();
    for body in [
        image("b.svg"),
        image("outside/a.svg"),
        image(&absolute),
        embedded(&SQUARE.replace(r#"<rect id="r" width="8" height="8"/>"#, &image(&absolute))),
        format!(r#"<use href="{absolute}#r"/>"#),
        format!(
            r#"<filter id="f"><feImage href="{absolute}"/></filter><rect width="8" height="8" filter="url(#f)"/>"#
        ),
    ] {
        assert!(!is_drawn(&body), "{body}");
    }
}

#[test]
fn an_edited_manifest_cannot_make_an_export_remove_other_files() {
    let project = beside_an_icon();
    fs::write(project.path("outside/c.ron"), "mine").unwrap();
    let before = files_in(&project.path("outside"));
    project.call("export p --out pack").exits(0);
    let manifest = fs::read_to_string(project.path("pack/pack.ron")).unwrap();
    let (head, index) = manifest.split_once("index:").unwrap();
    let index = index.replacen('[', r#"["../../outside/c", "gone","#, 1);
    fs::write(project.path("pack/pack.ron"), format!("{head}index:{index}")).unwrap();
    fs::write(project.path("pack/commands/gone.ron"), "stale").unwrap();
    project.call("export p --out pack").exits(0);
    assert!(!project.path("pack/commands/gone.ron").exists());
    assert_eq!(files_in(&project.path("outside")), before);
}

#[cfg(unix)]
mod links {
    use super::*;

    fn link(project: &Project, from: &str, to: &str) {
        std::os::unix::fs::symlink(project.path(to), project.path(from)).unwrap();
    }

    #[test]
    fn an_icon_is_read_through_a_link_only_within_the_project() {
        let project = beside_an_icon();
        project.write("art/a.svg", SQUARE);
        link(&project, "p/near.svg", "p/art/a.svg");
        link(&project, "p/far.svg", "outside/a.svg");
        link(&project, "p/icons", "outside");
        for (path, status) in [("near.svg", 0), ("far.svg", 1), ("icons/a.svg", 1)] {
            name_icon(&project, path);
            project.call("check p").exits(status);
        }
    }

    #[test]
    fn an_asset_is_not_read_or_quoted_through_a_link_that_leaves() {
        for (from, to) in [("p/commands/c.ron", "outside/c.ron"), ("p/actions", "outside")] {
            let project = beside_an_icon();
            fs::write(project.path("outside/c.ron"), "PRIVATE").unwrap();
            link(&project, from, to);
            let answer = project.call("check p").exits(1).says("leads outside the project");
            assert!(!answer.err.contains("PRIVATE"), "{}", answer.err);
        }
    }

    #[test]
    fn an_export_writes_nothing_through_a_link() {
        let project = beside_an_icon();
        let before = files_in(&project.path("outside"));
        fs::create_dir(project.path("pack")).unwrap();
        link(&project, "pack/icons", "outside");
        project.call("export p --out pack").exits(1).says("through a link");
        assert_eq!(files_in(&project.path("outside")), before);

        fs::remove_file(project.path("pack/icons")).unwrap();
        project.call("export p --out pack").exits(0);
        fs::remove_file(project.path("pack/texts.ron")).unwrap();
        link(&project, "pack/texts.ron", "outside/a.svg");
        project.call("export p --out pack").exits(0);
        assert_eq!(files_in(&project.path("outside")), before);
    }

    #[test]
    fn the_project_and_the_export_folder_may_themselves_be_links() {
        let project = beside_an_icon();
        link(&project, "game", "p");
        link(&project, "pack", "outside");
        project.call("export game --out pack").exits(0);
        assert!(project.path("outside/commands/walk.ron").exists());
    }
}
