use super::*;

const TEXT: &str = include_str!("outline.txt");

#[test]
fn every_element_is_found_by_the_id_that_its_path_gives() {
    let outline = Outline::new(TEXT).unwrap();
    assert!(outline.is_well_formed());
    assert!(outline.len() > 60_000);
    for number in 0..outline.len() {
        assert_eq!(outline.find(outline.id(number)), Some(number));
    }
}

#[test]
fn a_damaged_outline_is_refused() {
    let is_accepted = |text: String| {
        Outline::new(String::leak(text)).is_some_and(|outline| outline.is_well_formed())
    };
    assert!(is_accepted(TEXT.to_owned()));
    assert!(!is_accepted(TEXT[..TEXT.len() / 2].to_owned()));
    assert!(!is_accepted(TEXT.replace(" PartUsage", " Part")));
    assert!(!is_accepted(TEXT.replace("\n1\t", "\n9\t")));
}

#[test]
fn the_table_of_names_of_the_first_release_is_still_read() {
    let text = "# sysmlio library names 1\nKerML/ScalarValues\n\tReal\n";
    let real = Uuid::parse_str("14c0aa22-5489-59b5-b438-ded26e83ba31").unwrap();
    let table = NameTable::parse(text).unwrap();
    assert_eq!(
        table.get(real).unwrap().qualified_name,
        "ScalarValues::Real"
    );
    assert!(install(text).is_ok());
    assert!(install("ScalarValues").is_err());
}
