using System.Collections;
using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Text.Json;
using Sysmlio.Native;
using static Sysmlio.Native.Library;

namespace Sysmlio;

/// <summary>Elements that are linked to each other, and any API records that came with them.</summary>
/// <remarks>
/// Its data lies in native memory. Any number of threads may read and edit it at once, and each call sees an edit
/// whole or not at all. It is freed by <see cref="Dispose"/>, or else
/// some time after it and all its elements are out of use.
/// </remarks>
[SuppressMessage("Naming", "CA1710", Justification = "It has this name in every language.")]
public sealed partial class Model : IReadOnlyCollection<Element>, IDisposable
{
    // A rough size for the garbage collector: the tables that every model has, and a typical element.
    private const long BaseBytes = 128 << 10;
    private const long BytesPerElement = 128;

    private readonly NativeHandle handle;
    private readonly int indexLimit;
    private volatile int count;

    /// <summary>By index, the elements that have been asked for. It is made when the first one is.</summary>
    private ElementHandle?[]? elements;

    /// <summary>The same for added, implied and library elements, whose indexes lie beyond that array.</summary>
    private ConcurrentDictionary<uint, ElementHandle>? outerElements;

    /// <summary>The elements whose id is not a UUID, by the <see cref="Guid"/> that stands for it.</summary>
    private Dictionary<Guid, Element>? byNameBasedId;

    private volatile bool isDisposed;

    internal Model(NativeHandle handle)
    {
        this.handle = handle;
        sysmlio_model_count(handle, out var nativeCount).OrThrow();
        sysmlio_model_index_limit(handle, out var nativeLimit).OrThrow();
        (count, indexLimit) = (checked((int)nativeCount), checked((int)nativeLimit));
        handle.ReportMemory(BaseBytes + (BytesPerElement * count));
    }

    private delegate Status Question(NativeHandle model, out NativeValue value);

    private delegate Status QuestionAbout(NativeHandle model, string text, out NativeValue value);

    /// <summary>How many elements it has.</summary>
    public int Count
    {
        get
        {
            ObjectDisposedException.ThrowIf(isDisposed, this);
            return count;
        }
    }

    /// <summary>Whether it was loaded with <see cref="LoadOptions.Implied"/>.</summary>
    public bool Implied
    {
        get
        {
            sysmlio_model_implied(Handle, out var implied).OrThrow();
            return implied;
        }
    }

    /// <summary>Whether its input had a commit's changes, a <c>DataVersion</c> or a deletion.</summary>
    internal bool IsOutcomeOfChanges { get; init; }

    internal bool IsDisposed => isDisposed;

    // A handle stays open while any thread is in a call with it, so it cannot tell that the model was disposed of.
    internal NativeHandle Handle => isDisposed ? throw new ObjectDisposedException(GetType().FullName) : handle;

    /// <summary>The elements of a metaclass and its subclasses, in the order of reading.</summary>
    public IReadOnlyList<T> All<T>()
        where T : class, Element => All<T>(typeof(T).Name);

    /// <inheritdoc cref="All{T}()"/>
    /// <exception cref="UnknownNameException">There is no such metaclass.</exception>
    public IReadOnlyList<Element> All(string className) => All<Element>(className);

    /// <summary>The element with this <see cref="Element.Id"/>.</summary>
    public Element? Get(Guid id) =>
        Get(id.ToString())
        ?? LazyInitializer.EnsureInitialized(ref byNameBasedId, FindNameBasedIds).GetValueOrDefault(id);

    /// <summary>The element with this id, which need not be a UUID.</summary>
    public Element? Get(string id) => Ask(sysmlio_model_get, id).ToElement(this);

    /// <summary>The element with this qualified name, such as <c>Drone::'flight controller'</c>.</summary>
    /// <remarks>A name may lead through inheritance, imports and aliases, and into the standard library.</remarks>
    public Element? Find(string qualifiedName) => Ask(sysmlio_model_find, qualifiedName).ToElement(this);

    /// <summary>The element with this id, qualified name or unique name.</summary>
    /// <exception cref="UnknownNameException">
    /// There is none, or there are several. The message lists candidates.
    /// </exception>
    public Element Lookup(string idOrName) => Ask(sysmlio_model_lookup, idOrName).ToElement(this)!;

    /// <summary>
    /// The elements that have the text in their name, as their metaclass or at the start of their id, in any case.
    /// </summary>
    public IReadOnlyList<Element> Search(string text) => Ask(sysmlio_model_search, text).TakeElements<Element>(this);

    /// <summary>The elements whose owner is not in the model, and one of each ownership cycle.</summary>
    public IReadOnlyList<Element> Roots() => Ask(sysmlio_model_roots).TakeElements<Element>(this);

    /// <summary>
    /// The top of the model as an engineer thinks of it: the roots, with an unnamed root's members in its place.
    /// </summary>
    public IReadOnlyList<Element> Outline() => Ask(sysmlio_model_outline).TakeElements<Element>(this);

    /// <summary>How many elements have each metaclass, commonest first.</summary>
    public IReadOnlyDictionary<string, int> Counts() => Ask(sysmlio_model_counts)
        .TakeList((in NativeValue pair) => (pair.Items[0].Text.ToString(), (int)pair.Items[1].Integer))
        .ToDictionary();

    /// <summary>The distinct ids that are referred to and belong to no element of the model.</summary>
    public IReadOnlyList<string> Unresolved() => Decoding.Released(Ask(sysmlio_model_unresolved).ToTexts());

    /// <summary>What reading repaired, and what the model keeps without understanding it.</summary>
    public IReadOnlyList<Finding> Warnings() => Ask(sysmlio_model_warnings).TakeJson(ResultsJson.Default.FindingArray);

    /// <summary>The projects, branches, commits and other API records, as they were read.</summary>
    public IReadOnlyList<JsonElement> Records() =>
        Ask(sysmlio_model_records).TakeJson(ResultsJson.Default.JsonElementArray);

    /// <summary>The <c>.project.json</c> of each archive or folder that had one.</summary>
    public IReadOnlyList<JsonElement> Projects() =>
        Ask(sysmlio_model_projects).TakeJson(ResultsJson.Default.JsonElementArray);

    /// <summary>Finds what contradicts the metamodel or the model itself, beside the warnings of reading.</summary>
    /// <exception cref="UnknownNameException">An allowed code does not exist.</exception>
    public Report Check(CheckOptions? options = null) =>
        Calls.Check(Handle, options ?? new(), sarif: false).TakeJson(ResultsJson.Default.Report);

    /// <summary>The same check as a SARIF log, which lists every place.</summary>
    /// <exception cref="UnknownNameException">An allowed code does not exist.</exception>
    public JsonElement CheckAsSarif(CheckOptions? options = null) =>
        Calls.Check(Handle, options ?? new(), sarif: true).TakeJson(ResultsJson.Default.JsonElement);

    /// <summary>
    /// A row for each element of a metaclass and its subclasses, with what <see cref="Element.Get"/> gives.
    /// </summary>
    /// <param name="className">The metaclass.</param>
    /// <param name="columns">
    /// As for <c>sysmlio table</c>. By default they are <c>@id</c>, <c>@type</c>,
    /// <c>name</c>, <c>qualifiedName</c> and <c>owner</c>.
    /// </param>
    /// <param name="start">The position of the first row.</param>
    /// <param name="count">The most rows to give.</param>
    /// <exception cref="UnknownNameException">There is no such metaclass or column.</exception>
    public Table Table(
        string className = "Element", IEnumerable<string>? columns = null, int start = 0, int count = int.MaxValue)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(start);
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        var lists = Calls.Table(Handle, Calls.ClassKey(className), [.. columns ?? []], start, count)
            .TakeList((in NativeValue row) => row.Map((in NativeValue cell) => cell.ToObject(this)));
        return new Table { Columns = [.. lists[0].Cast<string>()], Rows = lists[1..] };
    }

    /// <summary>What <paramref name="newer"/> adds, removes and changes.</summary>
    public Diff Diff(Model newer, Matching matching = Matching.Id)
    {
        ArgumentNullException.ThrowIfNull(newer);
        sysmlio_model_diff(Handle, newer.Handle, matching.ToString().ToLowerInvariant(), out var value).OrThrow();
        return value.TakeJson(ResultsJson.Default.Diff);
    }

    /// <summary>The text of <c>sysmlio diff</c>, which is for people.</summary>
    public string DiffText(Model newer, Matching matching = Matching.Id)
    {
        ArgumentNullException.ThrowIfNull(newer);
        sysmlio_model_diff_text(Handle, newer.Handle, matching.ToString().ToLowerInvariant(), out var value).OrThrow();
        return Decoding.Released(value.Text.ToString());
    }

    /// <summary>The value of a feature in its context, or the reason why it has none.</summary>
    /// <param name="name">An id, or a path such as <c>drone.battery.mass</c>.</param>
    /// <exception cref="UnknownNameException">The name leads nowhere.</exception>
    public Evaluation Eval(string name) => Ask(sysmlio_model_eval, name).TakeJson(ResultsJson.Default.Evaluation);

    /// <summary>A parts list, or a table of requirements, connections or transitions.</summary>
    /// <exception cref="UnknownNameException">There is no such root or attribute.</exception>
    public Listing Report(ReportKind kind, ReportOptions? options = null) =>
        Calls.Report(Handle, kind.ToString().ToLowerInvariant(), options ?? new())
            .TakeJson(ResultsJson.Default.Listing);

    /// <summary>Every element, in the order of reading.</summary>
    public IEnumerator<Element> GetEnumerator() => All<Element>().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    /// <summary>
    /// Frees its memory now. Later use of it or of its elements throws <see cref="ObjectDisposedException"/>.
    /// </summary>
    public void Dispose()
    {
        isDisposed = true;
        handle.Dispose();
    }

    internal ElementHandle ElementOf(in NativeReference reference)
    {
        if (reference.Index >= indexLimit)
        {
            return LazyInitializer.EnsureInitialized(ref outerElements, () => new()).GetOrAdd(
                reference.Index,
                static (index, known) => Metaclasses.CreateHandle(known.ClassKey, known.Model, index),
                (reference.ClassKey, Model: this));
        }

        var all = elements
            ?? Interlocked.CompareExchange(ref elements, new ElementHandle?[indexLimit], null)
            ?? elements!;
        if (all[reference.Index] is { } known)
        {
            return known;
        }

        // Another thread may make one too, and both must give the same object.
        var made = Metaclasses.CreateHandle(reference.ClassKey, this, reference.Index);
        return Interlocked.CompareExchange(ref all[reference.Index], made, null) ?? made;
    }

    private T[] All<T>(string className)
        where T : class, Element
    {
        sysmlio_model_all(Handle, Calls.ClassKey(className), out var value).OrThrow();
        return value.TakeElements<T>(this);
    }

    private Dictionary<Guid, Element> FindNameBasedIds() => this
        .Where(element => element.IdText is { } text && !(Guid.TryParse(text, out var uuid) && uuid == element.Id))
        .ToDictionary(element => element.Id);

    private NativeValue Ask(Question question)
    {
        question(Handle, out var value).OrThrow();
        return value;
    }

    private NativeValue Ask(QuestionAbout question, string text)
    {
        question(Handle, text, out var value).OrThrow();
        return value;
    }
}
