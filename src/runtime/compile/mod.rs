//! Turning content into a pack, and finding what is wrong with it on the way.
//!
//! Compiling never gives up: what has an error becomes code that fails when it runs.

mod assets;
mod call;
mod colony;
mod command;
mod expr;
mod links;
mod tree;

use std::sync::Arc;

pub use expr::Scope;

use super::index::{Idx, Registry};
use super::program::TagDef;
use super::{
    AttributeIndex, CommandIndex, KindIndex, Pack, TagIndex, TaskTypeIndex, Text, TreeIndex,
};
use crate::model::{AssetKind, Content, Place, Problem, RELATION_TAGS, Real, Source, Tag, limits};

/// Compiles `content`. Every index of an `earlier` pack keeps its meaning.
pub fn compile(content: Arc<Content>, earlier: Option<&Pack>) -> (Pack, Vec<Problem>) {
    let mut pack = declare_names(Arc::clone(&content), earlier);
    let mut found = Findings::default();

    /// Compiles each asset of one kind against the pack so far, and stores the results in it.
    macro_rules! pass {
        ($assets:ident, $kind:ident, $compile:ident $(=> $($field:ident).+)?) => {
            for (id, asset) in &content.$assets {
                let index = pack.$assets.declare(id);
                let place = Place::from(AssetKind::$kind.with_id(id));
                let mut compiler = Compiler::new(&pack, &mut found);
                compiler.name_texts(format!("{}.{id}", AssetKind::$kind.folder()));
                let compiled = compiler.$compile(asset, index, &place);
                pack.$assets[index]$($(.$field)+)? = compiled;
            }
        };
    }

    for (name, entry) in Compiler::new(&pack, &mut found).settings() {
        let index = pack.entries.declare(&name);
        pack.entries[index] = entry;
    }
    // Parameters and variables come first, since any call may pass values to them.
    pass!(commands, Command, parameters => rules.parameters);
    pass!(trees, Tree, tree_variables => variables);
    pass!(commands, Command, command);
    pass!(trees, Tree, tree);
    pass!(kinds, ActorKind, actor_kind);
    pass!(task_types, TaskType, task_type);
    pass!(actions, Action, declared);
    links::check(&content, &mut found.problems);

    pack.texts = found.texts;
    (pack, found.problems)
}

fn declare_names(content: Arc<Content>, earlier: Option<&Pack>) -> Pack {
    macro_rules! registry {
        ($field:ident, $names:expr) => {
            Registry::after(earlier.map(|pack| &pack.$field)).with($names.map(|name| &**name))
        };
    }
    let mut pack = Pack {
        tags: Registry::after(earlier.map(|pack| &pack.tags)),
        attributes: registry!(attributes, content.settings.attributes.keys()),
        entries: registry!(entries, content.settings.blackboard.keys()),
        commands: registry!(commands, content.commands.keys()),
        trees: registry!(trees, content.trees.keys()),
        kinds: registry!(kinds, content.kinds.keys()),
        task_types: registry!(task_types, content.task_types.keys()),
        actions: registry!(actions, content.actions.keys()),
        texts: Vec::new(),
        content: Arc::clone(&content),
    };
    for (name, default) in content.settings.attributes.iter() {
        let index = pack.attributes.declare(name);
        pack.attributes[index] = default.get();
    }
    let relations = RELATION_TAGS.map(Tag::from);
    let declared = content.tags.iter().map(|tag| &tag.name).filter(|tag| tag.fault().is_none());
    for tag in relations.iter().chain(declared) {
        let mut lineage = Vec::new();
        for name in tag.lineage() {
            let index = pack.tags.declare(&name.to_lowercase());
            lineage.push(index);
            if pack.tags[index].lineage.is_empty() {
                pack.tags[index] = TagDef { spelling: name.to_owned(), lineage: lineage.clone() };
            }
        }
    }
    pack
}

/// What compiling gives besides code.
#[derive(Default)]
pub struct Findings {
    pub problems: Vec<Problem>,
    texts: Vec<Text>,
}

/// Resolves names and checks types against a pack, and notes each problem.
pub struct Compiler<'a> {
    pack: &'a Pack,
    found: &'a mut Findings,
    /// The key of the asset at hand in the table of texts.
    asset_key: String,
    /// The key of the part at hand, and how many texts it has had.
    part_key: (String, usize),
}

impl<'a> Compiler<'a> {
    pub fn new(pack: &'a Pack, found: &'a mut Findings) -> Self {
        Self { pack, found, asset_key: String::new(), part_key: (String::new(), 0) }
    }

    pub fn report(&mut self, problem: Problem) {
        self.found.problems.push(problem);
    }

    pub fn error(&mut self, place: &Place, message: impl Into<String>, fix: impl Into<String>) {
        self.report(Problem::error(place.clone(), message, fix));
    }

    pub fn tag(&mut self, tag: &Tag, place: &Place) -> Option<TagIndex> {
        let found = self.pack.tag(&tag.0);
        if found.is_none() {
            let known = self.pack.tags.iter().map(|(_, _, tag)| tag.spelling.as_str());
            let mut problem = Problem::unknown(place.clone(), "tag", &tag.0, known);
            if !tag.0.is_empty() {
                problem.fix.push_str(" (or declare it among the project's tags)");
            }
            self.report(problem);
        }
        found
    }

    pub fn tags(&mut self, tags: &[Tag], place: &Place) -> Vec<TagIndex> {
        tags.iter().enumerate().filter_map(|(i, tag)| self.tag(tag, &place.index(i))).collect()
    }

    pub fn attribute(&mut self, name: &str, place: &Place) -> Option<AttributeIndex> {
        self.find(&self.pack.attributes, "attribute", name, place)
    }

    pub fn attributes(
        &mut self,
        values: &crate::model::Table<Real>,
        place: &Place,
    ) -> Vec<(AttributeIndex, f64)> {
        let mut resolve = |name: &str| self.attribute(name, &place.key(name));
        values.iter().filter_map(|(name, value)| Some((resolve(name)?, value.get()))).collect()
    }

    /// A command that can be given, which a template cannot.
    pub fn command_index(&mut self, id: &str, place: &Place) -> Option<CommandIndex> {
        let index = self.find(&self.pack.commands, "command", id, place)?;
        if self.pack.content.commands.get(id).is_some_and(|command| command.template) {
            let message = format!("\"{id}\" is a template, and cannot be given");
            self.error(place, message, "use a command that inherits from it");
        }
        Some(index)
    }

    pub fn kind_index(&mut self, id: &str, place: &Place) -> Option<KindIndex> {
        self.find(&self.pack.kinds, "actor kind", id, place)
    }

    pub fn task_type_index(&mut self, id: &str, place: &Place) -> Option<TaskTypeIndex> {
        self.find(&self.pack.task_types, "task type", id, place)
    }

    fn tree_index(&mut self, id: &str, place: &Place) -> Option<TreeIndex> {
        self.find(&self.pack.trees, "tree", id, place)
    }

    fn find<I: Idx, T: Default>(
        &mut self,
        registry: &Registry<I, T>,
        what: &'static str,
        name: &str,
        place: &Place,
    ) -> Option<I> {
        let found = registry.find(name);
        if found.is_none() {
            self.report(Problem::unknown(place.clone(), what, name, registry.names()));
        }
        found
    }

    /// Reports a number below zero, and gives zero for it.
    pub fn not_negative(&mut self, value: Real, what: &str, place: &Place) -> f64 {
        if value.get() < 0.0 {
            self.error(place, format!("{what} is {value}, below zero"), "use zero or more");
        }
        value.get().max(0.0)
    }

    fn name_texts(&mut self, asset_key: String) {
        self.asset_key = asset_key;
    }

    /// Files the texts that follow under `part`, so that editing another part moves no keys.
    fn enter_part(&mut self, part: &str) {
        self.part_key = (format!("{}.{part}", self.asset_key), 0);
    }

    /// A default is compiled where it is declared and where it is used, and needs one key in both.
    fn enter_argument(&mut self, name: &str) {
        self.enter_part(&format!("arguments.{name}"));
    }

    /// The next text of the part at hand.
    fn text(&mut self, words: &str) -> Text {
        let (part, count) = &mut self.part_key;
        *count += 1;
        let key = if *count == 1 { part.clone() } else { format!("{part}.{count}") };
        let text = Text::new(&key, words);
        if !words.is_empty() {
            self.found.texts.push(text.clone());
        }
        text
    }

    fn part_text(&mut self, part: &str, words: &str) -> Text {
        self.enter_part(part);
        self.text(words)
    }

    fn too_deep(&mut self, what: &str, place: &Place) {
        let message = format!("this {what} is nested deeper than the limit of {}", limits::DEPTH);
        self.error(place, message, "split it into smaller parts");
    }

    fn check_tag_declarations(&mut self) {
        let mut seen = std::collections::HashSet::new();
        for (index, tag) in self.pack.content.tags.iter().map(|tag| &tag.name).enumerate() {
            let place = Place::from(Source::Tags).index(index).field("name");
            if let Some(fault) = tag.fault() {
                self.error(&place, format!("\"{tag}\" cannot be a tag: {fault}"), "rename it");
            } else if !seen.insert(tag.folded()) {
                let message = format!("the tag \"{tag}\" is declared twice");
                self.report(Problem::warning(place, message, "remove one; tags ignore case"));
            }
        }
    }
}
