//! Reading and setting the cells of a table.

use std::sync::Arc;

use adjutant_core::model::{CommandId, Cost, Expr, Real};

use super::{Column, Row};
use crate::{Project, ancestry};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// The command has no such parameter or price.
    Empty,
    Own(Real),
    /// It holds the id of the ancestor that sets it, or `None` for the project's default.
    Inherited(Real, Option<&'a str>),
    /// It is a formula, or of another type. No edit of the table replaces it.
    Other(&'a Expr),
}

impl Cell<'_> {
    pub fn number(self) -> Option<Real> {
        match self {
            Self::Own(number) | Self::Inherited(number, _) => Some(number),
            Self::Empty | Self::Other(_) => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CellEdit {
    pub row: Row,
    pub column: Column,
    /// `None` takes away the row's own value, so that it inherits again.
    pub value: Option<Real>,
}

impl Project {
    pub fn cell(&self, row: &Row, column: &Column) -> Cell<'_> {
        let default = |name: &String| self.settings.attributes.get(name).copied();
        let cell = match (row, column) {
            (Row::Defaults, Column::Attribute(name)) => default(name).map(Cell::Own),
            (Row::Kind(id), Column::Attribute(name)) => {
                let mut chain = self.kinds.ancestry(id).into_iter();
                match chain.find_map(|(owner, kind)| Some((owner, *kind.attributes.get(name)?))) {
                    Some((owner, number)) if owner == id => Some(Cell::Own(number)),
                    Some((owner, number)) => Some(Cell::Inherited(number, Some(owner))),
                    None => default(name).map(|number| Cell::Inherited(number, None)),
                }
            }
            (Row::Command(id), _) => self.command_value(id, column).map(|found| match found {
                (owner, &Expr::Number(number)) if owner == id => Cell::Own(number),
                (owner, &Expr::Number(number)) => Cell::Inherited(number, Some(owner)),
                (_, other) => Cell::Other(other),
            }),
            _ => None,
        };
        cell.unwrap_or(Cell::Empty)
    }

    /// Returns a parameter or a price, with the command that sets it.
    fn command_value(&self, id: &str, column: &Column) -> Option<(&CommandId, &Expr)> {
        match column {
            Column::Parameter(name) => {
                let mut chain = ancestry(self, id).into_iter();
                chain.find_map(|(owner, it)| Some((owner, it.parameters.get(name)?)))
            }
            Column::Cost(name) => {
                self.cost_of(id).and_then(|(owner, it)| Some((owner, it.pays.get(name)?)))
            }
            Column::Attribute(_) => None,
        }
    }

    fn cost_of(&self, id: &str) -> Option<(&CommandId, &Cost)> {
        ancestry(self, id).into_iter().find_map(|(owner, it)| Some((owner, it.cost.as_ref()?)))
    }

    /// Makes each cell show its new value. Parents are set first, and a child that then inherits its
    /// new value gets none of its own.
    pub fn set_cells(&mut self, mut edits: Vec<CellEdit>) {
        edits.sort_by_cached_key(|edit| match &edit.row {
            Row::Defaults => 0,
            Row::Kind(id) => self.kinds.ancestry(id).len(),
            Row::Command(id) => ancestry(self, id).len(),
        });
        for CellEdit { row, column, value } in edits {
            let differs = match (self.cell(&row, &column), value) {
                (Cell::Other(_), _) => false,
                (cell, Some(_)) => cell.number() != value,
                (cell, None) => matches!(cell, Cell::Own(_)),
            };
            if differs {
                self.set_cell(&row, column, value);
            }
        }
    }

    fn set_cell(&mut self, row: &Row, column: Column, value: Option<Real>) -> Option<()> {
        match (row, column) {
            (Row::Defaults, Column::Attribute(name)) => {
                Arc::make_mut(&mut self.settings).attributes.insert(name, value?);
            }
            (Row::Kind(id), Column::Attribute(name)) => {
                let own = &mut Arc::make_mut(self.kinds.get_mut(id)?).attributes;
                match value {
                    Some(value) => own.insert(name, value),
                    None => own.shift_remove(&name),
                };
            }
            (Row::Command(id), Column::Parameter(name)) => {
                let own = &mut Arc::make_mut(self.commands.get_mut(id)?).parameters;
                match value {
                    Some(value) => own.insert(name, Expr::Number(value)),
                    None => own.shift_remove(&name),
                };
            }
            (Row::Command(id), Column::Cost(name)) => {
                let cost = self.cost_with(id, name, value);
                Arc::make_mut(self.commands.get_mut(id)?).cost = cost;
            }
            _ => {}
        }
        Some(())
    }

    /// Returns what a command's own cost becomes with one price changed. A cost is inherited whole.
    fn cost_with(&self, id: &CommandId, attribute: String, price: Option<Real>) -> Option<Cost> {
        let inherited = self.commands[id].parent.as_ref().and_then(|parent| self.cost_of(parent));
        let inherited = inherited.map(|(_, cost)| cost.clone()).unwrap_or_default();
        let mut cost = self.cost_of(id).map(|(_, cost)| cost.clone()).unwrap_or_default();
        if cost == Cost::default() {
            // A first price in gold is paid by whoever pays the others.
            let mut others = self.commands.values().flat_map(|it| &it.cost);
            cost.from = others
                .find(|it| it.pays.contains_key(&attribute))
                .map_or(cost.from, |it| it.from.clone());
        }
        match price.map(Expr::Number).or_else(|| inherited.pays.get(&attribute).cloned()) {
            Some(price) => cost.pays.insert(attribute, price),
            None => cost.pays.shift_remove(&attribute),
        };
        // With no price left it still says who pays, for the next price.
        (cost != inherited).then_some(cost)
    }
}
