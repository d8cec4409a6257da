//! What a name that does not resolve may have meant.

use std::borrow::Cow;

use super::super::inheritance::Through;
use super::{Access, Found, Number, Resolver, Site, Wish};
use crate::semantics::notation::write_name;
use crate::{Property, suggest};

/// The library's packages whose import people forget most.
const COMMON_PACKAGES: [&str; 3] = ["ScalarValues", "ISQ", "SI"];

impl<'m> Resolver<'m> {
    /// A name to write in place of `text`, which was looked for in `namespace` or else around the site.
    pub(super) fn suggest(
        &mut self,
        site: &Site,
        namespace: Option<Number>,
        text: &'m str,
    ) -> Found<Option<String>> {
        let looks_outwards = namespace.is_none() && site.looks_outwards;
        // An import of `ScalarValue::*` means the package, although that has a member of this name.
        let is_near_package =
            site.import.is_some() && suggest(text, self.query.outline_package_names()).is_some();
        if looks_outwards
            && !is_near_package
            && let Some(elsewhere) = self.same_name_elsewhere(site, text)?
        {
            return Ok(Some(elsewhere));
        }
        let mut bindings = Vec::new();
        let mut scope = namespace.or(site.start);
        while let Some(namespace) = scope {
            bindings.extend(self.query.relationships(namespace).iter());
            // Past the limits there is only no suggestion.
            let inherited = self.ask(|query| query.inherited(namespace, Through::All));
            bindings.extend(inherited.unwrap_or_default().iter());
            let imported = self.ask(|query| query.imported(namespace));
            bindings.extend(imported.unwrap_or_default().iter());
            scope = self.parent_namespace(namespace).filter(|_| looks_outwards);
        }
        let mut names: Vec<Cow<str>> = Vec::new();
        if looks_outwards {
            let mut globals: Vec<_> = self.globals.values().flatten().copied().collect();
            crate::base::sorting::sort(&mut globals);
            bindings.extend(globals);
            for name in self.query.outline_package_names() {
                names.push(Cow::Borrowed(name));
            }
        }
        // The last of equally near names wins, so the innermost come last.
        for binding in bindings.into_iter().rev() {
            if self.fits(binding, crate::Class::Namespace) {
                names.extend(self.names(binding)?.into_iter().flatten());
            }
        }
        let others = names
            .iter()
            .map(|name| &**name)
            .filter(|&name| name != text);
        Ok(suggest(text, others).map(|name| {
            let mut written = String::new();
            write_name(name, &mut written);
            written
        }))
    }

    /// The qualified name of an element that has this very name in a package that is not imported.
    fn same_name_elsewhere(&mut self, site: &Site, text: &'m str) -> Found<Option<String>> {
        let wish = Wish {
            name: self.name_id(text.into()),
            class: site.class,
        };
        let mut tops: Vec<_> = self.globals.values().flatten().copied().collect();
        crate::base::sorting::sort(&mut tops);
        for top in tops {
            if let Some(package) = self.member(top)
                && let Some(binding) = self.owned_at_any_depth(package, wish)?
                && let Some(member) = self.member(binding).filter(|_| !site.is_redefinition)
                && let Some(name) = self.ask(|query| query.qualified_name(member))?
            {
                return Ok(Some(name.into_owned()));
            }
        }
        for name in COMMON_PACKAGES {
            if let Some(package) = self.query.outline_package(name)
                && (self.any_member(site, package, wish, Access::Public, None)?).is_some()
            {
                let mut written = format!("{name}::");
                write_name(text, &mut written);
                return Ok(Some(written));
            }
        }
        Ok(None)
    }

    /// Its name, or else its short name.
    pub(super) fn any_name(&mut self, element: Number) -> Found<Option<Cow<'m, str>>> {
        match self.ask(|query| query.name(element, Property::Name))? {
            Some(name) => Ok(Some(name)),
            None => self.ask(|query| query.name(element, Property::ShortName)),
        }
    }
}
