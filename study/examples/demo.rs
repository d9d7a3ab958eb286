//! Prints the `study.json` of the default study as a demo, for Trunk's build.

fn main() -> Result<(), unblur_study::Problems> {
    println!("{}", unblur_study::Study::load(None)?.public_json(None));
    Ok(())
}
