//! Prints each public item of the crate whose rustdoc JSON is named.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let json = std::env::args().nth(1).ok_or("name a file of rustdoc JSON")?;
    let builder = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
    for item in builder.build()?.items().map(ToString::to_string) {
        // A trait's methods say nothing that its `impl` line does not, and few depend on these traits.
        let noise = [
            "Freeze",
            "Unpin",
            "UnwindSafe",
            "StructuralPartialEq",
            "::clone(",
            "::eq(",
            "::fmt(",
            "::hash<",
            "cmp(",
        ];
        if !noise.iter().any(|word| item.contains(word)) {
            println!("{item}");
        }
    }
    Ok(())
}
