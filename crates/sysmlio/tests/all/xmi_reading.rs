//! Reading XMI: its dialects, the forms in which people save it, and what is wrong with a bad file.

use serde_json::json;
use sysmlio::{Error, ErrorKind, Limits, Loader, Model, ReadOptions, Stream};

use crate::support::*;

const PILOT: &str = "https://www.omg.org/spec/SysML/20250201";

/// A document whose root namespace `root` has this content.
fn in_dialect(namespace: &str, content: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<sysml:Namespace xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:sysml="{namespace}" xmi:id="root">
{content}
</sysml:Namespace>
"#
    )
}

fn document(content: &str) -> String {
    in_dialect(PILOT, content)
}

/// An element in an owning membership. `rest` is what follows its id.
fn member(class: &str, id: &str, rest: &str) -> String {
    format!(
        r#"<ownedRelationship xsi:type="sysml:OwningMembership" xmi:id="m-{id}">
  <ownedRelatedElement xsi:type="sysml:{class}" xmi:id="{id}" {rest}</ownedRelatedElement>
</ownedRelationship>"#
    )
}

fn rotor() -> String {
    let typing = r#"<ownedRelationship xsi:type="sysml:FeatureTyping" xmi:id="t" typedFeature="p" type="d"/>"#;
    let names =
        "declaredName=\"旋翼 &amp; Rotör&#xA;\">\n<aliasIds> a&lt;b\n</aliasIds><aliasIds/>";
    let part = member(
        "PartUsage",
        "p",
        &format!(r#"declaredName="rotor" isComposite="true">{typing}"#),
    );
    document(&(part + &member("PartDefinition", "d", names)))
}

fn element(model: &Model, id: &str) -> serde_json::Value {
    serde_json::from_str(&model.get(id).unwrap().to_json()).unwrap()
}

fn error(input: impl AsRef<[u8]>) -> Error {
    Model::from_slice(input.as_ref()).unwrap_err()
}

#[test]
fn nesting_becomes_ownership_in_both_directions_and_in_the_order_of_the_file() {
    let model = load(rotor());
    assert_eq!(warnings(&model), [""; 0]);
    let ids: Vec<_> = model
        .elements()
        .map(|it| it.id().unwrap().to_string())
        .collect();
    assert_eq!(ids, ["root", "m-p", "p", "t", "m-d", "d"]);
    assert_eq!(
        element(&model, "p"),
        json!({"@type": "PartUsage", "@id": "p", "owningRelationship": {"@id": "m-p"}, "declaredName": "rotor",
            "isComposite": true, "ownedRelationship": [{"@id": "t"}]})
    );
    let definition = element(&model, "d");
    assert_eq!(definition["declaredName"], "旋翼 & Rotör\n");
    assert_eq!(definition["aliasIds"], json!([" a<b\n", ""]));
}

#[test]
fn a_file_as_people_save_it_gives_the_same_model_in_chunks_of_any_size() {
    let clean = rotor();
    let expected = outcome(clean.as_bytes(), usize::MAX, ReadOptions::default());
    let utf16 = |text: String| {
        text.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>()
    };
    let without_declaration = clean.split_once('\n').unwrap().1;
    let mut variants = Vec::from(
        [
            clean.clone(),
            format!("\u{feff}{clean}"),
            format!("\n\n  {without_declaration}"),
            clean.replace('\n', "\r\n"),
            // The fast path takes none of these tags.
            clean.replace('"', "'"),
            clean
                .replace(" xmi:id=", "\n\txmi:id = ")
                .replace("Element>", "Element >"),
            clean
                .replace("sysml:", "v2:")
                .replace(":sysml=", ":v2=")
                .replace("xmi:", "x:")
                .replace(":xmi=", ":x="),
            clean.replace("xsi:type", "xmi:type"),
            // Python's ElementTree renames the prefixes of names, and not those in values.
            clean
                .replace("sysml:Namespace", "ns0:Namespace")
                .replace(":sysml=", ":ns0=")
                .replace("xmi:", "ns1:")
                .replace(":xmi=", ":ns1="),
            clean.replace("sysml:", "").replace(":sysml=", "="),
            clean.replace(PILOT, "http://www.omg.org/spec/SysML/2.0"),
            clean.replace(" a&lt;b", "<![CDATA[ a<b]]><!-- > -->"),
            clean.replace(
                r#" type="d"/>"#,
                r#"><type href="other%20file.sysmlx#d"/></ownedRelationship>"#,
            ),
            clean.replace(
                r#" type="d"/>"#,
                r#"><type xmi:idref="d"/></ownedRelationship>"#,
            ),
            clean.replace(r#"type="d""#, r#"type="sysml:PartDefinition other.xmi#d""#),
        ]
        .map(String::into_bytes),
    );
    variants.extend([
        utf16(clean.clone()),
        utf16(format!("\u{feff}{clean}")),
        gzip(clean.as_bytes()),
    ]);
    assert_eq!(
        outcome(
            clean.as_bytes(),
            usize::MAX,
            ReadOptions::default().without_templates()
        ),
        expected
    );
    for (position, variant) in variants.iter().enumerate() {
        for chunk_size in [1, 2, 7, 100, usize::MAX] {
            let found = outcome(variant, chunk_size, ReadOptions::default());
            assert_eq!(
                found, expected,
                "variant {position} in chunks of {chunk_size}"
            );
        }
    }
}

#[test]
fn a_text_that_begins_like_a_byte_order_mark_is_kept_whole() {
    let input = document(&member("Comment", "c", "><body>\u{feff}a>\u{feff}b</body>"));
    for chunk_size in [1, usize::MAX] {
        let found = outcome(input.as_bytes(), chunk_size, ReadOptions::default());
        assert!(found.contains("\"\u{feff}a>\u{feff}b\""), "{found}");
    }
}

#[test]
fn values_get_the_repairs_and_findings_of_json() {
    let model = load(document(
        &[
            member(
                "ItemFlow",
                "f",
                r#"direction="IN" isEnd="TRUE" isAbstract="1" colour="red">"#,
            ),
            member("LiteralRational", "r", r#"value="1.0E-10">"#),
            member("LiteralInteger", "i", r#"value="many">"#),
            member("Gadget", "g", r#"declaredName="g">"#),
            member(
                "Dependency",
                "d",
                r#"client="f r" supplier="i" aliasIds="a b">"#,
            ),
        ]
        .concat(),
    ));
    assert_eq!(
        warnings(&model),
        [
            "wrong-kind",
            "quoted-value",
            "literal-case",
            "renamed-class",
            "unknown-class",
            "unknown-key"
        ]
    );
    let flow = element(&model, "f");
    assert_eq!(
        json!([
            flow["@type"],
            flow["direction"],
            flow["isEnd"],
            flow["isAbstract"],
            flow["colour"]
        ]),
        json!(["Flow", "in", true, true, "red"])
    );
    assert_eq!(element(&model, "r")["value"], 1e-10);
    assert_eq!(element(&model, "i")["value"], "many");
    assert_eq!(
        element(&model, "d")["client"],
        json!([{"@id": "f"}, {"@id": "r"}])
    );
    assert_eq!(element(&model, "d")["aliasIds"], json!(["a", "b"]));
}

#[test]
fn what_is_not_understood_is_kept_or_reported() {
    let content = r#">stray <eAnnotations source="tool"><shape x="1">Hi</shape></eAnnotations>
        <ownedRelationship xsi:type="sysml:NamespaceImport" xmi:id="i"><importedNamespace href="other.xmi" hint="h"/></ownedRelationship>
        <note>one</note><ownedRelationship xsi:type="sysml:Membership" xmi:id="a"/><note>two</note>"#;
    let model = load(document(&member("Package", "p", content)));
    let package = element(&model, "p");
    assert_eq!(
        package["eAnnotations"],
        json!({"source": "tool", "#content": [{"#tag": "shape", "x": "1", "#content": ["Hi"]}]})
    );
    assert_eq!(package["#content"], "stray");
    assert_eq!(package["note"], json!(["one", "two"]));
    assert_eq!(
        package["ownedRelationship"],
        json!([{"@id": "i"}, {"@id": "a"}])
    );
    assert_eq!(
        element(&model, "i")["importedNamespace"],
        json!({"@uri": "other.xmi"})
    );
    assert_eq!(warnings(&model), ["unknown-key", "skipped-xml"]);

    let hidden = document(&format!(
        "<xmi:Extension>{}</xmi:Extension>",
        member("Package", "p", ">")
    ));
    assert_eq!(warnings(&load(hidden)), ["unknown-key", "skipped-element"]);
}

#[test]
fn another_namespaces_id_and_type_are_values() {
    let content = r#"<ownedRelationship tool:id="7" tool:type="box" xsi:type="sysml:Dependency" xmi:id="d" xmlns:tool="urn:tool"/>"#;
    let dependency = element(&load(document(content)), "d");
    assert_eq!(
        json!([
            dependency["@type"],
            dependency["tool:id"],
            dependency["tool:type"]
        ]),
        json!(["Dependency", "7", "box"])
    );
}

#[test]
fn several_roots_and_several_files_link_by_id() {
    let definitions = format!(
        r#"<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:sysml="{PILOT}"><xmi:Documentation exporter="tool"/>
        <sysml:PartDefinition xmi:id="a" declaredName="A"/><sysml:PartDefinition xmi:id="b" declaredName="B"/></xmi:XMI>"#
    );
    let typing = r#"declaredName="p" isComposite="true"><ownedRelationship xsi:type="sysml:FeatureTyping" xmi:id="t">
        <type href="pathmap://Definitions#b"/></ownedRelationship>"#;
    let usage = document(&member("PartUsage", "p", typing));
    let model = merged(&[usage.as_bytes(), definitions.as_bytes(), usage.as_bytes()]);
    assert_eq!((model.len(), warnings(&model)), (6, vec!["skipped-xml"]));
    assert_eq!(model.get("p").unwrap().label(), "part p : B");
}

#[test]
fn a_file_without_ids_links_by_paths_and_says_so() {
    let without_ids = |name: &str| {
        format!(
            r#"<sysml:Namespace xmlns:sysml="{PILOT}" xmlns:xsi="x">
            <ownedRelationship xsi:type="sysml:OwningMembership"><ownedRelatedElement xsi:type="sysml:Package" declaredName="{name}"/></ownedRelationship>
            <ownedRelationship xsi:type="sysml:NamespaceImport" importedNamespace="//@ownedRelationship.0/@ownedRelatedElement.0"/>
            </sysml:Namespace>"#
        )
    };
    let model = merged(&[without_ids("A").as_bytes(), without_ids("B").as_bytes()]);
    assert_eq!(warnings(&model), ["missing-id"]);
    let labels: Vec<_> = model.outline().iter().map(|it| it.label()).collect();
    assert_eq!(
        labels,
        [
            "package A",
            "private import A::*",
            "package B",
            "private import B::*"
        ]
    );
}

#[test]
fn syson_has_its_ids_in_element_id_and_leaves_out_the_first_kind() {
    let content = r#"<ownedRelationship xsi:type="sysml:StateSubactionMembership" elementId="s"/>"#;
    let model = load(in_dialect("http://www.eclipse.org/syson/sysml", content));
    assert_eq!(warnings(&model), [""; 0]);
    assert_eq!(element(&model, "s")["kind"], "do");
    assert_eq!(element(&load(document(content)), "s").get("kind"), None);
}

#[test]
fn an_older_file_of_ansys_has_members_without_memberships() {
    let model = load(in_dialect(
        "http://www.omg.org/spec/sysml/2.0/beta",
        r#"<ownedMember xsi:type="sysml:Package" xmi:id="p" name="Costs">
            <ownedMember xsi:type="sysml:AttributeUsage" xmi:id="u" name="Euro"/>
            <ownedMember xsi:type="sysml:AttributeUsage" xmi:id="c" name="cost" type="d">
              <defaultValue xsi:type="sysml:OperatorExpression" xmi:id="e" operator="[">
                <ownedMember xsi:type="sysml:LiteralInteger" xmi:id="l" value="3"/>
                <ownedMember xsi:type="sysml:FeatureReferenceExpression" xmi:id="r" member="u"/>
              </defaultValue>
            </ownedMember>
            <ownedMember xsi:type="sysml:AttributeDefinition" xmi:id="d" name="Cost"/>
            <ownedMember xsi:type="sysml:Import" xmi:id="i" importedNamespace="p"/>
        </ownedMember>"#,
    ));
    assert_eq!(model.len(), 9);
    let labels: Vec<_> = model
        .find("Costs")
        .unwrap()
        .outline()
        .map(|it| it.label())
        .collect();
    assert_eq!(
        labels,
        Vec::from_iter(
            load(xmi(&model))
                .find("Costs")
                .unwrap()
                .outline()
                .map(|it| it.label())
        )
    );
    assert_eq!(
        labels,
        [
            "attribute Euro",
            "attribute cost : Cost default 3 [Euro]",
            "attribute def Cost",
            "public import Costs::*"
        ]
    );
}

#[test]
fn a_stream_gives_the_same_elements_with_owners_last() {
    let parts: String = (0..3000)
        .map(|it| member("PartUsage", &uuid(it), ">"))
        .collect();
    let input = document(&parts);
    let model = load(&input);
    let mut stream = Stream::new(input.as_bytes());
    let mut ids = Vec::new();
    while let Some(element) = stream.next_element().unwrap() {
        assert_eq!(
            element.to_json(),
            model.get(element.id().unwrap()).unwrap().to_json()
        );
        ids.push(element.id().unwrap().to_string());
    }
    assert_eq!(
        (ids.len(), ids[0].as_str(), ids[6000].as_str()),
        (6001, &*uuid(0), "root")
    );
}

#[test]
fn a_cut_off_file_is_an_error_wherever_it_ends() {
    let whole = rotor().replace(
        "<aliasIds/>",
        "<aliasIds><![CDATA[a]]></aliasIds><!-- note -->",
    );
    let whole = whole.trim_end().as_bytes();
    for length in 1..whole.len() {
        assert_eq!(
            error(&whole[..length]).kind(),
            ErrorKind::Truncated,
            "{length}"
        );
    }
}

#[test]
fn an_error_says_where_and_why_however_the_chunks_fall() {
    let cases = [
        ("<a></b>", 4, "expected `</a>`"),
        (r#"<é b="1" b="2"/>"#, 10, "twice"),
        ("<a b=1/>", 6, "quotes"),
        (r#"<a b="1 < 2"/>"#, 9, "&lt;"),
        (r#"<a b="R&D"/>"#, 8, "&amp;"),
        (r#"<a b="&secret;"/>"#, 7, "`&secret;`"),
        ("<a>R&D</a>", 5, "&amp;"),
        ("<a><!b></a>", 4, "markup"),
        ("<a>&secret;</a>", 4, "`&secret;`"),
        ("</sysml:Namespace><a/>", 19, "one root"),
        ("</sysml:Namespace>end", 19, "outside"),
    ];
    for (content, column, words) in cases {
        let input = document(content);
        let error = error(&input);
        assert_eq!(
            (error.kind(), error.line(), error.column()),
            (ErrorKind::Syntax, Some(3), Some(column)),
            "{error}"
        );
        assert!(error.message().contains(words), "{error}");
        assert_eq!(
            outcome(input.as_bytes(), 1, ReadOptions::default()),
            format!("{error:?}")
        );
    }
}

#[test]
fn no_entity_of_a_doctype_is_expanded() {
    let doctype = r#"<!DOCTYPE a SYSTEM "absent.dtd" [<!ENTITY name "Rotor"> <!ENTITY file SYSTEM "absent.txt">]>"#;
    let with_name = |name| {
        document(&member(
            "Package",
            "p",
            &format!("declaredName=\"{name}\">"),
        ))
        .replace("?>", &format!("?>{doctype}"))
    };
    assert_eq!(warnings(&load(with_name("Rotor"))), ["skipped-xml"]);
    for name in ["&name;", "&file;"] {
        assert!(
            error(with_name(name))
                .message()
                .contains("no other is expanded")
        );
    }
}

#[test]
fn another_encoding_is_named_unless_all_is_ascii() {
    let ascii = document(&member("Package", "p", r#"declaredName="Rotor">"#))
        .replace("UTF-8", "ISO-8859-1");
    assert_eq!(load(&ascii).len(), 3);
    let latin: Vec<u8> = ascii
        .replace("Rotor", "Rotör")
        .chars()
        .map(|it| it as u8)
        .collect();
    assert!(error(&latin).message().contains("`ISO-8859-1`"));
    let undeclared = &latin[latin.iter().position(|&byte| byte == b'\n').unwrap()..];
    assert!(error(undeclared).message().contains("not valid UTF-8"));
}

#[test]
fn other_xml_is_named() {
    let cases = [
        ("<project><name/></project>", "not the XMI of SysML v2"),
        ("<?xml version='1.0'?><html/>", "HTML"),
        (
            r#"<xmi:XMI xmlns:uml="http://www.omg.org/spec/UML/20131001" xmlns:sysml="http://www.omg.org/spec/SysML/20181001/SysML"><uml:Model/></xmi:XMI>"#,
            "SysML v1",
        ),
    ];
    for (input, words) in cases {
        let error = error(input);
        assert_eq!(error.kind(), ErrorKind::NotAModel, "{error}");
        assert!(error.message().contains(words), "{error}");
    }
}

#[test]
fn each_limit_holds_and_counts_an_element_without_those_inside_it() {
    let parts: String = (0..50)
        .map(|it| member("PartUsage", &uuid(it), ">"))
        .collect();
    let aliases = format!(">{}", "<aliasIds>0123456789</aliasIds>".repeat(20));
    let input = document(&(parts + &member("Package", "p", &aliases)));
    let limits = Limits::default();
    let cases = [
        (limits.max_depth(3), limits.max_depth(4), "max-depth"),
        (
            limits.max_element_bytes(300),
            limits.max_element_bytes(500),
            "max-element-bytes",
        ),
        (
            limits.max_elements(102),
            limits.max_elements(103),
            "max-elements",
        ),
    ];
    for (tight, enough, name) in cases {
        for chunk_size in [5, usize::MAX] {
            let with = |limits| {
                outcome(
                    input.as_bytes(),
                    chunk_size,
                    ReadOptions::default().limits(limits),
                )
            };
            assert!(
                with(tight).starts_with("Error(Limit") && with(tight).contains(name),
                "{}",
                with(tight)
            );
            assert!(with(enough).starts_with('['), "{}", with(enough));
        }
    }
    let mut loader =
        Loader::with_options(ReadOptions::default().limits(limits.max_element_bytes(1000)));
    loader.push(b"<sysml:Package name=\"").unwrap();
    assert_eq!(
        loader.push(&[b'a'; 5000]).unwrap_err().kind(),
        ErrorKind::Limit
    );
}
