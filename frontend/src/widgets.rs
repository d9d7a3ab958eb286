//! The pieces that pages are made of. They hide their types, since each new type of view adds to
//! the client's size.

use crate::dom;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// A view that is made anew whenever a signal that it reads changes.
pub fn live(make: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    let make: Box<dyn Fn() -> AnyView + Send + Sync> = Box::new(make);
    let mut turn = false;
    // Leptos would reuse the elements of a view of the same type, with what was typed into them.
    (move || {
        turn = !turn;
        if turn {
            leptos::either::Either::Left(make())
        } else {
            leptos::either::Either::Right(make())
        }
    })
    .into_any()
}

/// Runs `then` on the element with this id, once the view that is being made is in the page.
pub fn when_shown(id: &'static str, then: impl FnOnce(HtmlElement) + 'static) {
    queue_microtask(move || element(id).map_or((), then));
}

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

pub fn paragraph(text: &str) -> AnyView {
    view! { <p>{text.to_string()}</p> }.into_any()
}

pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn buttons(children: Vec<AnyView>) -> AnyView {
    group("buttons", children)
}

pub fn button(class: &'static str, label: &'static str, press: impl Fn() + 'static) -> AnyView {
    fn erased(class: &'static str, label: &'static str, press: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" class=class on:click=move |_| press()>{label}</button> }
            .into_any()
    }
    erased(class, label, Box::new(press))
}

pub fn submit_button(class: &'static str, label: &'static str) -> AnyView {
    view! { <button class=class>{label}</button> }.into_any()
}

/// `submit` gets what was entered under a name, once the browser has found it valid.
pub fn form(body: Vec<AnyView>, submit: Box<dyn Fn(&Entered)>) -> AnyView {
    let submitted = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        if let Ok(data) =
            web_sys::FormData::new_with_form(dom::property(&event, "target").unchecked_ref())
        {
            submit(&|name| {
                data.get_all(name).iter().filter_map(|value| value.as_string()).collect()
            });
        }
    };
    view! { <form autocomplete="off" on:submit=submitted>{body}</form> }.into_any()
}

pub type Entered<'a> = dyn Fn(&str) -> Vec<String> + 'a;
