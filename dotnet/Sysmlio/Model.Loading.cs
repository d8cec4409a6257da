using Sysmlio.Native;
using static Sysmlio.Native.Library;

namespace Sysmlio;

public sealed partial class Model
{
    /// <summary>Progress is reported at most this often, since each report may make a window draw.</summary>
    private const int ProgressIntervalMilliseconds = 20;

    /// <summary>Loads a model on the calling thread. Only text is ever held whole in memory.</summary>
    /// <param name="source">The path of a file or a folder, a <see cref="System.IO.Stream"/> or bytes.</param>
    /// <param name="options">Limits, and whether to skip derived values.</param>
    /// <param name="progress">Is told how far the load has come, now and then and at its end.</param>
    /// <param name="cancellationToken">Ends the load with an <see cref="OperationCanceledException"/>.</param>
    /// <exception cref="ReadException">The input is broken, cut off, foreign, too new or too large.</exception>
    public static Model Load(
        ModelSource source,
        LoadOptions? options = null,
        IProgress<LoadProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        Load([source], options, progress, cancellationToken);

    /// <summary>Merges several inputs into one model. A later one may be a change set.</summary>
    /// <exception cref="ReadException">An input is broken, cut off, foreign, too new or too large.</exception>
    public static Model Load(
        IEnumerable<ModelSource> sources,
        LoadOptions? options = null,
        IProgress<LoadProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        LoadAll(Checked(sources), options, progress, mayBlock: true, cancellationToken).GetAwaiter().GetResult();

    /// <summary>Loads a model on the thread pool, while its bytes arrive.</summary>
    /// <inheritdoc cref="Load(ModelSource, LoadOptions?, IProgress{LoadProgress}?, CancellationToken)"/>
    public static Task<Model> LoadAsync(
        ModelSource source,
        LoadOptions? options = null,
        IProgress<LoadProgress>? progress = null,
        CancellationToken cancellationToken = default) =>
        LoadAsync([source], options, progress, cancellationToken);

    /// <inheritdoc cref="Load(IEnumerable{ModelSource}, LoadOptions?, IProgress{LoadProgress}?, CancellationToken)"/>
    public static Task<Model> LoadAsync(
        IEnumerable<ModelSource> sources,
        LoadOptions? options = null,
        IProgress<LoadProgress>? progress = null,
        CancellationToken cancellationToken = default)
    {
        var all = Checked(sources);
        return Task.Run(() => LoadAll(all, options, progress, mayBlock: false, cancellationToken), cancellationToken);
    }

    /// <summary>Reads an input element by element, in constant memory.</summary>
    /// <remarks>
    /// The elements stand alone: every reference is unresolved, and a derived value is available only if the input has
    /// it. An element may be kept, and then keeps those that were read with it. All elements before a fault come before
    /// its exception.
    /// </remarks>
    public static ElementSequence StreamAsync(ModelSource source, LoadOptions? options = null) =>
        new(source ?? throw new ArgumentNullException(nameof(source)), options);

    private static ModelSource[] Checked(IEnumerable<ModelSource> sources)
    {
        ModelSource[] all = [.. sources ?? throw new ArgumentNullException(nameof(sources))];
        return all.Length > 0 && Array.TrueForAll(all, source => source is not null)
            ? all
            : throw new ArgumentException("a load needs at least one source, and none may be null", nameof(sources));
    }

    private static async Task<Model> LoadAll(
        ModelSource[] sources,
        LoadOptions? options,
        IProgress<LoadProgress>? progress,
        bool mayBlock,
        CancellationToken cancellationToken)
    {
        sources = [.. sources.SelectMany(source => source.Files())];
        var lengths = Array.ConvertAll(sources, source => source.FindLength());
        var totalBytes = lengths.Contains(null) ? null : lengths.Sum();
        var bytes = 0L;
        var nextReportTime = 0L;
        sysmlio_loader_new(LoadOptions.ToNative(options), out var newLoader).OrThrow();
        using var loader = newLoader;

        void Report(long? total)
        {
            sysmlio_loader_count(loader, out var elementCount).OrThrow();
            progress?.Report(new LoadProgress { Bytes = bytes, TotalBytes = total, Elements = (int)elementCount });
            nextReportTime = Environment.TickCount64 + ProgressIntervalMilliseconds;
        }

        foreach (var (source, length) in sources.Zip(lengths))
        {
            using var reader = source.Open();
            sysmlio_loader_begin_input(loader, source.Name, (ulong)Math.Max(length ?? 0, 0)).OrThrow();
            while (await reader.ReadAsync(mayBlock, cancellationToken).ConfigureAwait(false)
                is { IsEmpty: false } chunk)
            {
                while (!chunk.IsEmpty)
                {
                    cancellationToken.ThrowIfCancellationRequested();
                    var taken = Calls.PushToLoader(loader, chunk.Span);
                    chunk = chunk[taken..];
                    bytes += taken;
                    if (progress is not null && Environment.TickCount64 >= nextReportTime)
                    {
                        Report(totalBytes < bytes ? null : totalBytes);
                    }
                }
            }

            sysmlio_loader_end_input(loader).OrThrow();
        }

        Report(bytes);
        cancellationToken.ThrowIfCancellationRequested();
        sysmlio_loader_has_met_changes(loader, out var hasMetChanges).OrThrow();
        sysmlio_loader_finish(loader, out var model).OrThrow();
        return new Model(model) { IsOutcomeOfChanges = hasMetChanges };
    }
}
