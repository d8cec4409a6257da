//! Counts the parts on standard input in constant memory: `cargo run -p sysmlio --example stream < model.json`.

use sysmlio::Stream;
use sysmlio::views::PartUsage;

fn main() -> Result<(), sysmlio::Error> {
    let (mut stream, mut elements, mut parts) = (Stream::new(std::io::stdin().lock()), 0, 0);
    while let Some(element) = stream.next_element()? {
        elements += 1;
        parts += usize::from(element.cast::<PartUsage>().is_some());
    }
    println!("{parts} of {elements} elements are parts");
    Ok(())
}
