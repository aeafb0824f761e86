//! This module compiles content into a pack, and reports its problems.
//!
//! Compiling always finishes. Anything with an error becomes code that fails when it runs.

mod assets;
mod call;
mod card;
mod colony;
mod command;
mod expr;
mod links;
mod passes;
mod senses;
mod tree;

pub use expr::Scope;
pub use passes::{CompileCache, compile};

use super::checksum::checksum;
use super::index::{ActionIndex, Idx, Registry};
use super::{
    AttributeIndex, CommandIndex, KindIndex, Pack, TagIndex, TaskTypeIndex, Text, TreeIndex,
};
use crate::model::{
    AssetKind, Expr, Landmark, NameKind, Place, Problem, Real, Source, Table, Tag, limits,
};

/// Everything that compiling produces besides code.
#[derive(Debug, Default)]
pub struct CompileOutput {
    pub problems: Vec<Problem>,
    pub landmarks: Vec<LandmarkUse>,
    /// The places that read what an actor sees or remembers.
    sense_reads: Vec<Place>,
    texts: Vec<ListedText>,
    dependencies: Vec<Dependency>,
    /// The code uses an argument's default that has a problem.
    has_broken_default: bool,
}

/// A place that names a route or a zone.
#[derive(Debug)]
pub struct LandmarkUse {
    pub landmark: Landmark,
    pub name: String,
    pub place: Place,
}

/// A text that players see, with the details that identify it for translation.
#[derive(Debug)]
pub struct ListedText {
    pub text: Text,
    /// The key of the text's group, unless that group can have only one text.
    pub list: Option<String>,
    /// The position in the group, counted from 1.
    pub position: usize,
    /// A checksum of the condition that it explains.
    pub condition: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Dependency {
    Command(CommandIndex),
    Tree(TreeIndex),
    Kind(KindIndex),
    TaskType(TaskTypeIndex),
    Action(ActionIndex),
}

/// The compiler resolves names and checks types against a pack, and collects problems.
pub struct Compiler<'a> {
    pack: &'a Pack,
    output: &'a mut CompileOutput,
    /// The current asset's key in the table of texts.
    asset_key: String,
    /// The key of the current group of texts, and the number of texts in it so far.
    text_group: (String, usize),
}

impl<'a> Compiler<'a> {
    pub fn new(pack: &'a Pack, output: &'a mut CompileOutput) -> Self {
        Self { pack, output, asset_key: String::new(), text_group: (String::new(), 0) }
    }

    /// Creates a compiler that registers texts under the asset at `place`.
    fn for_asset(pack: &'a Pack, output: &'a mut CompileOutput, place: &Place) -> Self {
        let path = place.source.path();
        let asset_key = path.strip_suffix(".ron").unwrap_or(&path).replacen('/', ".", 1);
        Self { asset_key, ..Self::new(pack, output) }
    }

    fn depend_on<I: Copy>(&mut self, index: Option<I>, wrap: fn(I) -> Dependency) -> Option<I> {
        let dependencies = &mut self.output.dependencies;
        dependencies.extend(index.map(wrap).filter(|it| dependencies.last() != Some(it)));
        index
    }

    pub fn report(&mut self, problem: Problem) {
        self.output.problems.push(problem);
    }

    pub fn error(&mut self, place: &Place, message: impl Into<String>, fix: impl Into<String>) {
        self.report(Problem::error(place.clone(), message, fix));
    }

    pub fn tag(&mut self, tag: &Tag, place: &Place) -> Option<TagIndex> {
        let found = self.pack.tag(&tag.0);
        if found.is_none() {
            let tags = &self.pack.tags;
            let known = tags
                .names_like(&tag.0)
                .into_iter()
                .filter_map(|it| Some(&*tags[tags.find(it)?].spelling));
            let mut problem = Problem::unknown(place.clone(), NameKind::Tag, &tag.0, known);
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
        self.find(&self.pack.attributes, NameKind::Attribute, name, place)
    }

    pub fn attributes(&mut self, table: &Table<Real>, place: &Place) -> Vec<(AttributeIndex, f64)> {
        // A project may set 100,000 of these, so the place is built only for an error.
        let mut resolve = |name: &str| {
            self.pack.attribute(name).or_else(|| self.attribute(name, &place.key(name)))
        };
        table.iter().filter_map(|(name, value)| Some((resolve(name)?, value.get()))).collect()
    }

    /// Resolves a command, and reports an error if it is a template.
    pub fn command_index(&mut self, id: &str, place: &Place) -> Option<CommandIndex> {
        let index = self.find(&self.pack.commands, NameKind::Asset(AssetKind::Command), id, place);
        let index = self.depend_on(index, Dependency::Command)?;
        if self.pack.content.commands.get(id).is_some_and(|command| command.template) {
            let message = format!("\"{id}\" is a template, and cannot be given");
            self.error(place, message, "use a command that inherits from it");
        }
        Some(index)
    }

    pub fn kind_index(&mut self, id: &str, place: &Place) -> Option<KindIndex> {
        let index = self.find(&self.pack.kinds, NameKind::Asset(AssetKind::ActorKind), id, place);
        self.depend_on(index, Dependency::Kind)
    }

    pub fn task_type_index(&mut self, id: &str, place: &Place) -> Option<TaskTypeIndex> {
        let index =
            self.find(&self.pack.task_types, NameKind::Asset(AssetKind::TaskType), id, place);
        self.depend_on(index, Dependency::TaskType)
    }

    fn tree_index(&mut self, id: &str, place: &Place) -> Option<TreeIndex> {
        let index = self.find(&self.pack.trees, NameKind::Asset(AssetKind::Tree), id, place);
        self.depend_on(index, Dependency::Tree)
    }

    fn find<I: Idx, T: Default>(
        &mut self,
        registry: &Registry<I, T>,
        what: NameKind,
        name: &str,
        place: &Place,
    ) -> Option<I> {
        let found = registry.find(name);
        if found.is_none() {
            self.report(Problem::unknown(place.clone(), what, name, registry.names_like(name)));
        }
        found
    }

    /// Reports a negative number as an error, and returns zero in its place.
    pub fn not_negative(&mut self, value: Real, what: &str, place: &Place) -> f64 {
        if value.get() < 0.0 {
            self.error(place, format!("{what} is {value}, below zero"), "use zero or more");
        }
        value.get().max(0.0)
    }

    /// Registers the following texts under `group`, so that editing another group changes no keys.
    fn begin_text_group(&mut self, group: &str) {
        self.text_group = (format!("{}.{group}", self.asset_key), 0);
    }

    /// A default is compiled where it is declared and where it is used, and needs one key in both.
    fn begin_argument_texts(&mut self, name: &str) {
        self.begin_text_group(&format!("arguments.{name}"));
    }

    fn text(&mut self, string: &str) -> Text {
        self.register_text(string, true, None)
    }

    /// Registers the next text, which explains `condition`.
    fn reason_text(&mut self, string: &str, condition: &Expr) -> Text {
        let condition = crate::runtime::save::to_text(condition);
        self.register_text(string, true, Some(checksum(condition.as_bytes())))
    }

    fn single_text(&mut self, group: &str, string: &str) -> Text {
        self.begin_text_group(group);
        self.register_text(string, false, None)
    }

    fn register_text(&mut self, string: &str, is_in_list: bool, condition: Option<String>) -> Text {
        self.text_group.1 += 1;
        let (group, position) = (&self.text_group.0, self.text_group.1);
        let moved_keys = self.pack.content.text_keys.get(group);
        let text = match moved_keys.and_then(|keys| keys.get(&position)) {
            Some(key) => Text::new(key, string),
            None if position == 1 => Text::new(group, string),
            None => Text::new(&format!("{group}.{position}"), string),
        };
        if !string.is_empty() {
            let list = is_in_list.then(|| group.clone());
            self.output.texts.push(ListedText { text: text.clone(), list, position, condition });
        }
        text
    }

    fn report_too_deep(&mut self, what: &str, place: &Place) {
        let message = format!("this {what} is nested deeper than the limit of {}", limits::DEPTH);
        self.error(place, message, "split it into smaller parts");
    }

    fn check_tag_declarations(&mut self) {
        let mut seen = std::collections::HashSet::new();
        for (index, tag) in self.pack.content.tags.iter().map(|tag| &tag.name).enumerate() {
            let place = Place::from(Source::Tags).index(index).field("name");
            if let Some(error) = tag.syntax_error() {
                self.error(&place, format!("\"{tag}\" cannot be a tag: {error}"), "rename it");
            } else if !seen.insert(tag.case_folded()) {
                let message = format!("the tag \"{tag}\" is declared twice");
                self.report(Problem::warning(place, message, "remove one; tags ignore case"));
            }
        }
    }
}
