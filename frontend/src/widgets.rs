//! The pieces that pages are made of.
//!
//! Each `view!` is a type of its own, with its own code to build it. The participant's pages use
//! [`Tag`] instead, one type for all elements, to keep the client small.

use crate::dom;
use leptos::either::Either;
use leptos::prelude::*;
use leptos::tachys::html::directive::DirectiveAttribute;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, FormData, HtmlElement};

pub struct Tag {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    handler: Option<(&'static str, Rc<Handler>)>,
}

type Handler = dyn Fn(Event);

/// An element, from its name and its fixed attributes: `tag("input type=text required")`.
pub fn tag(opening: &'static str) -> Tag {
    let mut words = opening.split(' ');
    let name = words.next().unwrap_or_default();
    let attributes = words.map(|word| word.split_once('=').unwrap_or((word, "")));
    Tag {
        name,
        attributes: attributes.map(|(name, value)| (name, value.into())).collect(),
        handler: None,
    }
}

impl Tag {
    pub fn set(mut self, attribute: &'static str, value: &str) -> Tag {
        self.attributes.push((attribute, value.into()));
        self
    }

    pub fn on(self, event: &'static str, handler: Rc<Handler>) -> Tag {
        Tag { handler: Some((event, handler)), ..self }
    }

    pub fn text(self, content: &str) -> AnyView {
        self.around(vec![text(content)])
    }

    pub fn empty(self) -> AnyView {
        self.around(Vec::new())
    }

    pub fn around(self, children: Vec<AnyView>) -> AnyView {
        let Tag { name, attributes, handler } = self;
        let prepare = move |element: Element, (): ()| {
            for (name, value) in &attributes {
                let _ = element.set_attribute(name, value);
            }
            if let Some((event, handler)) = handler.clone() {
                let handler = Closure::wrap(Box::new(move |event| handler(event)) as Box<Handler>);
                let _ = element.add_event_listener_with_callback(
                    event,
                    handler.into_js_value().unchecked_ref(),
                );
            }
        };
        leptos::html::custom(name).child(children).directive(prepare, ()).into_any()
    }
}

pub fn text(content: &str) -> AnyView {
    content.to_string().into_any()
}

pub fn nothing() -> AnyView {
    text("")
}

/// A view that is made anew whenever a signal that it reads changes.
pub fn live(make: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
    fn erased(make: Box<dyn Fn() -> AnyView + Send + Sync>) -> AnyView {
        let mut turn = false;
        // Leptos would reuse the elements of a view of the same type, with what was typed into them.
        let either = move || {
            turn = !turn;
            if turn { Either::Left(make()) } else { Either::Right(make()) }
        };
        either.into_any()
    }
    erased(Box::new(make))
}

/// Runs `then` on the element with this id, once the view that is being made is in the page.
pub fn when_shown(id: &'static str, then: impl FnOnce(HtmlElement) + 'static) {
    fn erased(id: &'static str, then: Box<dyn FnOnce(HtmlElement)>) {
        dom::spawn(async move { element(id).map_or((), then) });
    }
    erased(id, Box::new(then));
}

pub fn element(id: &str) -> Option<HtmlElement> {
    document().get_element_by_id(id).map(JsCast::unchecked_into)
}

pub fn paragraph(content: &str) -> AnyView {
    tag("p").text(content)
}

pub fn group(class: &str, children: Vec<AnyView>) -> AnyView {
    tag("div").set("class", class).around(children)
}

pub fn buttons(children: Vec<AnyView>) -> AnyView {
    group("buttons", children)
}

pub fn button(class: &str, label: &str, press: impl Fn() + 'static) -> AnyView {
    fn erased(class: &str, label: &str, press: Rc<Handler>) -> AnyView {
        tag("button type=button").set("class", class).on("click", press).text(label)
    }
    erased(class, label, Rc::new(move |_| press()))
}

pub fn submit_button(class: &str, label: &str) -> AnyView {
    tag("button").set("class", class).text(label)
}

/// What was entered into a form under a name.
pub type Entered<'a> = dyn Fn(&str) -> Vec<String> + 'a;

/// `submit` is called once the browser has found the entries valid.
pub fn form(body: Vec<AnyView>, submit: Box<dyn Fn(&Entered)>) -> AnyView {
    let submitted = move |event: Event| {
        event.prevent_default();
        if let Ok(data) = FormData::new_with_form(dom::property(&event, "target").unchecked_ref()) {
            submit(&|name| dom::strings(&data.get_all(name)));
        }
    };
    tag("form autocomplete=off").on("submit", Rc::new(submitted)).around(body)
}
