//! Macros that show the row of a command's inherited field, given the field's name.

/// Returns the `FieldOrigin` of a field that is inherited as a whole.
macro_rules! origin {
    ($page:ident.$field:ident) => {
        $page.ancestry.origin($page.command, |command| command.$field.is_some())
    };
}

/// Shows the row of a field that is inherited as a whole.
macro_rules! field {
    ($ui:ident, $page:ident.$field:ident, $label:literal, $help:expr, $content:expr) => {
        origin!($page.$field).field(
            $ui,
            stringify!($field).into(),
            ($label, $help),
            &mut $page.command.$field,
            &$page.ancestry.inherited.$field,
            $content,
        )
    };
}

/// Shows a list that is inherited as a whole, under a row that says where it comes from.
macro_rules! list {
    ($ui:ident, $page:ident.$field:ident, $label:literal, $help:expr, $content:expr) => {{
        if origin!($page.$field).list_heading($ui, stringify!($field), $label, $help) {
            $page.command.$field = None;
        }
        $ui.push_id($label, |ui| {
            ui.multiply_opacity(if $page.command.$field.is_some() { 1.0 } else { 0.8 });
            edit_override(&mut $page.command.$field, &$page.ancestry.inherited.$field, |list| {
                $content(ui, list)
            });
        });
    }};
}
