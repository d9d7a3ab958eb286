//! Connects the browser's events to the editor.

use super::Editor;
use leptos::prelude::{document, window};
use std::cell::RefCell;
use std::rc::Rc;
use unblur_frontend::dom::{self, Listener};
use unblur_shared::event::{EditCause, EventKind};
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, Event, EventTarget, InputEvent, MouseEvent, ResizeObserver};

#[wasm_bindgen]
extern "C" {
    /// A pointer event. web-sys rounds its coordinates.
    type Pointed;
    #[wasm_bindgen(method, getter)]
    fn x(this: &Pointed) -> f64;
    #[wasm_bindgen(method, getter)]
    fn y(this: &Pointed) -> f64;
}

type Handler = fn(&mut Editor, &Event);

pub fn attach(editor: &Rc<RefCell<Editor>>) -> Vec<Listener> {
    let (scroller, input) =
        (editor.borrow().drawing.scroller.clone(), editor.borrow().input.clone());
    let (window, page) = (window(), document());
    let handlers: [(&EventTarget, &str, Handler); 18] = [
        (&scroller, "pointermove", |editor, event| {
            editor.pointer_moved(
                Some(position(event)),
                event.unchecked_ref::<MouseEvent>().buttons() == 1,
            )
        }),
        (&scroller, "pointerleave", |editor, _| editor.pointer_moved(None, false)),
        (&scroller, "mousedown", mouse_down),
        (&scroller, "scroll", |editor, _| editor.scrolled()),
        (&input, "keydown", |editor, event| {
            editor.set_focused(true);
            if editor.key(event.unchecked_ref()) {
                event.prevent_default();
            }
        }),
        (&input, "beforeinput", before_input),
        (&input, "compositionstart", |editor, _| editor.composing = Some(editor.selection())),
        (&input, "compositionupdate", |editor, event| editor.compose(&data(event))),
        (&input, "compositionend", |editor, event| editor.end_composition(&data(event))),
        (&input, "copy", clipboard),
        (&input, "cut", clipboard),
        (&input, "paste", clipboard),
        (&window, "keypress", stray_key),
        (&window, "blur", |editor, _| editor.set_focused(false)),
        (&window, "focus", |editor, _| editor.set_focused(true)),
        (&window, "resize", |editor, _| editor.resized()),
        (&window, "pagehide", |editor, _| {
            editor.save();
            editor.closed = true;
        }),
        (&page, "visibilitychange", |editor, _| {
            editor.clock.excuse_next_beat();
            editor.note(if document().hidden() { EventKind::Hidden } else { EventKind::Visible });
            editor.save();
        }),
    ];
    let listen = |(target, name, handler): (&EventTarget, &'static str, Handler)| {
        let editor = editor.clone();
        dom::listen(target, name, move |event: Event| {
            // Moving the focus fires events from within a handler, which has them in hand.
            if let Ok(mut editor) = editor.try_borrow_mut() {
                handler(&mut editor, &event);
            }
        })
    };
    // A notice above the editor, or a scrollbar, resizes and moves it within an unchanged window.
    let resized = Rc::downgrade(editor);
    let resized =
        move || resized.upgrade().into_iter().for_each(|editor| editor.borrow_mut().resized());
    if let Ok(observer) =
        ResizeObserver::new(Closure::<dyn Fn()>::new(resized).into_js_value().unchecked_ref())
    {
        observer.observe(&scroller);
    }
    handlers.into_iter().map(listen).collect()
}

fn position(event: &Event) -> (f64, f64) {
    let event: &Pointed = event.unchecked_ref();
    (event.x(), event.y())
}

fn data(event: &Event) -> String {
    dom::property(event, "data").as_string().unwrap_or_default()
}

fn mouse_down(editor: &mut Editor, event: &Event) {
    let event: &MouseEvent = event.unchecked_ref();
    // Or else the focus would leave the input.
    event.prevent_default();
    if let Some(composed) = editor.composing.clone() {
        let _ = editor.input.blur();
        editor.end_composition(&editor.row().text(composed));
    }
    editor.focus();
    editor.set_focused(true);
    if event.button() == 0 {
        editor.pressed(position(event), event.detail(), event.shift_key());
    }
}

/// Typing after a click on the description, say.
fn stray_key(editor: &mut Editor, event: &Event) {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    if target.is_some_and(|target| target.matches("input, button, a") == Ok(false)) {
        editor.hint(Some(super::CLICK_THE_CODE));
    }
}

fn before_input(editor: &mut Editor, event: &Event) {
    let kind = event.unchecked_ref::<InputEvent>().input_type();
    if editor.composing.is_none() && !kind.contains("Composition") {
        event.prevent_default();
        if kind == "insertText" {
            editor.replace(editor.selection(), &data(event), EditCause::Typing);
        }
    }
}

fn clipboard(editor: &mut Editor, event: &Event) {
    event.prevent_default();
    let Some(clipboard) = event.unchecked_ref::<ClipboardEvent>().clipboard_data() else { return };
    if event.type_() == "paste" {
        editor.paste(&clipboard.get_data("text/plain").unwrap_or_default());
    } else if let Some(text) = editor.copy() {
        let _ = clipboard.set_data("text/plain", &text);
        if event.type_() == "cut" {
            editor.replace(editor.selection(), "", EditCause::Typing);
        }
    }
}
