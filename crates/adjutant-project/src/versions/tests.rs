//! Random independent edits always merge, and every change can be reverted by itself.

use std::collections::BTreeSet;
use std::sync::Arc;

use adjutant_core::model::*;
use proptest::prelude::*;
use proptest::sample::Index;

use super::{Versions, changes, merge_file, revert};
use crate::{Project, source_of};

use crate::property;

/// The items that the base has in each list. Each side edits only its own half of them.
const ITEMS: usize = 6;
const FILES: [&str; 6] =
    ["tags.ron", "scenarios/s.ron", "trees/b.ron", "trees/s.ron", "commands/c.ron", "maps/m.ron"];

#[derive(Clone, Copy, Debug)]
enum Operation {
    Add,
    Change,
    Remove,
    Move,
    Rename,
}

#[derive(Clone, Debug)]
struct Edit {
    file: &'static str,
    operation: Operation,
    item: Index,
    place: Index,
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    use Operation::*;
    let operation = prop::sample::select(vec![Add, Add, Change, Remove, Move, Rename]);
    let edit = (prop::sample::select(&FILES[..]), operation, any::<[Index; 2]>());
    property::list(
        edit.prop_map(|(file, operation, [item, place])| Edit { file, operation, item, place }),
        14,
    )
}

fn base() -> Project {
    let all = |line: &dyn Fn(usize) -> String| {
        String::from_iter((0..ITEMS).map(|at| format!("// About {at}.\n{},\n", line(at))))
    };
    let wait = |at: usize| format!(r#"(action: "wait", with: {{"seconds": Number({at})}})"#);
    let texts = [
        format!("[\n{}]", all(&|at| format!(r#"(name: "i{at}", description: "Tag {at}")"#))),
        format!(
            "Scenario(map: \"m\", seconds: 9, actors: [\n{}], script: [\n{}])",
            all(&|at| format!(r#"(name: "i{at}", kind: "k", at: ({at}, 1))"#)),
            all(&|at| format!(r#"({at}, Cancel(unit: "i{at}"))"#)),
        ),
        format!(
            "BehaviorTree(root: (id: 1, name: \"A\", node: Sequence, children: [\n{}(id: 2, name: \"B\", node: Fallback),\n]))",
            all(&|at| format!(r#"(id: {}, name: "i{at}", node: Action({}))"#, at + 3, wait(at))),
        ),
        format!(
            "StateTree(root: (name: \"A\", children: [\n{}(name: \"B\"),\n]))",
            all(&|at| format!(r#"(name: "i{at}", actions: [{}])"#, wait(at))),
        ),
        format!("Command(parameters: {{\n{}}})", all(&|at| format!(r#""i{at}": Number({at})"#))),
        r#"Map(rows: ["......", "......"])"#.to_owned(),
    ];
    let mut project = Project::default();
    FILES.iter().zip(texts).for_each(|(file, text)| project.read(&source_of(file).unwrap(), &text));
    assert_eq!(project.broken_files, Default::default());
    project
}

fn edit_list<T>(
    list: &mut Vec<T>,
    edit: &Edit,
    own: Option<usize>,
    new: T,
    change: impl FnOnce(&mut T),
) {
    match (edit.operation, own) {
        (Operation::Add, _) => list.insert(edit.place.index(list.len() + 1), new),
        (Operation::Remove, Some(at)) => _ = list.remove(at),
        (Operation::Change | Operation::Move, Some(at)) => change(&mut list[at]),
        _ => {}
    }
}

fn edit_tree<N: Node>(tree: &mut TreeOf<N>, edit: &Edit, own: &str, new: N, mark: &str) {
    let find = |tree: &TreeOf<N>, title: &str| {
        tree.nodes().into_iter().find(|it| it.1.title() == title).map(|it| it.0)
    };
    let attach = |tree: &mut TreeOf<N>, parent: &str, node: Arc<N>| {
        let children = tree.node_mut(&find(tree, parent).unwrap()).unwrap().children_mut();
        children.insert(edit.place.index(children.len() + 1), node);
    };
    match (edit.operation, find(tree, own)) {
        (Operation::Add, _) => attach(tree, ["A", "B"][edit.item.index(2)], Arc::new(new)),
        (Operation::Change, Some(path)) => {
            *tree.node_mut(&path).unwrap().notes_mut() = mark.to_owned()
        }
        (Operation::Remove, Some(path)) => _ = tree.detach(&path),
        (Operation::Move, Some(path)) if path.depth() == 2 => {
            let node = tree.detach(&path).unwrap();
            attach(tree, "B", node);
        }
        _ => {}
    }
}

fn apply(project: &mut Project, side: usize, edits: &[Edit]) {
    for (number, edit) in edits.iter().enumerate() {
        let item = 2 * edit.item.index(ITEMS / 2) + side;
        let (own, mark) = (format!("i{item}"), format!("m{side}x{number}"));
        match edit.file {
            "tags.ron" => {
                let tags = Arc::make_mut(&mut project.tags);
                let at = tags.iter().position(|it| it.name.0 == own);
                let new = TagDeclaration { name: mark.as_str().into(), ..Default::default() };
                edit_list(tags, edit, at, new, |it| it.description = mark.clone());
            }
            "scenarios/s.ron" => {
                let Scenario { actors, script, .. } =
                    Arc::make_mut(project.scenarios.get_mut("s").unwrap());
                let at = actors.iter().position(|it| it.name.0 == own);
                let new = PlacedActor {
                    name: mark.as_str().into(),
                    kind: "k".into(),
                    ..Default::default()
                };
                edit_list(actors, edit, at, new, |it| it.tags.push(mark.as_str().into()));
                let step = |unit: &str| ScriptStep::Cancel { unit: unit.into() };
                let at = script.iter().position(|it| it.1 == step(&own));
                let new = (Real::new(50.0), ScriptStep::Remove { actor: mark.as_str().into() });
                edit_list(script, edit, at, new, |it| it.0 = Real::new(20.0 + number as f64));
            }
            "commands/c.ron" => {
                let parameters =
                    &mut Arc::make_mut(project.commands.get_mut("c").unwrap()).parameters;
                match (edit.operation, parameters.get_mut(&own)) {
                    (Operation::Add, _) => _ = parameters.insert(mark, Expr::Always),
                    (Operation::Remove, _) => _ = parameters.shift_remove(&own),
                    (_, value) => {
                        value.into_iter().for_each(|it| *it = Expr::Text(mark.as_str().into()))
                    }
                }
            }
            "maps/m.ron" => Arc::make_mut(project.maps.get_mut("m").unwrap()).rows
                [edit.place.index(2)]
            .replace_range(item..=item, "#"),
            file => match Arc::make_mut(project.trees.get_mut(&file[6..7]).unwrap()) {
                Tree::State(tree) if matches!(edit.operation, Operation::Rename) => {
                    tree.edit_nodes(|it| *it.name == *own, |it| it.name = mark.as_str().into());
                }
                Tree::State(tree) => edit_tree(tree, edit, &own, State::named(&mark), &mark),
                Tree::Behavior(tree) => {
                    // As in the editor, so that both sides hand out the same ids.
                    let id =
                        tree.nodes().iter().map(|it| it.1.id).max().unwrap().max(ITEMS as u32 + 2)
                            + 1;
                    let new = BehaviorNode { id, name: mark.clone(), ..Default::default() };
                    edit_tree(tree, edit, &own, new, &mark);
                }
            },
        }
    }
}

/// Returns each item of a project with all that it holds, apart from orders and the ids of nodes.
fn facts(project: &Project) -> BTreeSet<String> {
    fn nodes<N: Node>(tree: &TreeOf<N>) -> Vec<String> {
        let keys = BTreeSet::from_iter(tree.nodes().iter().map(|it| it.1.key()));
        assert_eq!(keys.len(), tree.nodes().len(), "two nodes have one key");
        let describe = |(path, node): (NodePath, &N)| {
            let parent = path.parent().map(|it| tree.node(&it.0).unwrap().title());
            format!("{} under {parent:?}: {} {:?}", node.title(), node.notes(), node.actions())
        };
        tree.nodes().into_iter().map(describe).collect()
    }
    let (scenario, mut facts) = (&project.scenarios["s"], BTreeSet::new());
    facts.extend(project.tags.iter().map(|it| format!("{it:?}")));
    facts.extend(scenario.actors.iter().map(|it| format!("{it:?}")));
    facts.extend(scenario.script.iter().map(|it| format!("{it:?}")));
    facts.extend(project.commands["c"].parameters.iter().map(|it| format!("{it:?}")));
    facts.insert(project.maps["m"].rows.concat());
    for (id, tree) in &project.trees {
        facts.extend(
            either_tree!(&**tree, tree => nodes(tree)).into_iter().map(|it| format!("{id} {it}")),
        );
    }
    facts
}

fn text_of(project: &Project, file: &str) -> String {
    project.text_of(&source_of(file).unwrap()).unwrap().unwrap()
}

#[test]
fn independent_edits_always_merge_and_none_is_lost() {
    let base = base();
    property::check(60, (edits(), edits(), any::<[Index; 2]>()), |(ours, theirs, lines)| {
        let (mut sides, mut both, mut merged) =
            ([base.clone(), base.clone()], base.clone(), Project::default());
        for (side, edits) in [ours, theirs].iter().enumerate() {
            apply(&mut sides[side], side, edits);
            apply(&mut both, side, edits);
        }
        for file in FILES {
            let texts = [0, 1].map(|side| {
                let text = text_of(&sides[side], file);
                let mut all = Vec::from_iter(text.lines().map(str::to_owned));
                all.insert(lines[side].index(all.len() + 1), format!("// From side {side}."));
                all.join("\n")
            });
            let result = merge_file(
                file,
                Versions { base: &text_of(&base, file), ours: &texts[0], theirs: &texts[1] },
            );
            assert_eq!(result.conflicts, [""; 0], "{}", result.text);
            let comments =
                (0..ITEMS).map(|at| format!("// About {at}.")).filter(|_| file != "maps/m.ron");
            for comment in comments.chain([0, 1].map(|side| format!("// From side {side}."))) {
                let most = texts.iter().map(|it| it.matches(&comment).count()).max();
                assert_eq!(
                    Some(result.text.matches(&comment).count()),
                    most,
                    "{comment} in {}",
                    result.text
                );
            }
            // What a side has added stays in that side's order.
            for (side, text) in texts.iter().enumerate().filter(|_| !file.starts_with("trees")) {
                let start = format!("\"m{side}x");
                let marks = |text: &str| {
                    Vec::from_iter(text.split(&start).skip(1).map(|it| it[..2].to_owned()))
                };
                assert_eq!(marks(&result.text), marks(text), "{}", result.text);
            }
            merged.read(&source_of(file).unwrap(), &result.text);
        }
        assert_eq!(facts(&merged), facts(&both));
    });
}

#[test]
fn reverting_the_changes_one_by_one_leads_back() {
    let base = base();
    property::check(25, (edits(), any::<Index>()), |(edits, pick)| {
        let mut project = base.clone();
        apply(&mut project, 0, &edits);
        let mut left = changes(&base, &project);
        assert_eq!(left.is_empty(), facts(&base) == facts(&project));
        while !left.is_empty() {
            let change = pick.get(&left);
            assert!(revert(&mut project, &base, change), "{change}");
            let after = changes(&base, &project);
            assert!(after.len() < left.len(), "{change} left {after:#?}");
            left = after;
        }
        assert_eq!(project, base);
    });
}
