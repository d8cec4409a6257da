//! Building and editing.
//!
//! Every edit happens in a [`Transaction`]. It is checked against the metamodel here, [`apply`] then
//! makes it, and the journal remembers how to undo it.
//!
//! Invariant: after a transaction that fails, the model is what it was before, down to its
//! revision.

mod apply;
mod assign;
#[cfg(feature = "text")]
pub(crate) mod authoring;
mod new_value;

use std::fmt;

use uuid::Uuid;

use self::assign::Mode;
pub use self::new_value::NewValue;
use crate::base::metamodel::Declaration;
use crate::semantics::{Node, OwnedAs, ownership};
use crate::store::{Journal, Stored};
use crate::{Class, Error, ErrorKind, Id, Model, Property};

/// Edits that take effect together or not at all. [`Model::transaction`] gives one.
///
/// Each method does what the one of [`Model`] with the same name does. One that refuses its
/// arguments has changed nothing. After [`ErrorKind::OutOfMemory`] or [`ErrorKind::Limit`] it may
/// be half done, so return such an error, which undoes it.
pub struct Transaction<'m> {
    model: &'m mut Model,
    journal: Journal,
    /// The revision to return to, until the transaction has succeeded.
    revision_before: Option<u64>,
}

/// Runs `edits`, and undoes them all if they fail or panic.
pub(crate) fn run<T, E: From<Error>>(
    model: &mut Model,
    edits: impl FnOnce(&mut Transaction<'_>) -> Result<T, E>,
) -> Result<T, E> {
    let mut transaction = Transaction {
        journal: Journal::new(model.store()),
        revision_before: Some(model.revision()),
        model,
    };
    let result = edits(&mut transaction)?;
    transaction.commit()?;
    Ok(result)
}

impl Transaction<'_> {
    /// The model with the edits so far.
    pub fn model(&self) -> &Model {
        self.model
    }

    /// See [`Model::create`].
    pub fn create(&mut self, class: Class) -> Result<Uuid, Error> {
        let id = Uuid::new_v4();
        self.create_with_id(class, id)?;
        Ok(id)
    }

    /// See [`Model::create_with_id`].
    pub fn create_with_id<'a>(&mut self, class: Class, id: impl Into<Id<'a>>) -> Result<(), Error> {
        let id = id.into();
        if class.is_abstract() {
            return Err(refusal(format!("{class} is abstract")));
        }
        if self.model.get(id).is_some() {
            return Err(refusal(format!(
                "there already is an element with the id `{id}`"
            )));
        }
        self.model
            .context_mut()
            .add_row(&mut self.journal, class, id)
    }

    /// See [`Model::set`].
    pub fn set<'a>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.change(id.into(), property, &[value.into()], Mode::Replace)
    }

    /// See [`Model::set_all`].
    pub fn set_all<'a, V: Into<NewValue<'a>>>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        values: impl IntoIterator<Item = V>,
    ) -> Result<(), Error> {
        let values: Vec<_> = values.into_iter().map(Into::into).collect();
        self.change(id.into(), property, &values, Mode::Replace)
    }

    /// See [`Model::clear`].
    pub fn clear<'a>(&mut self, id: impl Into<Id<'a>>, property: Property) -> Result<(), Error> {
        self.change(id.into(), property, &[], Mode::Replace)
    }

    /// See [`Model::append`].
    pub fn append<'a>(
        &mut self,
        id: impl Into<Id<'a>>,
        property: Property,
        value: impl Into<NewValue<'a>>,
    ) -> Result<(), Error> {
        self.change(id.into(), property, &[value.into()], Mode::Append)
    }

    /// See [`Model::add_member`].
    pub fn add_member<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        class: Class,
    ) -> Result<Uuid, Error> {
        let namespace = namespace.into();
        let is_feature_of_type = class.is_featured() && self.existing(namespace)?.is_a(Class::Type);
        let membership = if is_feature_of_type {
            Class::FeatureMembership
        } else {
            Class::OwningMembership
        };
        self.add_member_through(namespace, membership, class)
    }

    /// See [`Model::add_member_through`].
    pub fn add_member_through<'a>(
        &mut self,
        namespace: impl Into<Id<'a>>,
        membership: Class,
        class: Class,
    ) -> Result<Uuid, Error> {
        if !membership.is_a(Class::OwningMembership) || class.is_abstract() {
            return Err(refusal(format!("{membership} cannot own a new {class}")));
        }
        new_value::check_class(membership, Property::Target, class)?;
        let membership_id = self.add_relationship(namespace, membership)?;
        let member_id = self.create(class)?;
        self.append(membership_id, Property::OwnedRelatedElement, member_id)?;
        self.set(member_id, Property::OwningRelationship, membership_id)?;
        Ok(member_id)
    }

    /// See [`Model::add_relationship`].
    pub fn add_relationship<'a>(
        &mut self,
        source: impl Into<Id<'a>>,
        class: Class,
    ) -> Result<Uuid, Error> {
        let source = source.into();
        let source_declaration = match class.effective(Property::Source) {
            Some(declaration) if class.is_a(Class::Relationship) => declaration,
            _ => return Err(refusal(format!("{class} is not a relationship"))),
        };
        if let Some(source_class) = self.existing(source)?.class() {
            new_value::check_class(class, Property::Source, source_class)?;
        }
        let relationship = self.create(class)?;
        if !source_declaration.is_derived() {
            self.set(relationship, Property::Source, source)?;
        }
        self.list_relationships(source)?;
        self.append(source, Property::OwnedRelationship, relationship)?;
        self.set(relationship, Property::OwningRelatedElement, source)?;
        Ok(relationship)
    }

    /// Runs several edits, and undoes them if they fail, so that a caller may go on after the error.
    #[cfg(feature = "text")]
    pub(crate) fn all_or_nothing<T>(
        &mut self,
        edits: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let savepoint = self.journal.savepoint(self.model.store());
        let outcome = edits(self);
        if outcome.is_err() && self.journal.has_entries_since(savepoint) {
            self.journal
                .undo_to(savepoint, self.model.context_mut().dataset_mut());
        }
        outcome
    }

    /// In a file with only back-pointers, makes `owner` list its relationships. A new one would
    /// otherwise come before them, in a list that leaves them out.
    fn list_relationships(&mut self, owner: Id<'_>) -> Result<(), Error> {
        let node = self.existing(owner)?;
        if node.supplied(Property::OwnedRelationship).is_some() {
            return Ok(());
        }
        let row_id = node.row_id();
        let list = Class::Element.effective(Property::OwnedRelationship);
        let list = list.expect("every element has this property");
        let ids = &node.store().ids;
        let owned = ownership::owned_links(node, OwnedAs::Relationship).into_iter();
        let owned: Vec<String> = owned.map(|link| ids.id(link).to_string()).collect();
        for id in &owned {
            let context = self.model.context_mut();
            let values = [NewValue::Reference(id.into())];
            apply::change(
                context,
                &mut self.journal,
                row_id,
                list,
                &values,
                Mode::Append,
            )?;
        }
        Ok(())
    }

    /// See [`Model::remove`].
    pub fn remove<'a>(&mut self, id: impl Into<Id<'a>>) -> Result<usize, Error> {
        let top = with_owning_membership(self.existing(id.into())?);
        let row_id = top.row_id();
        apply::remove(self.model.context_mut(), &mut self.journal, row_id)
    }

    /// Checks a change of one property, and then makes it.
    fn change(
        &mut self,
        id: Id<'_>,
        property: Property,
        values: &[NewValue<'_>],
        mode: Mode,
    ) -> Result<(), Error> {
        let node = self.existing(id)?;
        let declaration = check_values(node, property, values)
            .map_err(|error| error.about(Some(id.to_string()), None))?;
        if mode == Mode::Append && !declaration.is_many() {
            return Err(refusal(format!(
                "`{}` holds one value, so set it",
                declaration.property()
            )));
        }
        let row_id = node.row_id();
        let context = self.model.context_mut();
        apply::change(
            context,
            &mut self.journal,
            row_id,
            declaration,
            values,
            mode,
        )
    }

    fn existing(&self, id: Id<'_>) -> Result<Node<'_>, Error> {
        let node = self.model.context().find(id);
        node.ok_or_else(|| {
            Error::new(
                ErrorKind::UnknownName,
                format!("no element has the id `{id}`"),
            )
        })
    }

    /// Keeps the edits. Garbage is collected only now, since the journal refers to the rows by
    /// their numbers.
    fn commit(&mut self) -> Result<(), Error> {
        if !self.journal.is_empty() {
            self.model.context_mut().collect_garbage()?;
        }
        self.revision_before = None;
        Ok(())
    }
}

/// Undoes the edits, unless they were committed.
impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        let Some(revision) = self.revision_before else {
            return;
        };
        if !self.journal.is_empty() {
            self.journal
                .undo_all(self.model.context_mut().dataset_mut());
        }
        self.model.return_to_revision(revision);
    }
}

impl fmt::Debug for Transaction<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Transaction")
            .field("model", &self.model)
            .finish_non_exhaustive()
    }
}

/// The membership that exists only to own `member`, or else the member itself.
fn with_owning_membership(member: Node<'_>) -> Node<'_> {
    if let Some((container, OwnedAs::RelatedElement)) = member.container()
        && container.is_a(Class::Membership)
        && container
            .contents()
            .all(|content| content == member || content.is_owned_relationship())
    {
        return container;
    }
    member
}

/// The declaration of `property` for this element, if that is stored and can take these values.
fn check_values(
    node: Node,
    property: Property,
    values: &[NewValue<'_>],
) -> Result<&'static Declaration, Error> {
    let class = node.tag().effective_class();
    let Some(declaration) = class.effective(property) else {
        return Err(refusal(format!(
            "{} has no property `{property}`",
            node.class_name()
        )));
    };
    if declaration.is_derived() {
        return Err(refusal(format!(
            "`{property}` is derived in {class}, and follows from other properties"
        )));
    }
    if values.len() > 1 && !declaration.is_many() {
        return Err(refusal(format!(
            "`{property}` holds only one value in {class}"
        )));
    }
    for value in values {
        value.check(node.context(), class, declaration)?;
    }
    Ok(declaration)
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::InvalidEdit, message)
}

#[cfg(test)]
mod tests {
    use crate::{Class, Model, Property};

    #[test]
    fn failed_transactions_do_not_pile_up_garbage() {
        let mut model = Model::new();
        let package = model.create(Class::Package).unwrap();
        let long_name = "n".repeat(10_000);
        for _ in 0..100 {
            let refused = model.transaction(|edits| {
                edits.set(package, Property::DeclaredName, long_name.as_str())?;
                edits.set(package, Property::DeclaredName, 1)
            });
            assert!(refused.is_err());
        }
        assert!(model.store().size() < long_name.len());
    }
}
