//! The ten projects into which the OMG divides the standard library, and which of them has an element.

use crate::{Class, Id};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum StandardProject {
    Semantic,
    DataType,
    Function,
    Systems,
    Analysis,
    CauseAndEffect,
    Geometry,
    Metadata,
    QuantitiesAndUnits,
    RequirementDerivation,
}

use StandardProject::*;

/// Each project with the name in its IRI, and its folder in the OMG's release.
#[rustfmt::skip]
const PROJECTS: [(StandardProject, &str, &str); 10] = [
    (Semantic, "Semantic-Library", "Kernel Libraries/Kernel Semantic Library"),
    (DataType, "Data-Type-Library", "Kernel Libraries/Kernel Data Type Library"),
    (Function, "Function-Library", "Kernel Libraries/Kernel Function Library"),
    (Systems, "Systems-Library", "Systems Library"),
    (Analysis, "Analysis-Domain-Library", "Domain Libraries/Analysis"),
    (CauseAndEffect, "Cause-and-Effect-Domain-Library", "Domain Libraries/Cause and Effect"),
    (Geometry, "Geometry-Domain-Library", "Domain Libraries/Geometry"),
    (Metadata, "Metadata-Domain-Library", "Domain Libraries/Metadata"),
    (QuantitiesAndUnits, "Quantities-and-Units-Domain-Library", "Domain Libraries/Quantities and Units"),
    (RequirementDerivation, "Requirement-Derivation-Domain-Library", "Domain Libraries/Requirement Derivation"),
];

impl StandardProject {
    fn of_package(package: &str, is_kerml: bool) -> Self {
        match package {
            "Collections" | "ScalarValues" | "VectorValues" => DataType,
            _ if is_kerml && package.ends_with("Functions") => Function,
            _ if is_kerml => Semantic,
            "AnalysisTooling"
            | "SampledFunctions"
            | "StateSpaceRepresentation"
            | "TradeStudies" => Analysis,
            "CausationConnections" | "CauseAndEffect" => CauseAndEffect,
            "ShapeItems" | "SpatialItems" => Geometry,
            "DerivationConnections" | "RequirementDerivation" => RequirementDerivation,
            "Calculations" | "Metadata" => Systems,
            _ if package.ends_with("Metadata") => Metadata,
            "MeasurementReferences"
            | "Quantities"
            | "SI"
            | "SIPrefixes"
            | "Time"
            | "USCustomaryUnits" => QuantitiesAndUnits,
            _ if package.starts_with("ISQ") || package.ends_with("Calculations") => {
                QuantitiesAndUnits
            }
            _ => Systems,
        }
    }

    pub fn is_of_kerml(self) -> bool {
        self < Systems
    }

    #[cfg(feature = "xmi")]
    pub fn folder(self) -> &'static str {
        PROJECTS[self as usize].2
    }

    /// The IRI by which a manifest uses it.
    #[cfg(feature = "archive")]
    pub fn resource(self) -> String {
        let language = if self.is_of_kerml() { "KerML" } else { "SysML" };
        let name = PROJECTS[self as usize].1;
        format!("https://www.omg.org/spec/{language}/20250201/{name}.kpar")
    }

    /// Whether `resource` stands for one of them, in any version. The OMG's own manifests leave `Domain` out.
    #[cfg(feature = "archive")]
    pub fn is_named_by(resource: &str) -> bool {
        let essence = |name: &str| {
            let name = name.to_ascii_lowercase();
            let words = name.trim_end_matches(".kpar").split(['-', '_']);
            String::from_iter(words.filter(|it| !matches!(*it, "kernel" | "sysml" | "domain")))
        };
        let name = essence(resource.rsplit(['/', ':']).next().unwrap_or_default());
        (resource.contains("omg.org/spec/") || resource.starts_with("urn:kpar:"))
            && PROJECTS.iter().any(|it| essence(it.1) == name)
    }
}

/// Where an element of the standard library is declared.
#[cfg_attr(not(feature = "xmi"), expect(dead_code))]
pub(crate) struct Home {
    pub project: StandardProject,
    /// Its file is named after this.
    pub package: &'static str,
    pub class: Class,
}

/// The home of the library's element with this id.
pub(crate) fn home_of(id: Id<'_>) -> Option<Home> {
    let (outline, number) = super::find(id)?;
    let package = outline.package_of(number);
    Some(Home {
        project: StandardProject::of_package(package.name, package.path.starts_with("KerML/")),
        package: package.name,
        class: outline.entry(number).class,
    })
}
