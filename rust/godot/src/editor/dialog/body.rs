//! The dialog's layout: the rows, the report, and the lines to copy.

use godot::classes::control::SizeFlags;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    AcceptDialog, Control, EditorInterface, GridContainer, Label, TextEdit, VBoxContainer,
};
use godot::prelude::*;

use crate::editor::gizmo::scaled;
use crate::scene::tree::node_by_id;

/// In pixels, before the editor's scale.
const WIDTH: f32 = 620.0;

#[derive(Clone, Copy)]
pub struct Body {
    rows: InstanceId,
    report: InstanceId,
    script: InstanceId,
}

impl Body {
    pub fn add_to(dialog: &mut Gd<AcceptDialog>) -> Self {
        // The dialog's own label would lie over the rows. Its text stays, for tools that read it.
        if let Some(mut label) = dialog.get_label() {
            label.set_as_top_level(true);
            label.hide();
        }
        let mut rows = GridContainer::new_alloc();
        rows.set_columns(2);
        let report = paragraph("", WIDTH);
        let mut script = TextEdit::new_alloc();
        script.set_editable(false);
        script.set_fit_content_height_enabled(true);
        script.set_tooltip_text("What is left to your script. Select it to copy it.");
        let theme = EditorInterface::singleton().get_editor_theme();
        if let Some(font) = theme.and_then(|it| it.get_font("source", "EditorFonts")) {
            script.add_theme_font_override("font", &font);
        }

        let mut column = VBoxContainer::new_alloc();
        column.add_theme_constant_override("separation", scaled(12.0) as i32);
        let parts: [Gd<Control>; 3] = [rows.upcast(), report.upcast(), script.upcast()];
        parts.iter().for_each(|part| column.add_child(part));
        dialog.add_child(&column);
        let [rows, report, script] = parts.map(|it| it.instance_id());
        Self {
            rows,
            report,
            script,
        }
    }

    pub fn rows(self) -> Option<Gd<GridContainer>> {
        node_by_id(self.rows)
    }

    pub fn show(self, report: &str, script: &str) -> Option<()> {
        node_by_id::<Label>(self.report)?.set_text(report);
        let mut lines = node_by_id::<TextEdit>(self.script)?;
        lines.set_text(script);
        lines.set_visible(!script.is_empty());
        Some(())
    }
}

/// A label that wraps. With no `width` to start from, it would make the dialog as tall as a screen.
pub fn paragraph(text: &str, width: f32) -> Gd<Label> {
    let mut label = Label::new_alloc();
    label.set_autowrap_mode(AutowrapMode::WORD_SMART);
    label.set_custom_minimum_size(Vector2::new(scaled(width), 0.0));
    label.set_size(Vector2::new(scaled(width), 0.0));
    label.set_h_size_flags(SizeFlags::EXPAND_FILL);
    label.set_text(text);
    label
}
