//! The types, bounds and signatures of release 0.1.0, which the compiler checks. This file is never edited to make it
//! compile.

use std::borrow::Cow;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use sysmlio::metamodel::{Declaration, Enumeration, ValueType};
use sysmlio::views::PartUsage;
use sysmlio::{
    Change, Class, Decoder, Diff, Element, Encoder, Error, ErrorKind, Finding, FindingKind, Format,
    Id, Limits, Loader, Matching, Model, NewValue, NotAvailable, Property, PropertyChange,
    PropertySet, ReadOptions, Record, RecordKind, Reference, References, Report, Severity, Stream,
    Table, Uuid, Value, WriteOptions,
};

/// Each of the types has the bounds in brackets.
macro_rules! bounds {
    ($([$($bounds:tt)*] $($type:ty),+;)*) => {$(
        const _: fn() = || {
            fn has_bounds<T: $($bounds)*>() {}
            $(has_bounds::<$type>();)+
        };
    )*};
}
pub(crate) use bounds;

/// Each function, called with arguments of these types, gives this type.
macro_rules! signatures {
    ($($($function:ident)::+($($argument:ty),*) -> $result:ty;)*) => {$(
        const _: fn() = || {
            let _: $result = $($function)::+($(any::<$argument>()),*);
        };
    )*};
}

/// Stands for a value in code that is compiled and never run.
fn any<T>() -> T {
    unreachable!()
}

bounds! {
    [Send + Sync + Unpin] Model, Element, Value, Reference, References, Id, Error, NotAvailable, Diff, Change,
        PropertyChange, Table, Report, Finding, Record, ReadOptions, Limits, WriteOptions, NewValue, Loader, Decoder,
        Encoder, Stream<std::fs::File>, Declaration;
    [Clone + Debug] Model, Value, References, Diff, Change, PropertyChange, Table, ReadOptions, WriteOptions;
    [Clone + Debug + Eq] Report, Finding, Record;
    [Copy + Debug + PartialEq] Reference, Reference<PartUsage>, NewValue;
    [Copy + Debug + Eq] NotAvailable, Limits, Matching, Format, PropertySet, ValueType;
    [Copy + Debug + Eq + Hash] Element, ErrorKind;
    [Copy + Debug + Ord + Hash] Id, Severity, FindingKind, RecordKind;
    [Debug + Eq] Declaration;
    [PartialEq] Value, References;
    [Default] Model, Loader, Decoder, Limits, ReadOptions, WriteOptions, Matching, Format, PropertySet;
    [Display] Id, Value, Finding;
    [FromStr<Err = Error>] Matching, Format, PropertySet;
    [std::error::Error + 'static] Error, NotAvailable;
    [From<std::io::Error> + From<std::collections::TryReserveError>] Error;
    [Into<Id<'static>>] &str, &String, Uuid;
    [Into<NewValue<'static>>] bool, i64, f64, &str, Id, Uuid;
    [Iterator<Item = Reference<'static>>] References;
}

signatures! {
    Model::len(&Model) -> usize;
    Model::counts(&Model) -> Vec<(&str, usize)>;
    Model::unresolved(&Model) -> Vec<Id>;
    Model::outline(&Model) -> Vec<Element>;
    Model::warnings(&Model) -> Vec<Finding>;
    Model::records(&Model) -> &[Record];
    Model::revision(&Model) -> u64;
    Model::create(&mut Model, Class) -> Result<Uuid, Error>;
    Model::remove(&mut Model, &str) -> Result<usize, Error>;
    Element::model(Element) -> &Model;
    Element::index(Element) -> usize;
    Element::label(Element) -> String;
    Element::display_name(Element) -> String;
    Element::get(Element, Property) -> Result<Value, NotAvailable>;
    Element::supertypes(Element) -> References;
    Reference::name(Reference) -> String;
    Reference::get(Reference<PartUsage>) -> Option<PartUsage>;
    Reference::library_name(Reference) -> Option<&'static str>;
    References::is_empty(&References) -> bool;
    Value::is_empty(&Value) -> bool;
    Value::Boolean(bool) -> Value;
    Value::Integer(i64) -> Value;
    Value::Real(f64) -> Value;
    Value::Text(Cow<str>) -> Value;
    Value::Texts(Vec<&str>) -> Value;
    Value::Reference(Reference) -> Value;
    Value::References(References) -> Value;
    Value::Digits(&str) -> Value;
    Value::Json(&str) -> Value;
    NewValue::Boolean(bool) -> NewValue;
    NewValue::Integer(i64) -> NewValue;
    NewValue::Real(f64) -> NewValue;
    NewValue::Reference(Id) -> NewValue;
    ValueType::Enumeration(Enumeration) -> ValueType;
    Declaration::is_ordered(&Declaration) -> bool;
    Error::message(&Error) -> &str;
    Error::excerpt(&Error) -> Option<&str>;
    Error::element(&Error) -> Option<&str>;
    Error::property(&Error) -> Option<&str>;
    FindingKind::message(FindingKind) -> &'static str;
    Finding::count(&Finding) -> u64;
    Report::count(&Report, Severity) -> u64;
    RecordKind::name(RecordKind) -> &'static str;
    Record::description(&Record) -> Option<String>;
    Record::aliases(&Record) -> Vec<String>;
    Record::created(&Record) -> Option<String>;
    Record::deleted(&Record) -> Option<String>;
    Record::owning_project(&Record) -> Option<String>;
    Record::commit(&Record) -> Option<String>;
    Record::previous_commits(&Record) -> Vec<String>;
    ReadOptions::kernel(&ReadOptions) -> &'static str;
    Loader::new() -> Loader;
    Loader::push_some(&mut Loader, &[u8]) -> Result<usize, Error>;
    Loader::read_path(&mut Loader, &str) -> Result<(), Error>;
    Decoder::with_options(ReadOptions) -> Decoder;
    Decoder::warnings(&Decoder) -> Vec<Finding>;
    Decoder::records(&Decoder) -> &[Record];
    Stream::with_options(&[u8], ReadOptions) -> Stream<&[u8]>;
    Stream::records(&Stream<&[u8]>) -> &[Record];
    sysmlio::library::install(&str) -> Result<(), Error>;
}

/// A reader need not be `Send`, and the iterators can do more than iterate.
const _: fn(&Model, Element, Box<dyn std::io::Read>) = |model, element, reader| {
    let _: Result<Model, Error> = Model::from_reader(reader);
    let _: Option<Element> = Clone::clone(&model.elements()).next_back();
    let _: usize = element.incoming().len();
    let _: usize = Clone::clone(&Class::Element.properties()).len();
    let _: Option<&'static Declaration> = any::<&Declaration>().subsets().next();
    let _: &dyn Display = &sysmlio::printable("");
    let _: &'static str = sysmlio::metamodel::VERSION;
};

const _: &[ValueType] = &[
    ValueType::Boolean,
    ValueType::Integer,
    ValueType::Real,
    ValueType::String,
];
const _: &[Format] = &[
    Format::Json,
    Format::JsonLines,
    Format::MessagePack,
    Format::Commit,
];
const _: &[PropertySet] = &[
    PropertySet::AsRead,
    PropertySet::Stored,
    PropertySet::Minimal,
];

/// Each variant has the name that programs see.
macro_rules! assert_names {
    ($type:ident::$method:ident: $($variant:ident $name:literal)*) => {
        $(assert_eq!($type::$variant.$method(), $name);)*
    };
}

#[test]
fn kinds_keep_their_codes() {
    assert_names! { ErrorKind::code:
        Io "io" Syntax "syntax" Truncated "truncated" NotAModel "not-a-model" Limit "limit"
        UnsupportedVersion "unsupported-version" OutOfMemory "out-of-memory" UnknownName "unknown-name"
        InvalidEdit "invalid-edit" Server "server"
    }
    assert_names! { Severity::name: Error "error" Warning "warning" }
    assert_names! { RecordKind::name:
        Project "Project" Branch "Branch" Tag "Tag" Commit "Commit" Query "Query" ProjectUsage "ProjectUsage"
        ExternalData "ExternalData" ExternalRelationship "ExternalRelationship" DataIdentity "DataIdentity"
    }
    assert_names! { FindingKind::code:
        DuplicateId "duplicate-id" MissingId "missing-id" WrongKind "wrong-kind" WrongTarget "wrong-target"
        AbstractClass "abstract-class" TwoOwners "two-owners" OwnershipCycle "ownership-cycle"
        OwnerMismatch "owner-mismatch" IdFromElementId "id-from-element-id" BareId "bare-id" NullInArray "null-in-array"
        ScalarForArray "scalar-for-array" ArrayForScalar "array-for-scalar" QuotedValue "quoted-value"
        LiteralCase "literal-case" KeyCase "key-case" RenamedClass "renamed-class" DuplicateKey "duplicate-key"
        NothingToDelete "nothing-to-delete" UnknownClass "unknown-class" UnknownKey "unknown-key"
        UnknownLiteral "unknown-literal" InexactNumber "inexact-number" ForeignItem "foreign-item"
        MissingValue "missing-value" UnresolvedReference "unresolved-reference"
    }
    assert!(FindingKind::ALL.contains(&FindingKind::UnknownKey));
}

#[cfg(feature = "client")]
mod client {
    use std::time::Duration;

    use sysmlio::client::{Client, ClientOptions, Progress, Pulled, Version};

    use super::*;

    bounds! {
        [Send + Sync + Debug] Client, ClientOptions, Pulled, Progress, Version;
        [Clone] ClientOptions, Pulled;
        [Copy] Progress, Version;
        [Default] ClientOptions, Version;
        [Eq] Version;
    }

    signatures! {
        Client::new(&str) -> Result<Client, Error>;
        Client::with_options(&str, ClientOptions) -> Result<Client, Error>;
        Client::projects(&Client) -> Result<Vec<Record>, Error>;
        Client::project(&Client, &str) -> Result<Record, Error>;
        Client::branches(&Client, &str) -> Result<Vec<Record>, Error>;
        Client::tags(&Client, &str) -> Result<Vec<Record>, Error>;
        Client::commits(&Client, &str) -> Result<Vec<Record>, Error>;
        Client::pull(&Client, &str, Version) -> Result<Pulled, Error>;
        Client::cancel(&Client) -> ();
        ClientOptions::token(ClientOptions, &str) -> ClientOptions;
        ClientOptions::token_from_env(ClientOptions) -> ClientOptions;
        ClientOptions::page_size(ClientOptions, u32) -> ClientOptions;
        ClientOptions::timeout(ClientOptions, Duration) -> ClientOptions;
        ClientOptions::retries(ClientOptions, u32) -> ClientOptions;
        ClientOptions::read_options(ClientOptions, ReadOptions) -> ClientOptions;
        ClientOptions::on_progress(ClientOptions, fn(Progress)) -> ClientOptions;
        Pulled::model(&Pulled) -> &Model;
        Pulled::into_model(Pulled) -> Model;
        Pulled::project(&Pulled) -> &Record;
        Pulled::commit(&Pulled) -> &str;
        Pulled::warning(&Pulled) -> Option<String>;
    }

    const _: &[Version] = &[
        Version::Latest,
        Version::Branch(""),
        Version::Tag(""),
        Version::Commit(""),
    ];

    const _: fn(Progress) = |progress| match progress {
        Progress::Received {
            elements, bytes, ..
        } => {
            let _: (usize, u64) = (elements, bytes);
        }
        Progress::Retrying { cause, delay, .. } => {
            let _: (&Error, Duration) = (cause, delay);
        }
        _ => {}
    };
}
