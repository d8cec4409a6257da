namespace Sysmlio;

/// <summary>What is known of an element that the model refers to and lacks.</summary>
internal sealed record UnresolvedTarget(Guid Id, string? IdText, string? LibraryName, string DisplayName);

/// <summary>A reference to an element, which the model may lack.</summary>
/// <typeparam name="T">The metaclass that the metamodel asks for.</typeparam>
/// <remarks>Two are equal if they lead to the same element, or out of the model to the same id.</remarks>
public sealed class Reference<T> : IEquatable<Reference<T>>
    where T : class, Element
{
    private readonly UnresolvedTarget? unresolved;

    internal Reference(Element element) => AnyElement = element;

    internal Reference(UnresolvedTarget target) => unresolved = target;

    /// <summary>The element, if the model has it and it is a <typeparamref name="T"/>.</summary>
    public T? Element => AnyElement as T;

    /// <summary>The element, whatever its metaclass, if the model has it.</summary>
    public Element? AnyElement { get; }

    /// <summary>Whether the model has the element.</summary>
    public bool IsResolved => unresolved is null;

    /// <summary>The id that it names, as <see cref="Element.Id"/> gives it.</summary>
    public Guid Id => unresolved?.Id ?? AnyElement!.Id;

    /// <summary>The id as it was written. A reference by name alone has none.</summary>
    public string? IdText => unresolved is null ? AnyElement!.IdText : unresolved.IdText;

    /// <summary>The qualified name of the standard library's element, if it leads out of the model to one.</summary>
    public string? LibraryName => unresolved?.LibraryName;

    /// <summary>The element's <see cref="Element.DisplayName"/>, or else its library name or its id.</summary>
    public string DisplayName => unresolved?.DisplayName ?? AnyElement!.DisplayName;

    // A reference by name alone has no id to compare.
    private object Identity =>
        AnyElement ?? (object)(unresolved!.IdText is null ? unresolved.DisplayName : unresolved.Id);

    /// <summary>Whether both lead to the same place.</summary>
    public static bool operator ==(Reference<T>? left, Reference<T>? right) => Equals(left, right);

    /// <summary>Whether they lead to different places.</summary>
    public static bool operator !=(Reference<T>? left, Reference<T>? right) => !Equals(left, right);

    /// <inheritdoc/>
    public bool Equals(Reference<T>? other) => Identity.Equals(other?.Identity);

    /// <inheritdoc/>
    public override bool Equals(object? obj) => Equals(obj as Reference<T>);

    /// <inheritdoc/>
    public override int GetHashCode() => Identity.GetHashCode();

    /// <inheritdoc/>
    public override string ToString() => DisplayName;
}

/// <summary>Helps with lists of references.</summary>
public static class References
{
    /// <summary>The elements that the model has, and that are of the metaclass that the metamodel asks for.</summary>
    public static IEnumerable<T> Resolved<T>(this IEnumerable<Reference<T>> references)
        where T : class, Element =>
        references.Select(reference => reference.Element).OfType<T>();
}
