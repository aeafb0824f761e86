//! A summary of a command's actions and abilities, found without running it.

use adjutant_core::model::catalog::Builtin;
use adjutant_core::model::{ActionCall, Content, Expr, FlatCommand, Node, Table, Tag, either_tree};

/// An outline is built on every frame, so it reads no more of a tree than this.
const MAX_NODES: usize = 256;

pub struct CommandOutline<'a> {
    command: &'a FlatCommand,
    variables: Option<&'a Table<Expr>>,
    /// These are the command's start actions and the actions of its tree.
    pub calls: Vec<&'a ActionCall>,
}

#[derive(PartialEq)]
pub struct AbilityUse<'a> {
    pub tag: &'a Tag,
    /// This is the command's parameter that names the ability, if one does.
    pub parameter: Option<&'a str>,
    pub is_at_target: bool,
}

impl<'a> CommandOutline<'a> {
    pub fn of(content: &'a Content, id: &str) -> Option<Self> {
        let command = content.commands.get(id)?;
        let tree = command.runs.tree().and_then(|(_, id)| content.trees.get(id));
        let mut calls: Vec<&ActionCall> = command.on_start.iter().collect();
        if let Some(tree) = tree {
            either_tree!(&**tree, tree => {
                let nodes = tree.root.subtree().take(MAX_NODES).filter(|it| !it.is_disabled());
                calls.extend(nodes.flat_map(|node| node.actions()));
            });
        }
        Some(Self { command, variables: tree.map(|tree| tree.variables()), calls })
    }

    pub fn calls_of(&self, action: Builtin) -> impl Iterator<Item = &'a ActionCall> {
        let calls = self.calls.iter().copied();
        calls.filter(move |call| Builtin::reserved(&call.action) == Some(action))
    }

    /// Returns the initial value of a parameter or a variable.
    pub fn initial_value(&self, name: &str) -> Option<&'a Expr> {
        self.command.parameters.get(name).or(self.variables.and_then(|table| table.get(name)))
    }

    /// Returns the abilities that the command uses, without duplicates.
    pub fn ability_uses(&self) -> Vec<AbilityUse<'a>> {
        let mut uses: Vec<AbilityUse<'a>> = Vec::new();
        for usage in self.calls_of(Builtin::UseAbility).filter_map(|call| self.ability_use(call)) {
            if uses.iter().all(|known| known.tag.case_folded() != usage.tag.case_folded()) {
                uses.push(usage);
            }
        }
        uses
    }

    fn ability_use(&self, call: &'a ActionCall) -> Option<AbilityUse<'a>> {
        let (value, variable) = match call.with.get("ability")? {
            Expr::Var(name) => (self.initial_value(name)?, Some(name.as_str())),
            value => (value, None),
        };
        let Expr::Tag(tag) = value else { return None };
        Some(AbilityUse {
            tag,
            parameter: variable.filter(|&name| self.command.parameters.contains_key(name)),
            is_at_target: call.with.get("target").is_none_or(|target| *target == Expr::Target),
        })
    }
}
