using Sysmlio.Native;
using static Sysmlio.Native.Library;

namespace Sysmlio;

/// <summary>The elements of one input, as they are read. <see cref="Model.StreamAsync"/> gives one.</summary>
public sealed class ElementSequence : IAsyncEnumerable<Element>
{
    private readonly ModelSource source;
    private readonly LoadOptions? options;

    internal ElementSequence(ModelSource source, LoadOptions? options) =>
        (this.source, this.options) = (source, options);

    /// <summary>
    /// What reading repaired or did not understand. It is set when an enumeration ends, however that happens.
    /// </summary>
    public IReadOnlyList<Finding> Warnings { get; private set; } = [];

    /// <inheritdoc/>
    public async IAsyncEnumerator<Element> GetAsyncEnumerator(CancellationToken cancellationToken = default)
    {
        using var reader = source.Open();
        sysmlio_stream_new(LoadOptions.ToNative(options), source.Name, out var newStream).OrThrow();
        using var stream = newStream;
        try
        {
            for (var hasEnded = false; !hasEnded;)
            {
                var chunk = await reader.ReadAsync(mayBlock: false, cancellationToken).ConfigureAwait(false);
                hasEnded = chunk.IsEmpty;
                var status = hasEnded ? sysmlio_stream_end(stream) : Calls.PushToStream(stream, chunk.Span);
                var failure = status == Status.Failed ? Calls.LastError() : null;
                foreach (var element in TakeBatches(stream).SelectMany(batch => batch))
                {
                    cancellationToken.ThrowIfCancellationRequested();
                    yield return element;
                }

                if (failure is not null)
                {
                    throw failure;
                }
            }
        }
        finally
        {
            sysmlio_stream_warnings(stream, out var warnings).OrThrow();
            Warnings = warnings.TakeJson(ResultsJson.Default.FindingArray);
        }
    }

    /// <summary>
    /// Each batch is a small model. The caller may keep an element, so the garbage collector frees it.
    /// </summary>
    private static IEnumerable<Model> TakeBatches(NativeHandle stream)
    {
        while (true)
        {
            sysmlio_stream_next(stream, out var batch).OrThrow();
            if (batch.IsInvalid)
            {
                batch.Dispose();
                yield break;
            }

            yield return new Model(batch);
        }
    }
}
