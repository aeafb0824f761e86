//! This module checks action calls and links against what they call.

use super::{Compiler, Dependency, Scope};
use crate::model::catalog::Builtin;
use crate::model::{
    Action, ActionCall, AssetKind, Expr, Form, Link, NameKind, Place, Problem, Table, Type,
    all_actions, find_action, limits,
};
use crate::runtime::program::{Call, Callee, Code, Variable};
use crate::runtime::run::CallPath;
use crate::runtime::value::Named;

impl Compiler<'_> {
    pub(super) fn calls(
        &mut self,
        calls: &[ActionCall],
        scope: Scope<'_>,
        place: &Place,
    ) -> Vec<Call> {
        calls.iter().enumerate().map(|(i, call)| self.call(call, scope, &place.index(i))).collect()
    }

    pub(super) fn instant_calls(
        &mut self,
        calls: &[ActionCall],
        scope: Scope<'_>,
        place: &Place,
    ) -> Vec<Call> {
        let mut compiled = self.calls(calls, scope, place);
        for (index, call) in compiled.iter_mut().enumerate().filter(|(_, call)| call.is_lasting) {
            let id = &calls[index].action;
            let message = format!("\"{id}\" takes time, but only instant actions can run here");
            self.error(&place.index(index).field("action"), message, "move it into a tree");
            *call = Call::BROKEN;
        }
        compiled
    }

    pub(super) fn call(&mut self, call: &ActionCall, scope: Scope<'_>, place: &Place) -> Call {
        let (id, declared) = (&*call.action, &self.pack.content.actions);
        let index = self.depend_on(self.pack.actions.find(id), Dependency::Action);
        let Some(action) = find_action(declared, id) else {
            let known = all_actions(declared).map(|(id, _)| id);
            let what = NameKind::Asset(AssetKind::Action);
            self.report(Problem::unknown(place.field("action"), what, id, known));
            return Call::BROKEN;
        };
        if action.form == Form::Condition {
            let message = format!("\"{id}\" is a condition, not an action");
            self.error(&place.field("action"), message, "use it where a condition goes");
            return Call::BROKEN;
        }
        let builtin = Builtin::find(declared, id);
        let is_lasting = action.form == Form::Lasting;
        if is_lasting && call.when != Expr::Always {
            let fix = "put the condition on a state or in a node of its own";
            let message = "only an instant action can have a condition";
            self.error(&place.field("when"), message, fix);
        }
        if let Some(loudness) =
            call.with.get("loudness").filter(|_| builtin == Some(Builtin::MakeNoise))
        {
            let place = place.field("with").key("loudness");
            self.check_limit(loudness, "the loudness", limits::SENSE_RANGE, &place);
        }
        let callee = builtin.map(Callee::Builtin).or(index.map(Callee::Declared));
        let stored_type =
            builtin.and_then(|b| self.stored_type(b, call, scope)).unwrap_or(Type::Any);
        let is_per_actor = builtin.is_some_and(Builtin::is_per_actor);
        let own_scope = if is_per_actor { scope.with_candidate() } else { scope };
        let arguments =
            self.arguments((id, action), &call.with, stored_type, own_scope, &place.field("with"));
        Call {
            callee: callee.unwrap_or(Callee::Broken),
            arguments,
            stored_type,
            passed_values: self.command_arguments(builtin, call, scope, &place.field("arguments")),
            outputs: self.outputs(action, &call.into, scope, &place.field("into")),
            when: self.condition(&call.when, scope, &place.field("when")),
            is_background: call.background,
            is_lasting,
        }
    }

    pub(super) fn link(&mut self, link: &Link, scope: Scope<'_>, place: &Place) -> Call {
        let Some(tree) = self.tree_index(&link.tree, &place.field("tree")) else {
            return Call::BROKEN;
        };
        let variables = Some(("variable", self.pack.trees[tree].variables.as_slice()));
        let passed_values = self.passed_values(&link.with, variables, scope, &place.field("with"));
        let callee = Callee::Tree(tree, CallPath::of_link(&self.text_group.0));
        Call { callee, passed_values, is_lasting: true, ..Call::BROKEN }
    }

    fn stored_type(&self, builtin: Builtin, call: &ActionCall, scope: Scope<'_>) -> Option<Type> {
        let name = |argument: &str| match call.with.get(argument)? {
            Expr::Text(name) | Expr::Var(name) => Some(name.as_str()),
            _ => None,
        };
        let stored = match builtin {
            Builtin::SetVariable => {
                scope.variables.iter().find(|v| Some(&*v.name) == name("variable"))?
            }
            Builtin::Remember => &self.pack.entries[self.pack.entries.find(name("entry")?)?],
            _ => return None,
        };
        Some(stored.value_type)
    }

    /// Compiles an action's arguments in declared order. One of type `Any` must be a `stored_type`.
    pub(super) fn arguments(
        &mut self,
        (id, action): (&str, &Action),
        with: &Table<Expr>,
        stored_type: Type,
        scope: Scope<'_>,
        place: &Place,
    ) -> Vec<Option<Code>> {
        for name in with.names().filter(|name| !action.arguments.contains_key(*name)) {
            let known = action.arguments.names();
            let what = NameKind::Other("argument");
            self.report(Problem::unknown(place.key(name), what, name, known));
        }
        let arguments = action.arguments.iter().map(|(name, argument)| {
            if let Some(given) = with.get(name) {
                let wanted = if argument.takes == Type::Any { stored_type } else { argument.takes };
                return Some(self.expr(given, wanted, scope, &place.key(name)));
            }
            if argument.is_required() {
                let message = format!("{} needs the argument \"{name}\"", action.name);
                self.error(place, message, format!("give it {}", argument.takes.with_article()));
                return Some(Code::Broken);
            }
            // A default sees none of the caller's variables.
            let own = Scope { depth: scope.depth, ..Scope::default() };
            let default = argument.default.as_ref()?;
            Some(self.default_value((id, name), default, argument.takes, own, place))
        });
        arguments.collect()
    }

    /// Compiles an argument's default. Its problems and texts are reported at the declaration.
    fn default_value(
        &mut self,
        (id, name): (&str, &str),
        default: &Expr,
        takes: Type,
        scope: Scope<'_>,
        place: &Place,
    ) -> Code {
        // Defaults that named each other would expand without end.
        if default.any(&|expr| matches!(expr, Expr::Declared(..))) {
            return Code::Broken;
        }
        let mut output = super::CompileOutput::default();
        let mut declaration = Compiler::new(self.pack, &mut output);
        declaration.asset_key = format!("{}.{id}", AssetKind::Action.folder());
        declaration.begin_argument_texts(name);
        let code = declaration.expr(default, takes, scope, place);
        self.output.dependencies.append(&mut output.dependencies);
        self.output.has_broken_default |= !output.problems.is_empty();
        code
    }

    fn command_arguments(
        &mut self,
        builtin: Option<Builtin>,
        call: &ActionCall,
        scope: Scope<'_>,
        place: &Place,
    ) -> Named<Code> {
        if !call.arguments.is_empty() && !builtin.is_some_and(Builtin::takes_command) {
            let message = format!("\"{}\" has no command to pass arguments to", call.action);
            self.error(place, message, "put the action's own arguments under `with`");
            return Vec::new();
        }
        match call.with.get("command") {
            Some(Expr::Command(id)) => self.order_arguments(id, &call.arguments, scope, place),
            _ => self.passed_values(&call.arguments, None, scope, place),
        }
    }

    pub fn order_arguments(
        &mut self,
        id: &str,
        values: &Table<Expr>,
        scope: Scope<'_>,
        place: &Place,
    ) -> Named<Code> {
        let index = self.depend_on(self.pack.command(id), Dependency::Command);
        let command = index.map(|index| &self.pack.commands[index]);
        let parameters = command.map(|command| ("parameter", command.rules.parameters.as_slice()));
        self.passed_values(values, parameters, scope, place)
    }

    /// Compiles values for a callee. `known` has its variables, and the noun for them in errors.
    fn passed_values(
        &mut self,
        values: &Table<Expr>,
        known: Option<(&'static str, &[Variable])>,
        scope: Scope<'_>,
        place: &Place,
    ) -> Named<Code> {
        let mut passed = Vec::new();
        for (name, value) in values.iter() {
            let (place, mut wanted) = (place.key(name), Type::Any);
            if let Some((what, known)) = known {
                let Some(variable) = known.iter().find(|known| *known.name == **name) else {
                    let names = known.iter().map(|v| &*v.name);
                    self.report(Problem::unknown(place, NameKind::Other(what), name, names));
                    continue;
                };
                wanted = variable.value_type;
            }
            passed.push((name.as_str().into(), self.expr(value, wanted, scope, &place)));
        }
        passed
    }

    fn outputs(
        &mut self,
        action: &Action,
        into: &Table<String>,
        scope: Scope<'_>,
        place: &Place,
    ) -> Named<(usize, Type)> {
        let mut outputs = Vec::new();
        for (output, variable) in into.iter() {
            let place = place.key(output);
            let Some(gives) = action.outputs.get(output).map(Expr::result_type) else {
                let known = action.outputs.names();
                self.report(Problem::unknown(place, NameKind::Other("output"), output, known));
                continue;
            };
            let Some(slot) = self.variable(variable, scope.variables, &place) else { continue };
            let holds = scope.variables[slot].value_type;
            if holds.accepts(gives) {
                outputs.push((output.as_str().into(), (slot, holds)));
            } else {
                let [gives, holds] = [gives, holds].map(Type::with_article);
                let message = format!("\"{output}\" is {gives}, but \"{variable}\" holds {holds}");
                self.error(&place, message, format!("use a variable that holds {gives}"));
            }
        }
        outputs
    }
}
