//! The settings that a comparison can vary.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use adjutant_core::colony::Board;
use adjutant_core::model::{
    ActorName, AssetKind, Assets, CommandId, Expr, FlatCommand, KindId, PlacedActor, Posted, Real,
    Scenario, TaskTypeId, suggest,
};
use adjutant_project::{Project, ancestry, flatten};

use super::Error;
use super::army::Army;
use super::literal::Literal;
use super::value::{Field, Value};

/// One value in a project or in the scenario. It is displayed as the command line names it.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Supply,
    SourcesOffered,
    Haul,
    HalfWeightDistance,
    TakeoverMargin,
    RefreshSeconds,
    FloodBudget,
    CheckBeforeCancel,
    TicksPerSecond,
    TypeWeight(TaskTypeId),
    Aging(TaskTypeId),
    Slots(TaskTypeId),
    /// A numeric parameter. One that is inherited is varied for this command alone.
    Parameter(CommandId, String),
    /// An attribute's default for the whole project.
    Attribute(String),
    KindAttribute(KindId, String),
    Capacity(KindId),
    ObjectWeight(ActorName),
    Preference(ActorName, TaskTypeId),
    /// A numeric price, inherited or not.
    Price(CommandId, String),
    /// An attribute that the scenario sets on an actor, a team or a squad.
    PlacedAttribute(ActorName, String),
    ArmySize(Army),
    /// Any other number that is typed into an asset.
    Literal(Literal),
}

impl Setting {
    /// Returns every setting that can be varied for a scenario, in menu order.
    pub fn all(project: &Project, scenario: &str) -> Vec<Self> {
        use Setting::*;
        let (mut all, tasks) = (Vec::new(), || project.task_types.keys().cloned());
        let is_colony = !project.task_types.is_empty();
        if is_colony {
            all.extend([Supply, SourcesOffered, Haul, HalfWeightDistance, TakeoverMargin]);
            all.extend([RefreshSeconds, FloodBudget]);
        }
        all.extend([CheckBeforeCancel, TicksPerSecond]);
        for of_task in [TypeWeight, Aging, Slots] {
            all.extend(tasks().map(of_task));
        }
        for id in project.commands.keys() {
            let command = flatten(&ancestry(project, id));
            let numbers = command.parameters.iter().filter(|(_, it)| matches!(it, Expr::Number(_)));
            all.extend(numbers.map(|(name, _)| Parameter(id.clone(), name.clone())));
            let numbers = command.cost.pays.iter().filter(|(_, it)| matches!(it, Expr::Number(_)));
            all.extend(numbers.map(|(name, _)| Price(id.clone(), name.clone())));
        }
        let attributes = || project.settings.attributes.keys().cloned();
        all.extend(attributes().map(Attribute));
        for (id, kind) in project.kinds.flat() {
            let is_unit = kind.default_command.is_some();
            let own = attributes().filter(|name| is_unit || kind.attributes.contains_key(name));
            all.extend(own.map(|name| KindAttribute(id.clone(), name)));
            all.extend((kind.worker || kind.capacity.is_some()).then(|| Capacity(id.clone())));
        }
        if let Some(scenario) = project.scenarios.get(scenario) {
            all.extend(Army::all(scenario).into_iter().map(ArmySize));
            let groups =
                scenario.teams.iter().chain(&scenario.squads).map(|it| (&it.name, &it.attributes));
            for (name, own) in
                scenario.actors.iter().map(|it| (&it.name, &it.attributes)).chain(groups)
            {
                all.extend(own.keys().map(|it| PlacedAttribute(name.clone(), it.clone())));
            }
        }
        let scenario = project.scenarios.get(scenario).filter(|_| is_colony);
        for actor in scenario.into_iter().flat_map(|scenario| &scenario.actors) {
            if project.kinds.flat().get(&actor.kind).is_some_and(|kind| kind.worker) {
                all.extend(tasks().map(|task| Preference(actor.name.clone(), task)));
            } else if actor.at.is_some() {
                all.push(ObjectWeight(actor.name.clone()));
            }
        }
        all
    }

    /// Returns the numbers that are typed into assets and that [`Self::all`] does not list, with
    /// their values. It prints every asset, so call it only on request.
    pub fn literals(project: &Project, scenario: &str) -> Vec<(Self, Value)> {
        let listed: HashSet<String> =
            Self::all(project, scenario).iter().map(Self::to_string).collect();
        let literals = Literal::all(project, scenario, |_| true);
        let commands =
            Vec::from_iter(project.commands.keys().map(|id| flatten(&ancestry(project, id))));
        let unlisted = literals.filter(|(literal, _)| {
            !listed.contains(&literal.to_string()) && !literal.is_overridden(&commands)
        });
        unlisted.map(|(literal, value)| (Self::Literal(literal), Value::Number(value))).collect()
    }

    /// Returns the setting that is varied unless the user picks another.
    pub fn default_for(project: &Project) -> Option<Self> {
        let mut task_types = project.task_types.values();
        task_types.any(|task| task.posted == Posted::ToSupply).then_some(Self::Supply)
    }

    pub fn from_name(project: &Project, scenario: &str, name: &str) -> Result<Self, Error> {
        let mut all = Self::all(project, scenario);
        let literals = Literal::all(project, scenario, |prefix| name.starts_with(prefix));
        all.extend(literals.map(|(literal, _)| Self::Literal(literal)));
        let names: Vec<String> = all.iter().map(Self::to_string).collect();
        if let Some(place) = names.iter().position(|known| known == name) {
            return Ok(all.swap_remove(place));
        }
        // Someone who types `mine` or `speed` knows the last part of the name, but not its path.
        let has_part =
            |known: &&String| name.split('.').all(|it| known.split('.').any(|own| own == it));
        let fix = match names.iter().find(has_part) {
            Some(known) => format!("did you mean \"{known}\"?"),
            None => suggest(name, names.iter().map(String::as_str)),
        };
        Err(Error::UnknownSetting { name: name.to_owned(), fix })
    }

    /// Returns the name that the editor shows.
    pub fn label(&self, project: &Project) -> String {
        let title = |kind: AssetKind, id: &str| project.title(&kind.with_id(id));
        let task = |id: &str| title(AssetKind::TaskType, id);
        match self {
            Self::Supply => "Supply scheme".to_owned(),
            Self::SourcesOffered => "Sources offered".to_owned(),
            Self::Haul => "Haul items".to_owned(),
            Self::HalfWeightDistance => "Half-weight distance".to_owned(),
            Self::TakeoverMargin => "Takeover margin".to_owned(),
            Self::RefreshSeconds => "Refresh seconds".to_owned(),
            Self::FloodBudget => "Flood budget".to_owned(),
            Self::CheckBeforeCancel => "Check before cancelling".to_owned(),
            Self::TicksPerSecond => "Tick rate".to_owned(),
            Self::TypeWeight(id) => format!("{}: weight", task(id)),
            Self::Aging(id) => format!("{}: aging", task(id)),
            Self::Slots(id) => format!("{}: slots", task(id)),
            Self::Parameter(id, name) => format!("{}: {name}", title(AssetKind::Command, id)),
            Self::Attribute(name) => format!("Default {name}"),
            Self::KindAttribute(id, name) => format!("{}: {name}", title(AssetKind::ActorKind, id)),
            Self::Capacity(id) => format!("{}: capacity", title(AssetKind::ActorKind, id)),
            Self::Price(id, name) => format!("{}: price in {name}", title(AssetKind::Command, id)),
            Self::PlacedAttribute(actor, name) => format!("{actor}: own {name}"),
            Self::ArmySize(Army { team, kind }) => {
                format!("{team}: how many of {}", title(AssetKind::ActorKind, kind))
            }
            Self::Literal(literal) => literal.label(project),
            Self::ObjectWeight(actor) => format!("{actor}: object weight"),
            Self::Preference(actor, id) => format!("{actor}: preference for {}", task(id)),
        }
    }

    /// Returns the kind of thing that has this setting.
    pub fn owner(&self) -> &'static str {
        match self {
            Self::TypeWeight(_) | Self::Aging(_) | Self::Slots(_) => "task type",
            Self::Parameter(..) | Self::Price(..) => "command",
            Self::KindAttribute(..) | Self::Capacity(_) => "actor kind",
            Self::ObjectWeight(_) | Self::Preference(..) => "scenario",
            Self::PlacedAttribute(..) | Self::ArmySize(_) => "scenario",
            Self::Literal(_) => "number",
            _ => "project",
        }
    }

    pub fn get(&self, project: &Project, scenario: &str) -> Result<Value, Error> {
        self.with_field(&mut project.clone(), scenario, |field| Ok(field.get()))
    }

    pub fn set(&self, project: &mut Project, scenario: &str, value: Value) -> Result<(), Error> {
        self.with_field(project, scenario, |mut field| {
            field.set(value).ok_or_else(|| self.wrong_value(&value.to_string(), &field))
        })?;
        if let (Self::Literal(literal), Value::Number(number)) = (self, value) {
            let (setting, typed, expected) =
                (self.to_string(), value.to_string(), "a number in the range of its field");
            return literal.set(project, scenario, number).ok_or(Error::WrongValue {
                setting,
                typed,
                expected,
            });
        }
        let (Self::ArmySize(army), Value::Number(size)) = (self, value) else { return Ok(()) };
        let before = project.clone();
        let size = size.get() as u32;
        let room = asset_mut(&mut project.scenarios, scenario)
            .map_or(0, |it| army.resize(it, &before, size));
        if room < size {
            Err(Error::NoRoom { setting: self.to_string(), size, room })
        } else {
            Ok(())
        }
    }

    pub fn parse(&self, project: &Project, scenario: &str, typed: &str) -> Result<Value, Error> {
        self.with_field(&mut project.clone(), scenario, |mut field| {
            let value = Value::parse(typed).filter(|&value| field.set(value).is_some());
            value.ok_or_else(|| self.wrong_value(typed, &field))
        })
    }

    pub fn values_to_try(&self, project: &Project, scenario: &str) -> Result<Vec<Value>, Error> {
        self.with_field(&mut project.clone(), scenario, |field| Ok(field.values_to_try()))
    }

    fn wrong_value(&self, typed: &str, field: &Field<'_>) -> Error {
        let (setting, typed) = (self.to_string(), typed.to_owned());
        Error::WrongValue { setting, typed, expected: field.expected_type() }
    }

    /// For an army's size and for a literal, the field is only a copy.
    fn with_field<T>(
        &self,
        project: &mut Project,
        scenario: &str,
        read: impl FnOnce(Field<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let (mut count, mut number) = match self {
            Self::ArmySize(army) => {
                (project.scenarios.get(scenario).map(|it| army.size(it)).filter(|&it| it > 0), None)
            }
            Self::Literal(literal) => match literal.get(project, scenario) {
                Some(found) if found.is_whole => (Some(found.value.get() as u32), None),
                found => (None, found.map(|it| it.value)),
            },
            _ => (None, None),
        };
        let copy = count.as_mut().map(Field::Integer).or(number.as_mut().map(Field::Number));
        let field = copy.or_else(|| self.find_field(project, scenario));
        read(field.ok_or_else(|| Error::UnknownSetting {
            name: self.to_string(),
            fix: "it was renamed or deleted, so pick another".to_owned(),
        })?)
    }

    /// Finds the setting's field. A value that is left to its default is made explicit first.
    fn find_field<'a>(&self, project: &'a mut Project, scenario: &str) -> Option<Field<'a>> {
        let command = match self {
            Self::Parameter(id, _) | Self::Price(id, _) => flatten(&ancestry(project, id)),
            _ => FlatCommand::default(),
        };
        let settings = Arc::make_mut(&mut project.settings);
        let (colony, tasks) = (&mut settings.colony, &mut project.task_types);
        let scenarios = &mut project.scenarios;
        Some(match self {
            // The scenario's choice overrides the project's.
            Self::Supply => Field::Supply(
                asset_mut(scenarios, scenario)?.supply.as_mut().unwrap_or(&mut colony.supply),
            ),
            Self::Haul => Field::Haul(
                asset_mut(scenarios, scenario)?.haul.as_mut().unwrap_or(&mut colony.haul),
            ),
            Self::SourcesOffered => Field::Integer(&mut colony.sources_offered),
            Self::HalfWeightDistance => Field::Number(&mut colony.half_weight_distance),
            Self::TakeoverMargin => Field::OptionalNumber(&mut colony.takeover_margin),
            Self::RefreshSeconds => Field::Number(&mut colony.refresh_seconds),
            Self::FloodBudget => Field::Integer(&mut colony.flood_budget),
            Self::CheckBeforeCancel => Field::Bool(&mut settings.check_before_cancel),
            Self::TicksPerSecond => Field::Integer(&mut settings.ticks_per_second),
            Self::TypeWeight(id) => Field::Number(&mut asset_mut(tasks, id)?.weight),
            Self::Aging(id) => Field::Number(&mut asset_mut(tasks, id)?.aging),
            Self::Slots(id) => Field::Integer(&mut asset_mut(tasks, id)?.slots),
            Self::Parameter(id, name) => {
                let value = command.parameters.get(name)?.clone();
                match asset_mut(&mut project.commands, id)?
                    .parameters
                    .entry(name.clone())
                    .or_insert(value)
                {
                    Expr::Number(number) => Field::Number(number),
                    _ => return None,
                }
            }
            Self::Price(id, name) => {
                match asset_mut(&mut project.commands, id)?
                    .cost
                    .get_or_insert(command.cost)
                    .pays
                    .get_mut(name)?
                {
                    Expr::Number(number) => Field::Number(number),
                    _ => return None,
                }
            }
            Self::PlacedAttribute(actor, name) => {
                let Scenario { actors, teams, squads, .. } = asset_mut(scenarios, scenario)?;
                let groups =
                    teams.iter_mut().chain(squads).map(|it| (&it.name, &mut it.attributes));
                let mut all =
                    actors.iter_mut().map(|it| (&it.name, &mut it.attributes)).chain(groups);
                Field::Number(all.find(|(it, _)| *it == actor)?.1.get_mut(name)?)
            }
            Self::ArmySize(_) | Self::Literal(_) => return None,
            Self::Attribute(name) => Field::Number(settings.attributes.get_mut(name)?),
            Self::KindAttribute(id, name) => {
                let inherited = project.kinds.inherited(id).attributes.get(name).copied();
                let own = asset_mut(&mut project.kinds, id)?.attributes.entry(name.clone());
                Field::Number(own.or_insert(inherited.unwrap_or(*settings.attributes.get(name)?)))
            }
            Self::Capacity(id) => {
                let inherited = project.kinds.inherited(id).capacity;
                let own = &mut asset_mut(&mut project.kinds, id)?.capacity;
                Field::OptionalInteger(own.get_or_insert(inherited))
            }
            Self::ObjectWeight(name) => {
                let actor = actor_mut(&mut asset_mut(scenarios, scenario)?.actors, name)?;
                Field::Number(actor.weight.get_or_insert(Real::new(Board::DEFAULT_OBJECT_WEIGHT)))
            }
            Self::Preference(name, id) => {
                tasks.get(id)?;
                let actor = actor_mut(&mut asset_mut(scenarios, scenario)?.actors, name)?;
                Field::Number(actor.preferences.entry(id.to_string()).or_insert(Real::ONE))
            }
        })
    }
}

fn asset_mut<'a, Id, T: Clone>(assets: &'a mut Assets<Id, T>, id: &str) -> Option<&'a mut T>
where
    Id: Clone + Ord + std::borrow::Borrow<str>,
{
    assets.get_mut(id).map(Arc::make_mut)
}

fn actor_mut<'a>(actors: &'a mut [PlacedActor], name: &ActorName) -> Option<&'a mut PlacedActor> {
    actors.iter_mut().find(|actor| actor.name == *name)
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Supply => f.write_str("supply"),
            Self::SourcesOffered => f.write_str("sources_offered"),
            Self::Haul => f.write_str("haul"),
            Self::HalfWeightDistance => f.write_str("half_weight_distance"),
            Self::TakeoverMargin => f.write_str("takeover_margin"),
            Self::RefreshSeconds => f.write_str("refresh_seconds"),
            Self::FloodBudget => f.write_str("flood_budget"),
            Self::CheckBeforeCancel => f.write_str("check_before_cancel"),
            Self::TicksPerSecond => f.write_str("ticks_per_second"),
            Self::TypeWeight(id) => write!(f, "tasks.{id}.weight"),
            Self::Aging(id) => write!(f, "tasks.{id}.aging"),
            Self::Slots(id) => write!(f, "tasks.{id}.slots"),
            Self::Parameter(id, name) => write!(f, "commands.{id}.parameters.{name}"),
            Self::Attribute(name) => write!(f, "attributes.{name}"),
            Self::KindAttribute(id, name) => write!(f, "actors.{id}.attributes.{name}"),
            Self::Capacity(id) => write!(f, "actors.{id}.capacity"),
            Self::Price(id, name) => write!(f, "commands.{id}.cost.{name}"),
            Self::PlacedAttribute(actor, name) => write!(f, "scenario.{actor}.attributes.{name}"),
            Self::ArmySize(Army { team, kind }) => write!(f, "scenario.{team}.count.{kind}"),
            Self::Literal(literal) => literal.fmt(f),
            Self::ObjectWeight(actor) => write!(f, "scenario.{actor}.weight"),
            Self::Preference(actor, id) => write!(f, "scenario.{actor}.preferences.{id}"),
        }
    }
}
