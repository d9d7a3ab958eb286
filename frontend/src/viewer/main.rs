//! The results viewer: progress, heatmaps and replay. Participants in a real study never load it.

mod contact_sheet;
mod data;
mod files;
mod heatmap;
mod landing;
mod pages;
mod participants;
mod player;
mod progress;
mod remote;
mod state;
mod task_page;
mod timeline;
mod words;

fn main() {
    leptos::mount::mount_to_body(pages::app);
}
