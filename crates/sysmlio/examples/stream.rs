//! Counts the parts on standard input in constant memory:
//! `cargo run -p sysmlio --example stream < model.json`.

use sysmlio::Stream;
use sysmlio::views::PartUsage;

fn main() -> Result<(), sysmlio::Error> {
    let mut stream = Stream::new(std::io::stdin().lock());
    let mut elements = 0;
    let mut parts = 0;
    while let Some(element) = stream.next_element()? {
        elements += 1;
        if element.cast::<PartUsage>().is_some() {
            parts += 1;
        }
    }
    println!("{parts} of {elements} elements are parts");
    Ok(())
}
