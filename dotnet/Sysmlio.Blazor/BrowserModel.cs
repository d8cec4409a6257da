using System.Runtime.CompilerServices;
using System.Text.Json;
using System.Text.Json.Serialization.Metadata;
using Microsoft.AspNetCore.Components;
using Microsoft.JSInterop;

namespace Sysmlio.Blazor;

/// <summary>A model that lies in a Worker of the user's browser, and is asked for a part at a time.</summary>
/// <remarks>
/// Its bytes never pass through .NET. Dispose of it, or else it stays until the page is left. It cannot be loaded while
/// a page is being prerendered.
/// </remarks>
public sealed class BrowserModel : IAsyncDisposable
{
    private const int DefaultPageSize = 100;

    private readonly Session session;

    private BrowserModel(Session session, int count, bool implied) =>
        (this.session, Count, Implied) = (session, count, implied);

    /// <summary>How many elements it has.</summary>
    public int Count { get; }

    /// <summary>Whether it was loaded with <see cref="LoadOptions.Implied"/>.</summary>
    public bool Implied { get; }

    /// <summary>Has the browser fetch a URL, and load it while it arrives.</summary>
    /// <param name="js">The page's runtime.</param>
    /// <param name="url">It may be relative to the page's base.</param>
    /// <param name="headers">Headers for the request, such as <c>Authorization</c>.</param>
    /// <param name="options">Limits, whether to skip derived values, and whether to show what is implied.</param>
    /// <param name="progress">Is told how far the load has come, now and then and at its end.</param>
    /// <param name="cancellationToken">Ends the load, and frees its memory.</param>
    /// <exception cref="SysmlException">The URL cannot be fetched, or what it gives cannot be read.</exception>
    public static Task<BrowserModel> LoadAsync(
        IJSRuntime js,
        string url,
        IReadOnlyDictionary<string, string>? headers = null,
        LoadOptions? options = null,
        IProgress<LoadProgress>? progress = null,
        CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(url);
        headers ??= new Dictionary<string, string>();
        return LoadAsync(js, "loadUrl", [url, headers], options, progress, cancellationToken);
    }

    /// <summary>
    /// Loads the files that were chosen in an <c>&lt;input type="file"&gt;</c> as one model, and clears the choice.
    /// </summary>
    /// <exception cref="SysmlException">A file cannot be read.</exception>
    /// <exception cref="ArgumentException">No file is chosen.</exception>
    public static Task<BrowserModel> LoadAsync(
        IJSRuntime js,
        ElementReference fileInput,
        LoadOptions? options = null,
        IProgress<LoadProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        LoadAsync(js, "loadFiles", [fileInput], options, progress, cancellationToken);

    /// <summary>How many elements have each metaclass, commonest first.</summary>
    public async Task<IReadOnlyDictionary<string, int>> CountsAsync(CancellationToken cancellationToken = default) =>
        (await AskForArrayAsync("counts", [], cancellationToken))
            .ToDictionary(pair => pair[0].GetString()!, pair => pair[1].GetInt32());

    /// <summary>A page of the elements of a metaclass and its subclasses, in the order of reading.</summary>
    /// <exception cref="UnknownNameException">There is no such metaclass.</exception>
    public Task<ElementPage> AllAsync(
        string className = "Element",
        int start = 0,
        int count = DefaultPageSize,
        CancellationToken cancellationToken = default) =>
        AskForPageAsync("all", className, start, count, cancellationToken);

    /// <summary>
    /// A page of the elements that have the text in their name, as their metaclass or at the start of their id.
    /// </summary>
    public Task<ElementPage> SearchAsync(
        string text, int start = 0, int count = DefaultPageSize, CancellationToken cancellationToken = default) =>
        AskForPageAsync("search", text, start, count, cancellationToken);

    /// <summary>
    /// A page of what an engineer would list inside an element, or without one at the top of the model.
    /// </summary>
    public Task<ElementPage> OutlineAsync(
        ElementInfo? parent = null,
        int start = 0,
        int count = DefaultPageSize,
        CancellationToken cancellationToken = default) =>
        AskForPageAsync("outline", parent is null ? null : AddressOf(parent), start, count, cancellationToken);

    /// <summary>The element with this id, qualified name or unique name.</summary>
    /// <exception cref="UnknownNameException">
    /// There is none, or there are several. The message lists candidates.
    /// </exception>
    public Task<ElementInfo> LookupAsync(string idOrName, CancellationToken cancellationToken = default) =>
        AskAsync("lookup", [idOrName], AnswersJson.Default.ElementInfo, cancellationToken);

    /// <summary>A property or an unknown key by its name in the file, such as <c>declaredName</c>.</summary>
    /// <returns>
    /// Null, <see cref="NotAvailable"/>, a <see cref="bool"/>, <see cref="double"/>, <see cref="string"/>,
    /// <see cref="ElementInfo"/> or <see cref="JsonElement"/>, or an array of these. A whole number past 2⁵³ is a
    /// <see cref="System.Numerics.BigInteger"/>.
    /// </returns>
    /// <exception cref="UnknownNameException">It has no such property or key.</exception>
    public async Task<object?> GetAsync(
        ElementInfo element, string name, CancellationToken cancellationToken = default) =>
        Values.Decode(
            await AskAsync("get", [AddressOf(element), name], ResultsJson.Default.JsonElement, cancellationToken));

    /// <summary>
    /// Every property of an element's metaclass and then its unknown keys, as <see cref="GetAsync"/> gives them.
    /// </summary>
    /// <remarks>A redefined property stands once, under the name that this metaclass has for it.</remarks>
    public async Task<IReadOnlyDictionary<string, object?>> PropertiesAsync(
        ElementInfo element, CancellationToken cancellationToken = default) =>
        (await AskForArrayAsync("properties", [AddressOf(element)], cancellationToken))
            .ToDictionary(pair => pair[0].GetString()!, pair => Values.Decode(pair[1]));

    /// <summary>An element's declaration with all that is inside it, as SysML or else KerML text.</summary>
    /// <exception cref="UnknownNameException">Text does not declare it by itself, as with a membership.</exception>
    public async Task<string> ToTextAsync(ElementInfo element, CancellationToken cancellationToken = default) =>
        (await AskAsync("toText", [AddressOf(element)], ResultsJson.Default.JsonElement, cancellationToken))
            .GetString()!;

    /// <summary>A page of rows, one for each element of a metaclass and its subclasses.</summary>
    /// <remarks>
    /// The columns are those of <c>sysmlio table</c>. Cells are as in <see cref="GetAsync"/>.
    /// </remarks>
    /// <exception cref="UnknownNameException">There is no such metaclass or column.</exception>
    public async Task<Table> TableAsync(
        string className,
        IEnumerable<string> columns,
        int start = 0,
        int count = DefaultPageSize,
        CancellationToken cancellationToken = default)
    {
        string[] names = [.. columns];
        if (names.Length == 0)
        {
            throw new ArgumentException("a table needs at least one column", nameof(columns));
        }

        var rows = await AskForArrayAsync("table", [className, names, start, count], cancellationToken);
        return new Table { Columns = names, Rows = Array.ConvertAll(rows, Values.DecodeAll) };
    }

    /// <inheritdoc cref="Model.Eval"/>
    public Task<Evaluation> EvalAsync(string name, CancellationToken cancellationToken = default) =>
        AskAsync("eval", [name], ResultsJson.Default.Evaluation, cancellationToken);

    /// <inheritdoc cref="Model.Report"/>
    public Task<Listing> ReportAsync(
        ReportKind kind, ReportOptions? options = null, CancellationToken cancellationToken = default)
    {
        options ??= new();
        string[][] names = [[.. options.Attribute], [.. options.Sum]];
        object?[] arguments =
            [kind.ToString().ToLowerInvariant(), options.Root, names[0], names[1], options.Unsatisfied];
        return AskAsync("report", arguments, ResultsJson.Default.Listing, cancellationToken);
    }

    /// <summary>Finds what contradicts the metamodel or the model itself, beside the warnings of reading.</summary>
    public Task<Report> CheckAsync(CancellationToken cancellationToken = default) =>
        CheckAsync(new CheckOptions(), cancellationToken);

    /// <inheritdoc cref="Model.Check"/>
    public Task<Report> CheckAsync(CheckOptions options, CancellationToken cancellationToken = default)
    {
        ArgumentNullException.ThrowIfNull(options);
        object?[] arguments = [options.Rules, options.All, options.Allow.ToArray()];
        return AskAsync("check", arguments, ResultsJson.Default.Report, cancellationToken);
    }

    /// <inheritdoc cref="Model.CheckAsSarif"/>
    public Task<JsonElement> CheckAsSarifAsync(
        CheckOptions? options = null, CancellationToken cancellationToken = default)
    {
        options ??= new();
        object?[] arguments = [options.Rules, options.Allow.ToArray()];
        return AskAsync("checkAsSarif", arguments, ResultsJson.Default.JsonElement, cancellationToken);
    }

    /// <summary>What reading repaired, and what the model keeps without understanding it.</summary>
    public async Task<IReadOnlyList<Finding>> WarningsAsync(CancellationToken cancellationToken = default) =>
        await AskAsync("warnings", [], ResultsJson.Default.FindingArray, cancellationToken);

    /// <summary>The projects, branches, commits and other API records.</summary>
    public async Task<IReadOnlyList<JsonElement>> RecordsAsync(CancellationToken cancellationToken = default) =>
        await AskForArrayAsync("records", [], cancellationToken);

    /// <summary>The <c>.project.json</c> of each archive that had one.</summary>
    public async Task<IReadOnlyList<JsonElement>> ProjectsAsync(CancellationToken cancellationToken = default) =>
        await AskForArrayAsync("projects", [], cancellationToken);

    /// <summary>An object of the program's own classes for each element, a batch at a time.</summary>
    /// <param name="bridge">The classes.</param>
    /// <param name="includeDerived">Also sets the derived properties that the input supplied. None is computed.</param>
    /// <param name="batchSize">The most objects that are made before the page gets its turn again.</param>
    /// <param name="cancellationToken">Ends the work with an <see cref="OperationCanceledException"/>.</param>
    /// <exception cref="SysmlException">A metaclass has no class, or a value does not fit its property.</exception>
    public async IAsyncEnumerable<IReadOnlyList<T>> ToObjectsAsync<T>(
        Bridge<T> bridge,
        bool includeDerived = false,
        int batchSize = 500,
        [EnumeratorCancellation] CancellationToken cancellationToken = default)
        where T : class
    {
        ArgumentNullException.ThrowIfNull(bridge);
        ArgumentOutOfRangeException.ThrowIfNegativeOrZero(batchSize);
        for (var (start, hasMore) = (0L, true); hasMore; start += batchSize)
        {
            // The reply comes from the Worker in a task of its own, so waiting for it always yields.
            var batch = await AskAsync("objectBatch", [start, batchSize, includeDerived], cancellationToken);
            var objects = new List<T>();
            hasMore = bridge.Fill(batch.Span, objects);
            if (objects.Count > 0)
            {
                yield return objects;
            }
        }
    }

    /// <summary>
    /// Frees the model. Open questions are cancelled, and later ones throw <see cref="ObjectDisposedException"/>.
    /// </summary>
    public ValueTask DisposeAsync() => session.DisposeAsync();

    private static async Task<BrowserModel> LoadAsync(
        IJSRuntime js,
        string method,
        object[] source,
        LoadOptions? options,
        IProgress<LoadProgress>? progress,
        CancellationToken cancellationToken)
    {
        ArgumentNullException.ThrowIfNull(js);
        cancellationToken.ThrowIfCancellationRequested();
        using var listener = progress is null ? null : DotNetObjectReference.Create(new ProgressListener(progress));
        var session = await Session.StartAsync(js, cancellationToken);
        try
        {
            object?[] arguments = [.. source, ToJavaScript(options), listener];
            var reply = await session.CallAsync(method, arguments, cancellationToken);
            var count = JsonSerializer.Deserialize(reply.Span, AnswersJson.Default.Int32);
            return new BrowserModel(session, count, options?.Implied ?? false);
        }
        catch
        {
            await session.DisposeAsync();
            throw;
        }
    }

    /// <summary>The npm package's options, in which a limit that is not set must be absent.</summary>
    private static Dictionary<string, object> ToJavaScript(LoadOptions? options)
    {
        var limits = new Dictionary<string, long?>
        {
            ["maxDepth"] = options?.MaxDepth,
            ["maxElementBytes"] = options?.MaxElementBytes,
            ["maxElements"] = options?.MaxElements,
            ["maxArchiveEntries"] = options?.MaxArchiveEntries,
            ["maxUnpackedBytes"] = options?.MaxUnpackedBytes,
        };
        return new()
        {
            ["skipDerived"] = options?.SkipDerived ?? false,
            ["implied"] = options?.Implied ?? false,
            ["limits"] = limits.Where(limit => limit.Value is not null).ToDictionary(),
        };
    }

    /// <summary>The id lets the Worker tell an element of another model from its own with that index.</summary>
    private static object?[] AddressOf(ElementInfo element) => element is { Index: { } index }
        ? [index, element.Id]
        : throw new ArgumentException("the model does not have this element", nameof(element));

    private Task<ElementPage> AskForPageAsync(
        string question, object? about, int start, int count, CancellationToken cancellationToken)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(start);
        ArgumentOutOfRangeException.ThrowIfNegative(count);
        return AskAsync(question, [about, start, count], AnswersJson.Default.ElementPage, cancellationToken);
    }

    private Task<JsonElement[]> AskForArrayAsync(
        string question, object?[] arguments, CancellationToken cancellationToken) =>
        AskAsync(question, arguments, ResultsJson.Default.JsonElementArray, cancellationToken);

    private async Task<T> AskAsync<T>(
        string question, object?[] arguments, JsonTypeInfo<T> type, CancellationToken cancellationToken) =>
        JsonSerializer.Deserialize((await AskAsync(question, arguments, cancellationToken)).Span, type)!;

    private Task<ReadOnlyMemory<byte>> AskAsync(
        string question, object?[] arguments, CancellationToken cancellationToken) =>
        session.CallAsync("ask", [question, arguments], cancellationToken);
}
