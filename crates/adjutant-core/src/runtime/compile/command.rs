//! This module compiles commands.

use super::{Compiler, Scope};
use crate::model::{Choice, FlatCommand, Place, Policy, TagList, TargetType, TreeKind, Type};
use crate::runtime::program::{CommandDef, CommandRules, Variable};
use crate::runtime::{CommandIndex, TagIndex, TreeIndex};

impl Compiler<'_> {
    pub(super) fn parameters(&mut self, command: &FlatCommand, place: &Place) -> Vec<Variable> {
        self.variables(&command.parameters, Vec::new(), &place.field("parameters"))
    }

    pub(super) fn command(
        &mut self,
        command: &FlatCommand,
        index: CommandIndex,
        place: &Place,
    ) -> CommandDef {
        let id = self.pack.command_id(index);
        let name = if command.name.is_empty() { id } else { &command.name };
        let parameters = &self.pack.commands[index].rules.parameters;
        CommandDef {
            name: self.single_text("name", name),
            description: self.single_text("description", &command.description),
            hotkey: command.hotkey.clone(),
            rules: self.rules(command, parameters, place),
            cost: self.cost(&command.cost, Scope::of(parameters), &place.field("cost")),
            always_queues: command.always_queues,
            switch: self.switch(command, &place.field("switches")),
            autocast: self.autocast(command, &place.field("autocast")),
            allows_autocast: command.allows_autocast,
            places: self.placed_kind(command, Scope::of(parameters), &place.field("places")),
            hiding_needs: (0..command.needs.len()).filter(|&at| command.needs[at].hides).collect(),
        }
    }

    fn rules(
        &mut self,
        command: &FlatCommand,
        parameters: &[Variable],
        place: &Place,
    ) -> CommandRules {
        let scope = Scope::of(parameters);
        self.begin_text_group("needs");
        let needs = command.needs.iter().enumerate().map(|(index, need)| {
            let place = place.field("needs").index(index).field("that");
            (self.condition(&need.that, scope, &place), self.reason_text(&need.reason, &need.that))
        });
        let needs = needs.collect();
        self.begin_text_group("refuses");
        let refusals = command.refuses.iter().enumerate().map(|(index, refusal)| {
            let place = place.field("refuses").index(index).field("when");
            let when = self.condition(&refusal.when, scope, &place);
            (when, self.reason_text(&refusal.says, &refusal.when))
        });
        let refusals = refusals.collect();
        self.begin_text_group("on_start");
        let on_start = self.instant_calls(&command.on_start, scope, &place.field("on_start"));
        self.begin_text_group("on_end");
        let on_end = self.instant_calls(&command.on_end, scope, &place.field("on_end"));
        self.begin_text_group("conditions");
        let tags = self.required_tags(command, &place.field("requires"));
        let mut condition = |expr, field| self.condition(expr, scope, &place.field(field));
        CommandRules {
            is_template: command.template,
            policy: command.policy,
            target: command.target,
            parameters: parameters.to_vec(),
            tags,
            needs,
            watch_requirements: command.watch_requirements,
            refusals,
            valid_target: condition(&command.valid_target, "valid_target"),
            succeeds_when: condition(&command.succeeds_when, "succeeds_when"),
            fails_when: condition(&command.fails_when, "fails_when"),
            outlives_target: command.outlives_target,
            tree: self.command_tree(command, parameters, place),
            on_start,
            on_end,
            after_failure: command.after_failure,
            when_displaced: command.when_displaced,
            when_blocked: command.when_blocked,
            clears_queue: command.clears_queue,
            formation: command.formation,
        }
    }

    fn required_tags(&mut self, command: &FlatCommand, place: &Place) -> Vec<(TagList, TagIndex)> {
        let mut required = Vec::new();
        for &list in TagList::ALL {
            let tags = self.tags(command.requires.get(list), &place.field(list.field_name()));
            if !list.is_for_target() || command.target == TargetType::Actor {
                required.extend(tags.into_iter().map(|tag| (list, tag)));
            }
        }
        required
    }

    fn command_tree(
        &mut self,
        command: &FlatCommand,
        parameters: &[Variable],
        place: &Place,
    ) -> Option<(TreeKind, Option<TreeIndex>)> {
        let (kind, id) = command.runs.tree()?;
        let runs = place.field("runs");
        if command.policy == Policy::Instant {
            let fix = "set it to run nothing and use start actions, or choose a lasting policy";
            self.error(&runs, "an instant command cannot run a tree", fix);
            return None;
        }
        let Some(index) = self.tree_index(id, &runs) else { return Some((kind, None)) };
        let actual = self.pack.content.trees.get(id)?.kind();
        if actual != kind {
            let message = format!("\"{id}\" is a {}", actual.label().to_lowercase());
            self.error(&runs, message, format!("run it as {actual:?}(\"{id}\")"));
        }
        for parameter in parameters {
            let variables = &self.pack.trees[index].variables;
            if let Some(variable) = variables.iter().find(|held| held.name == parameter.name)
                && !variable.value_type.accepts(parameter.value_type)
            {
                let name = &parameter.name;
                let [given, wanted] =
                    [parameter.value_type, variable.value_type].map(Type::with_article);
                let message =
                    format!("\"{name}\" is {given} here, but {wanted} in the tree \"{id}\"");
                let place = place.field("parameters").key(name);
                self.error(&place, message, format!("give it {wanted}"));
            }
        }
        Some((actual, Some(index)))
    }
}
