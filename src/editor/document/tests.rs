//! Applies seeded random edits of every kind through `Document::edit`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use adjutant_core::model::{
    AssetKind, AssetRef, Choice, Expr, Icon, Node, Real, Runs, Source, TagDeclaration, Tree,
    either_tree,
};
use adjutant_project::icons::IconFile;
use adjutant_project::{Folder, NewAssetOptions, Project, check};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};
use serde::de::DeserializeOwned;

use super::Document;
use crate::samples;

struct TestRng(Pcg32);

impl TestRng {
    fn below(&mut self, end: usize) -> usize {
        self.0.next_u32() as usize % end.max(1)
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        among.get(self.below(among.len())).cloned()
    }

    fn choice<T: Choice>(&mut self) -> T {
        T::ALL[self.below(T::ALL.len())]
    }

    /// There are few names, so that a deleted one comes back. Some need escaping.
    fn name(&mut self) -> String {
        self.pick(&["a", "b", "巡逻", "say \"x\"\\"]).unwrap().to_owned()
    }

    fn asset(&mut self, project: &Project, kind: AssetKind) -> Option<AssetRef> {
        self.pick(&project.ids(kind)).map(|id| kind.with_id(id))
    }

    fn value(&mut self, project: &Project) -> Option<Expr> {
        Some(match self.below(6) {
            0 => Expr::number(self.below(9) as f64 / 3.0),
            1 => Expr::Text(self.name()),
            2 => Expr::Command(self.asset(project, AssetKind::Command)?.id.as_str().into()),
            3 => Expr::Kind(self.asset(project, AssetKind::ActorKind)?.id.as_str().into()),
            4 => Expr::Tag(self.pick(&project.tags)?.name),
            _ => Expr::Var(self.name()),
        })
    }
}

fn parsed<T: DeserializeOwned>(text: &str) -> T {
    let options =
        ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    options.from_str(text).unwrap()
}

fn edit(project: &mut Project, rng: &mut TestRng) -> Option<()> {
    let (kind, name) = (rng.choice(), rng.name());
    match rng.below(20) {
        0 => {
            let asset = AssetKind::with_id(kind, &project.free_id(kind, &name));
            project.create(
                &asset,
                &NewAssetOptions { name, tree: Some(rng.choice()), ..NewAssetOptions::default() },
            );
        }
        1 => _ = project.duplicate(&rng.asset(project, kind)?),
        2 | 3 => project.delete(&rng.asset(project, kind)?),
        4 => project.rename(&rng.asset(project, kind)?, &project.free_id(kind, &name)),
        5..=9 => edit_command(project, rng)?,
        10..=14 => edit_tree(project, rng)?,
        15 | 16 => edit_names(project, rng)?,
        _ => edit_other(project, rng)?,
    }
    Some(())
}

fn edit_command(project: &mut Project, rng: &mut TestRng) -> Option<()> {
    let own = rng.asset(project, AssetKind::Command)?;
    let other = rng.asset(project, AssetKind::Command)?;
    let (tree, value, name) =
        (rng.asset(project, AssetKind::Tree)?, rng.value(project)?, rng.name());
    let tag = rng.pick(&project.tags)?.name;
    let which = rng.below(10);
    let icon = (which == 0)
        .then(|| project.add_icon(&name, IconFile::new(crate::cli::APP_ICON.to_vec()), |_| false));
    let command = Arc::make_mut(project.commands.get_mut(own.id.as_str())?);
    match which {
        0 => command.icons.normal = Some(Icon::File(icon?)),
        1 => command.parent = Some(other.id.as_str().into()),
        2 => command.template ^= true,
        3 => command.target = Some(rng.choice()),
        4 => command.runs = Some(Runs::new(rng.choice(), tree.id.as_str().into())),
        5 => command.hotkey = Some("A".to_owned()),
        6 => command.also_requires.get_mut(rng.choice()).push(tag),
        7 => command.description = Some(name),
        _ => _ = command.parameters.insert(name, value),
    }
    Some(())
}

fn edit_tree(project: &mut Project, rng: &mut TestRng) -> Option<()> {
    let [own, other] = [(); 2].map(|()| rng.asset(project, AssetKind::Tree).map(|it| it.id));
    let (own, other, command) = (own?, other?, rng.asset(project, AssetKind::Command)?.id);
    let (value, name, number) = (rng.value(project)?, rng.name(), 100 + rng.below(1000));
    let link = format!("(tree: {other:?}, with: {{{name:?}: Number(1)}})");
    let action = rng.pick(&["issue_order", "run_command"])?;
    let call = format!(
        r#"(action: {action:?}, with: {{"command": Command({command:?})}}, arguments: {{{name:?}: Target}})"#
    );
    match (rng.below(6), Arc::make_mut(project.trees.get_mut(own.as_str())?)) {
        (0, tree) => either_tree!(tree, tree => _ = tree.variables.insert(name, value)),
        (1, tree) => either_tree!(tree, tree => _ = Arc::make_mut(&mut tree.root).children.pop()),
        (2, tree) => {
            let key = either_tree!(&*tree, tree => tree.root.key());
            let layout = format!("Layout(nodes: {{{:?}: ({number}, 2)}})", key.0);
            project.layouts.insert(own.as_str().into(), Arc::new(parsed(&layout)));
        }
        (3, Tree::State(tree)) => Arc::make_mut(&mut tree.root)
            .children
            .push(Arc::new(parsed(&format!(r#"(name: "{number}", link: {link})"#)))),
        (4, Tree::State(tree)) => tree.for_each_node_mut(|state| state.transitions.clear()),
        (_, Tree::State(tree)) => Arc::make_mut(&mut tree.root).actions.push(parsed(&call)),
        (3, Tree::Behavior(tree)) => Arc::make_mut(&mut tree.root)
            .children
            .push(Arc::new(parsed(&format!("(id: {number}, node: Subtree({link}))")))),
        (_, Tree::Behavior(tree)) => Arc::make_mut(&mut tree.root)
            .children
            .push(Arc::new(parsed(&format!("(id: {number}, node: Action({call}))")))),
    }
    Some(())
}

fn edit_names(project: &mut Project, rng: &mut TestRng) -> Option<()> {
    let tag = rng.pick(&project.tags)?;
    let name = rng.name();
    let attribute = rng.pick(&Vec::from_iter(project.settings.attributes.keys().cloned()))?;
    match rng.below(7) {
        0 => project.rename_tag(&tag.name, &format!("New{}", rng.below(99)).as_str().into()),
        1 => Arc::make_mut(&mut project.tags).retain(|other| *other != tag),
        2 => Arc::make_mut(&mut project.tags)
            .push(TagDeclaration { name: "巡逻.A".into(), description: name }),
        3 => {
            project.rename_attribute(&attribute, &name);
            Arc::make_mut(&mut project.settings).attributes.rename(&attribute, &name);
        }
        4 => _ = Arc::make_mut(&mut project.settings).attributes.insert(name, Real::ONE),
        5 => Arc::make_mut(&mut project.settings).ticks_per_second = 10 + rng.below(3) as u32,
        _ => project.rename_value(&rng.asset(project, AssetKind::Command)?, "damage", &name),
    }
    Some(())
}

fn edit_other(project: &mut Project, rng: &mut TestRng) -> Option<()> {
    let kind = rng.pick(&AssetKind::ALL[2..])?;
    let (asset, tree) = (rng.asset(project, kind)?, rng.asset(project, AssetKind::Tree)?);
    let (id, value, name) = (asset.id.as_str(), rng.value(project)?, rng.name());
    match kind {
        AssetKind::ActorKind => {
            let kind = Arc::make_mut(project.kinds.get_mut(id)?);
            kind.brain = Some(tree.id.as_str().into());
            kind.bodiless = !kind.bodiless;
            kind.tags.pop();
        }
        AssetKind::TaskType => {
            _ = Arc::make_mut(project.task_types.get_mut(id)?).factors.insert(name, value)
        }
        AssetKind::Action => {
            let action = Arc::make_mut(project.actions.get_mut(id)?);
            action.role = rng.choice();
            action.form = rng.choice();
        }
        AssetKind::Map => _ = Arc::make_mut(project.maps.get_mut(id)?).rows.last_mut()?.pop(),
        _ => _ = Arc::make_mut(project.scenarios.get_mut(id)?).actors.pop(),
    }
    Some(())
}

fn saved_texts(project: &Project) -> BTreeMap<Source, Option<String>> {
    project.sources().into_iter().map(|it| (it.clone(), project.text_of(&it).unwrap())).collect()
}

#[track_caller]
fn assert_matches_full_check(document: &Document) {
    let (project, incremental) = (document.project(), document.checked());
    let fresh = check(project, Some(&incremental.pack));
    assert_eq!(incremental.problems, fresh.problems);
    let (incremental, fresh) = (&incremental.pack, &fresh.pack);
    assert_eq!(incremental.content, fresh.content);
    assert!(incremental.trees.iter().eq(fresh.trees.iter()), "a tree is stale");
    let rules = |(index, _, def): (_, _, &adjutant_core::runtime::program::CommandDef)| {
        (index, def.rules.clone())
    };
    assert!(
        incremental.commands.iter().map(rules).eq(fresh.commands.iter().map(rules)),
        "a command is stale"
    );
    let texts = |pack: &crate::Pack| {
        BTreeSet::from_iter(pack.cache.texts().map(|it| format!("{} {}", it.text.key(), it.text)))
    };
    assert_eq!(texts(incremental), texts(fresh));
}

#[test]
fn any_edit_is_checked_as_afresh_undone_to_the_byte_and_saved_whole() {
    let seeds = std::env::var("ADJUTANT_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    let mut messages = BTreeSet::new();
    for seed in 0..seeds {
        let mut rng = TestRng(Pcg32::seed_from_u64(seed));
        let dir = tempfile::tempdir().unwrap();
        let mut document =
            Document::unsaved_copy(samples::load(["skirmish", "outpost"][seed as usize % 2]));
        document.finish_save(Folder::create(dir.path(), document.project()).unwrap());
        let mut history = vec![saved_texts(document.project())];
        while history.len() <= 40 {
            let before = document.revision();
            document.edit("Edit", |project| edit(project, &mut rng));
            if document.revision() != before {
                assert_matches_full_check(&document);
                history.push(saved_texts(document.project()));
            }
        }
        messages.extend(document.checked().problems.iter().map(|problem| problem.message.clone()));
        let command = rng.asset(document.project(), AssetKind::Command).unwrap();
        // Renaming an asset changes exactly the files that refer to it.
        let mut renamed = document.project().clone();
        renamed.replace_references(&command, "/");
        assert_eq!(
            Vec::from_iter(document.uses().users_of(&command).cloned()),
            renamed.changed_sources(document.project())
        );

        for earlier in history.iter().rev().skip(1) {
            document.go_to_step(document.steps_done() - 1);
            assert_eq!(saved_texts(document.project()), *earlier, "seed {seed}");
            assert_matches_full_check(&document);
        }
        assert!(document.undo_label().is_none() && document.unsaved().is_empty());
        for later in &history[1..] {
            document.go_to_step(document.steps_done() + 1);
            assert_eq!(saved_texts(document.project()), *later, "seed {seed}");
        }
        let (mut folder, project) = document.begin_save().unwrap();
        folder.save_with(&project, &Default::default()).unwrap();
        let reopened = Folder::open(dir.path()).unwrap();
        assert_eq!(reopened.project().changed_sources(document.project()), [], "seed {seed}");
        let mut icons = reopened.project().icon_files.iter();
        assert!(icons.all(|(path, icon)| document.project().icon_files[path] == *icon));
        assert_eq!(
            check(reopened.project(), None).problems.len(),
            document.checked().problems.len()
        );
    }
    assert!(messages.len() > 15, "the edits broke too little to test the check");
}
