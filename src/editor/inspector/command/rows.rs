//! Macros that show the row of a command's inherited field, given the field's name.

/// Returns the `FieldOrigin` of a field that is inherited as a whole.
macro_rules! origin {
    ($sheet:ident.$field:ident) => {
        FieldOrigin {
            is_own: $sheet.command.$field.is_some(),
            ancestor: $sheet.ancestry.nearest_setter(|ancestor| ancestor.$field.is_some()),
        }
    };
}

/// Shows the row of a field that is inherited as a whole.
macro_rules! field {
    ($ui:ident, $sheet:ident.$field:ident, $label:literal, $help:expr, $content:expr) => {
        origin!($sheet.$field).field(
            $ui,
            stringify!($field).into(),
            ($label, $help),
            &mut $sheet.command.$field,
            &$sheet.ancestry.inherited.$field,
            $content,
        )
    };
}

/// Shows a list that is inherited as a whole, under a row that says where it comes from.
macro_rules! list {
    ($ui:ident, $sheet:ident.$field:ident, $label:literal, $help:expr, $content:expr) => {{
        let origin = origin!($sheet.$field);
        let path = widgets::FieldPath::Exact(stringify!($field));
        // The scope keeps later ids stable, so no field loses focus when this row appears.
        let line = |ui: &mut Ui| {
            (origin.is_own || origin.ancestor.is_some())
                && origin.row(ui, path, $label, $help, |_| ())
        };
        if $ui.scope(line).inner {
            $sheet.command.$field = None;
        }
        $ui.push_id($label, |ui| {
            ui.multiply_opacity(if $sheet.command.$field.is_some() { 1.0 } else { 0.8 });
            edit_override(&mut $sheet.command.$field, &$sheet.ancestry.inherited.$field, |list| {
                $content(ui, list)
            });
        });
    }};
}
