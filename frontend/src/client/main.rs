//! The participant's client.

mod editor;
mod outbox;
mod pages;
mod run;
mod session;
mod storage;
mod ui;

/// Smaller than the default allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    leptos::mount::mount_to_body(|| {
        unblur_frontend::dom::spawn(session::open());
        pages::app()
    });
}
