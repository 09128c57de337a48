//! The controls of the dialog's rows.

use godot::classes::control::SizeFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::{
    CheckBox, Control, EditorInterface, GridContainer, Label, OptionButton, ScrollContainer,
    VBoxContainer,
};
use godot::prelude::*;

use super::body::paragraph;
use crate::editor::gizmo::scaled;
use crate::scene::tree::children;
use crate::setup::form::Row;

/// In pixels, before the editor's scale.
const PICKER_WIDTH: f32 = 480.0;
const TICK_HEIGHT: f32 = 32.0;
/// More lines of tick boxes than this are scrolled.
const MOST_LINES: usize = 4;

/// Puts `rows` in `grid`, in place of those that it had. A change calls a method of `dialog`.
pub fn fill(mut grid: Gd<GridContainer>, rows: &[Row], dialog: &Gd<Object>) {
    // One of them may be in the middle of its signal.
    for mut old in children::<Control>(&grid) {
        old.hide();
        old.queue_free();
    }
    // A node that is named "Camera" is so in every language.
    grid.set_auto_translate_mode(AutoTranslateMode::DISABLED);
    for (index, row) in (0_u32..).zip(rows) {
        let mut title = Label::new_alloc();
        title.set_text(row.title);
        title.set_v_size_flags(SizeFlags::SHRINK_BEGIN);
        let mut cell = VBoxContainer::new_alloc();
        cell.set_h_size_flags(SizeFlags::EXPAND_FILL);
        cell.add_child(&match row.has_ticks {
            true => tick_boxes(row, index, dialog),
            false => picker(row, index, dialog),
        });
        if let Some(doubt) = &row.doubt {
            cell.add_child(&warning(doubt));
        }
        grid.add_child(&title);
        grid.add_child(&cell);
    }
}

fn picker(row: &Row, index: u32, dialog: &Gd<Object>) -> Gd<Control> {
    let mut picker = OptionButton::new_alloc();
    picker.set_name(row.title);
    picker.set_fit_to_longest_item(false);
    picker.set_clip_text(true);
    for (item, choice) in (0..).zip(&row.choices) {
        picker.add_item(&choice.label);
        if choice.is_on {
            picker.select(item);
        }
    }
    picker.connect(
        "item_selected",
        &dialog.callable("pick").bind(vslice![index]),
    );
    picker.upcast()
}

fn tick_boxes(row: &Row, index: u32, dialog: &Gd<Object>) -> Gd<Control> {
    let mut grid = GridContainer::new_alloc();
    grid.set_columns(2);
    grid.set_h_size_flags(SizeFlags::EXPAND_FILL);
    for (item, choice) in (0_u32..).zip(&row.choices) {
        let mut tick = CheckBox::new_alloc();
        tick.set_text(&choice.label);
        tick.set_h_size_flags(SizeFlags::EXPAND_FILL);
        tick.set_pressed(choice.is_on);
        tick.connect(
            "toggled",
            &dialog.callable("switch").bind(vslice![item, index]),
        );
        grid.add_child(&tick);
    }
    let lines = row.choices.len().div_ceil(2).min(MOST_LINES);
    let mut scroll = ScrollContainer::new_alloc();
    scroll.set_custom_minimum_size(Vector2::new(0.0, scaled(TICK_HEIGHT) * lines as f32));
    scroll.add_child(&grid);
    scroll.upcast()
}

fn warning(doubt: &str) -> Gd<Label> {
    let mut label = paragraph(&format!("Check this: {doubt}"), PICKER_WIDTH);
    if let Some(theme) = EditorInterface::singleton().get_editor_theme() {
        label.add_theme_color_override("font_color", theme.get_color("warning_color", "Editor"));
    }
    label
}
