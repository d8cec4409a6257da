// The options and the results of a check, with the keys that every front end shares.

using System.Text.Json.Serialization;

namespace Sysmlio;

/// <summary>How serious a finding is.</summary>
[JsonConverter(typeof(JsonStringEnumConverter<Severity>))]
public enum Severity
{
    /// <summary>Something was repaired, or is kept without being understood.</summary>
    Warning,

    /// <summary>The model contradicts the metamodel or itself.</summary>
    Error,

    /// <summary>No fault: a rule could not be checked. Only <see cref="Report.Unchecked"/> has these.</summary>
    Note,
}

/// <summary>All occurrences of one kind of trouble, for one metaclass and property.</summary>
public sealed class Finding
{
    private readonly IReadOnlyList<Place>? places;
    private readonly IReadOnlyList<Occurrence>? occurrences;

    /// <summary>A stable name, such as <c>unresolved-reference</c> or that of a validation rule.</summary>
    public required string Code { get; init; }

    /// <summary>How serious it is.</summary>
    public Severity Severity { get; init; }

    /// <summary>What it means, for people.</summary>
    public required string Message { get; init; }

    /// <summary>The metaclass concerned.</summary>
    [JsonPropertyName("class")]
    public string? ClassName { get; init; }

    /// <summary>The key or property concerned.</summary>
    public string? Property { get; init; }

    /// <summary>How often it occurred.</summary>
    public long Count { get; init; }

    /// <summary>The ids of the first few elements.</summary>
    public required IReadOnlyList<string> Elements { get; init; }

    /// <summary>Where the first few stand, for a finding in text.</summary>
    // The generated reader sets a missing key to null.
    public IReadOnlyList<Place> Places { get => places ?? []; init => places = value; }

    /// <summary>For a validation rule, the first few elements with their names, messages and places.</summary>
    public IReadOnlyList<Occurrence> Occurrences { get => occurrences ?? []; init => occurrences = value; }

    /// <inheritdoc/>
    public override string ToString() => $"{Code}: {Message} ({Count})";
}

/// <summary>One element that a validation rule is about.</summary>
public sealed class Occurrence
{
    /// <summary>Its id.</summary>
    public string? Element { get; init; }

    /// <summary>Its qualified name, or that of the nearest element around it that has a name.</summary>
    public string? Name { get; init; }

    /// <summary>What is wrong there and how to mend it, or why the rule was not checked.</summary>
    public required string Message { get; init; }

    /// <summary>The statement that declares it, if it was read from text. Its text is the whole line.</summary>
    public Place? Place { get; init; }

    /// <inheritdoc/>
    public override string ToString() => $"{Name ?? Element}: {Message}";
}

/// <summary>A place in SysML or KerML text.</summary>
public sealed class Place
{
    /// <summary>The name of the file, or the URL.</summary>
    public string? Input { get; init; }

    /// <summary>The line from 1.</summary>
    public long Line { get; init; }

    /// <summary>The column from 1, in characters.</summary>
    public long Column { get; init; }

    /// <summary>What stands there.</summary>
    public required string Text { get; init; }

    /// <summary>What may have been meant.</summary>
    public string? Suggestion { get; init; }

    /// <inheritdoc/>
    public override string ToString() => $"{Input}:{Line}:{Column}: {Text}";
}

/// <summary>The result of <see cref="Model.Check"/>.</summary>
public sealed class Report
{
    private readonly IReadOnlyList<Finding>? uncheckedRules;
    private readonly IReadOnlyList<string>? notes;

    /// <summary>How many errors there are.</summary>
    public long Errors { get; init; }

    /// <summary>How many warnings there are.</summary>
    public long Warnings { get; init; }

    /// <summary>How many references lead into the standard library.</summary>
    public long LibraryReferences { get; init; }

    /// <summary>The errors and warnings.</summary>
    public required IReadOnlyList<Finding> Findings { get; init; }

    /// <summary>How often a rule could not be decided, mostly for lack of an element.</summary>
    public long NotChecked { get; init; }

    /// <summary>Those rules, each with its elements and the reasons.</summary>
    public IReadOnlyList<Finding> Unchecked { get => uncheckedRules ?? []; init => uncheckedRules = value; }

    /// <summary>That a file is of an older metamodel, or holds no element.</summary>
    public IReadOnlyList<string> Notes { get => notes ?? []; init => notes = value; }

    /// <inheritdoc/>
    public override string ToString() => $"errors: {Errors}, warnings: {Warnings}";
}

/// <summary>The flags of <c>sysmlio check</c>.</summary>
public sealed class CheckOptions
{
    /// <summary>Also runs the metamodel's validation rules.</summary>
    public bool Rules { get; init; }

    /// <summary>Makes a finding list every element, and not the first five.</summary>
    public bool All { get; init; }

    /// <summary>The codes of the findings to turn off.</summary>
    public IReadOnlyList<string> Allow { get; init; } = [];
}
